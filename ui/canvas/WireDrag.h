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

/// The state of a wire being dragged from a port to the cursor. The Scene must outlive it.
class WireDrag {
public:
    /// Nullopt if there is no port at `place`.
    static std::optional<WireDrag> beginAt(const Scene& scene, QPointF place);

    /// Highlights the node under the cursor, to show whether the wire may end there.
    void moveTo(QPointF place, const Topology& topology);
    void end() const; ///< Removes the highlight.
    void paint(QPainter& painter) const;

    /// from() or to() is empty while the cursor is over no other node.
    [[nodiscard]] const std::string& from() const { return m_backwards ? m_over : m_start; }
    [[nodiscard]] const std::string& to() const { return m_backwards ? m_start : m_over; }
    /// Why the wire cannot end at the cursor. Empty if it can.
    [[nodiscard]] const QString& refusal() const { return m_refusal; }

private:
    WireDrag(const Scene& scene, std::string start, bool backwards, QPointF cursor);

    const Scene* m_scene;
    std::string m_start;
    bool m_backwards; ///< The drag began at an in port.
    QPointF m_cursor;
    std::string m_over;
    QString m_refusal;
};

} // namespace redoweave::ui
