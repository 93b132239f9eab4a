#pragma once

#include "ui/canvas/Painting.h"

#include <QGraphicsItem>

namespace redoweave::ui {

/// Draws a node's card, or the tab of a further queue or a client under it. Scene owns all items and sets their looks.
class NodeItem final : public QGraphicsItem {
public:
    enum { Type = UserType + 1 };

    /// `moved` is called whenever the position changes. A null `moved` makes a tab, which cannot be dragged.
    NodeItem(std::string name, std::function<void()> moved);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] bool isTab() const { return !m_moved; }
    [[nodiscard]] QRectF frame() const;
    [[nodiscard]] const NodeLook& look() const { return m_look; }
    /// With `zoomedOut`, figures are not painted and their changes cause no repaint. The same holds for all items.
    void setLook(const NodeLook& look, bool zoomedOut);
    void setEmphasis(Emphasis emphasis);

    [[nodiscard]] int type() const override { return Type; }
    [[nodiscard]] QRectF boundingRect() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

protected:
    QVariant itemChange(GraphicsItemChange change, const QVariant& value) override;

private:
    std::string m_name;
    std::function<void()> m_moved;
    NodeLook m_look;
    NodeLook m_painted;
    Emphasis m_emphasis = Emphasis::None;
};

/// A propagation's line, which runs below every badge and card.
class WireItem final : public QGraphicsItem {
public:
    enum { Type = UserType + 2 };

    explicit WireItem(std::string name);

    [[nodiscard]] const std::string& name() const { return m_name; }
    void setLook(const WireLook& look, bool zoomedOut);
    [[nodiscard]] bool showsFlow() const { return m_showsFlow; }
    [[nodiscard]] const QPainterPath& path() const { return m_path; }
    void paintLine(QPainter& painter, bool selected) const;
    void setRoute(const QPainterPath& path, QPointF badge);
    /// Moves the beads one step on.
    void advanceBeads();

    [[nodiscard]] int type() const override { return Type; }
    [[nodiscard]] QRectF boundingRect() const override { return m_bounds; }
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    std::string m_name;
    WireLook m_look;
    bool m_showsFlow = false;
    QPainterPath m_path;
    QPolygonF m_track; ///< Evenly spaced points of the path, computed when beads first need them.
    QPointF m_badge;
    std::optional<QLineF> m_leader; ///< A line to a badge that found no room on the wire.
    QRectF m_bounds;
    qsizetype m_steps = 0;
};

/// A wire's switch and figures. It takes no clicks: they go to the WireItem, whose shape includes the badge.
class BadgeItem final : public QGraphicsItem {
public:
    enum { Type = UserType + 3 };

    explicit BadgeItem(std::string name);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const WireLook& look() const { return m_look; }
    void setLook(const WireLook& look, bool selected, bool zoomedOut);

    [[nodiscard]] int type() const override { return Type; }
    [[nodiscard]] QRectF boundingRect() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    std::string m_name;
    WireLook m_look;
    WireLook m_painted;
    bool m_selected = false;
};

} // namespace redoweave::ui
