#pragma once

#include <QPointF>
#include <QString>

#include <optional>
#include <string>

class QPainter;

namespace redoweave {
struct Topology;
} // namespace redoweave

namespace redoweave::ui {

class Scene;

/// A wire being drawn from a port to the cursor.
class WireDrag {
public:
    /// Nothing when there is no port at `place`.
    static std::optional<WireDrag> beginAt(const Scene& scene, QPointF place);

    /// The node under the cursor shows whether the wire may end there.
    void moveTo(QPointF place, const Topology& topology);
    /// Takes that mark away again.
    void end() const;
    void paint(QPainter& painter) const;

    /// One of the two is empty while the cursor is over no other node.
    [[nodiscard]] const std::string& from() const { return m_backwards ? m_over : m_start; }
    [[nodiscard]] const std::string& to() const { return m_backwards ? m_start : m_over; }
    /// Why it cannot end where it is.
    [[nodiscard]] const QString& refusal() const { return m_refusal; }

private:
    WireDrag(const Scene& scene, std::string start, bool backwards, QPointF cursor);

    const Scene* m_scene;
    std::string m_start;
    bool m_backwards; ///< It began at an in port.
    QPointF m_cursor;
    std::string m_over;
    QString m_refusal;
};

} // namespace redoweave::ui
