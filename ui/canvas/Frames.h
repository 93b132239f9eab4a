#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

#include <QGraphicsItem>

/// The frames around the nodes of each site.
namespace redoweave::ui {

struct SiteLook {
    QString name;
    Mark mark;
    QString revision;
    bool outOfStep = false; ///< It runs another revision than this machine.
    QString tip;

    bool operator==(const SiteLook&) const = default;
};

/// `site` is as written. With a placeholder, it stands for the sites of all members.
SiteLook lookOfSite(const Workspace& workspace, const std::string& site);

/// It lies below everything, and takes no clicks.
class FrameItem final : public QGraphicsItem {
public:
    FrameItem();

    [[nodiscard]] const SiteLook& look() const { return m_look; }
    void setLook(const SiteLook& look);
    /// Puts it around the cards in this area.
    void enclose(const QRectF& cards);
    /// Where its words are.
    [[nodiscard]] QRectF heading() const;

    [[nodiscard]] QRectF boundingRect() const override { return m_area.adjusted(-1, -1, 1, 1); }
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    SiteLook m_look;
    QRectF m_area;
};

} // namespace redoweave::ui
