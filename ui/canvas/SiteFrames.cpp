#include "ui/canvas/SiteFrames.h"

#include "ui/canvas/Geometry.h"
#include "ui/canvas/Painting.h"
#include "ui/session/SiteStates.h"

namespace redoweave::ui {

SiteLook lookOfSite(const Workspace& workspace, const std::string& site) {
    const std::vector<std::string> sites = sitesWrittenAs(workspace.topology(), site);
    const SiteStates states = statesOf(workspace.snapshot(), sites);
    SiteLook look{.name = sites.size() == 1 ? toQt(sites.front()) : Text::tr("%1 sites").arg(sites.size()),
                  .mark = states.mark,
                  .revision = states.revisions.size() > 1 ? Text::tr("%1 revisions").arg(states.revisions.size())
                                                          : states.revisions.value(0),
                  .outOfStep = !states.outOfStep.isEmpty()};
    look.tip = (look.name + '\n' + states.text()).trimmed();
    return look;
}

FrameItem::FrameItem() {
    setZValue(-1);
    setAcceptedMouseButtons(Qt::NoButton);
}

void FrameItem::setLook(const SiteLook& look) {
    if (std::exchange(m_look, look) != look) {
        setToolTip(plainTip(look.tip));
        update();
    }
}

void FrameItem::enclose(const QRectF& cards) {
    constexpr double margin = 18;
    if (const QRectF area = cards.adjusted(-margin, -geometry::frameHeading, margin, margin / 2); area != m_area) {
        prepareGeometryChange();
        m_area = area;
    }
}

QRectF FrameItem::heading() const {
    return {m_area.topLeft(), QSizeF(m_area.width(), geometry::frameHeading)};
}

QPainterPath FrameItem::shape() const {
    QPainterPath path;
    path.addRect(heading());
    return path;
}

void FrameItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    paintFrame(*painter, m_area, m_look);
}

} // namespace redoweave::ui
