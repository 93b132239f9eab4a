#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

#include <QGraphicsItem>

/// The frames that the canvas draws around the nodes of each site.
namespace redoweave::ui {

struct SiteLook {
    QString name;
    StatusMark mark;
    QString revision;
    bool outOfStep = false; ///< The site runs another revision than this machine.
    QString tip;

    bool operator==(const SiteLook&) const = default;
};

/// `site` is as written. With a placeholder, it stands for the sites of all members.
SiteLook lookOfSite(const Workspace& workspace, const std::string& site);

/// One site's frame. It lies below all other items and takes no clicks.
class FrameItem final : public QGraphicsItem {
public:
    FrameItem();

    [[nodiscard]] const SiteLook& look() const { return m_look; }
    void setLook(const SiteLook& look);
    void enclose(const QRectF& cards);    ///< Resizes the frame to surround `cards`.
    [[nodiscard]] QRectF heading() const; ///< The area of the site's name and state.

    [[nodiscard]] QRectF boundingRect() const override { return m_area.adjusted(-1, -1, 1, 1); }
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    SiteLook m_look;
    QRectF m_area;
};

} // namespace redoweave::ui
