#include "ui/canvas/FanItem.h"

#include "ui/canvas/Geometry.h"
#include "ui/theme/Icons.h"

#include <QPainter>

namespace redoweave::ui {
namespace {

constexpr double lineHeight = 17;

} // namespace

FanLook lookOfFan(const Fan& fan, const std::vector<const NodeLook*>& members) {
    FanLook look{(fan.sends == fan.receives ? Text::tr("%1 nodes")
                  : fan.sends               ? Text::tr("%1 sources")
                                            : Text::tr("%1 targets"))
                     .arg(members.size())};
    std::vector<const NodeLook*> ranked = members;
    std::ranges::stable_sort(ranked, std::greater(), [](const NodeLook* member) { return urgencyOf(member->mark); });
    std::vector<StatusMark> marks;
    for (const NodeLook* member : ranked) {
        appendOnce(marks, member->mark);
        look.troubled << (member->troubled ? member->name : QString());
    }
    look.troubled = withoutEmpty(look.troubled);
    for (const StatusMark& mark : marks) {
        const auto count = std::ranges::count(members, mark, &NodeLook::mark);
        look.counts.push_back(
            {Text::tr("%1 %2", "a count, then a state").arg(count).arg(mark.word.toLower()), mark.icon, mark.tone});
    }
    return look;
}

FanItem::FanItem(Fan fan, const QRectF& area, QPointF hub) : m_fan(std::move(fan)), m_area(area) {
    const double y = area.center().y();
    m_trunk = hub.x() < area.center().x() ? geometry::wirePath(hub + geometry::outPort, {area.left(), y})
                                          : geometry::wirePath({area.right(), y}, hub + geometry::inPort);
    setZValue(1.5);
    setAcceptedMouseButtons(Qt::NoButton);
}

void FanItem::setLook(const FanLook& look) {
    if (std::exchange(m_look, look) != look) {
        setToolTip(plainTip(withoutEmpty(QStringList{look.title} + toQtList(look.counts, &StatusMark::word) +
                                         QStringList{listText(look.troubled, 12), Text::tr("Click to zoom in.")})
                                .join('\n')));
        update();
    }
}

bool FanItem::hasRoomForText(double zoom) const {
    const QSizeF size = m_area.size() * zoom;
    return (size.height() >= lineHeight && size.width() >= 330) ||
           (size.height() >= 3 * lineHeight && size.width() >= 110);
}

QRectF FanItem::boundingRect() const {
    return m_area.united(m_trunk.controlPointRect()).adjusted(-40, -40, 40, 40);
}

QPainterPath FanItem::shape() const {
    QPainterPath path;
    path.addRect(m_area);
    return path;
}

void FanItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    const QTransform toScreen = painter->worldTransform();
    const QRectF card = toScreen.mapRect(m_area);
    const bool troubled = !m_look.troubled.isEmpty();
    const QColor edge = troubled ? colors().*m_look.counts.front().tone : tinted(colors().wire, 0.55F);
    painter->save();
    painter->setWorldTransform({});
    painter->strokePath(toScreen.map(m_trunk), QPen(colors().wire, 1.5));
    painter->setPen(QPen(edge, troubled ? 1.6 : 1));
    painter->setBrush(troubled ? tinted(edge, 0.07F) : colors().card);
    painter->drawRoundedRect(card, 5, 5);
    painter->setClipRect(card, Qt::IntersectClip);
    paintText(*painter, card.adjusted(8, 0, -6, 0));
    painter->restore();
}

/// What is wrong comes before the counts of what is well, in case the room runs out.
void FanItem::paintText(QPainter& painter, const QRectF& card) const {
    std::vector<StatusMark> parts = concatenated({{m_look.title, {}, &Colors::text}}, m_look.counts);
    if (!m_look.troubled.isEmpty()) {
        parts[1].word = Text::tr("%1: %2").arg(parts[1].word, listText(m_look.troubled, 2));
    }
    const double lines = std::clamp(std::floor(card.height() / lineHeight), 1.0, static_cast<double>(parts.size()));
    QPointF at(card.left(), card.center().y() - lines * lineHeight / 2);
    QFont font = painter.font();
    font.setPixelSize(card.height() < lineHeight ? 10 : 12);
    for (double line = 1; const StatusMark& part : parts) {
        font.setBold(part.icon.isEmpty());
        painter.setFont(font);
        painter.setPen(colors().*part.tone);
        if (!part.icon.isEmpty()) {
            paintIcon(painter, {at + QPointF(0, 2.5), QSizeF(12, 12)}, part.icon, colors().*part.tone);
            at.rx() += 15;
        }
        const QString text = QFontMetricsF(font).elidedText(part.word, Qt::ElideRight, card.right() - at.x());
        painter.drawText(QRectF(at, QPointF(card.right(), at.y() + lineHeight)), Qt::AlignVCenter | Qt::TextSingleLine,
                         text);
        at = line++ < lines ? QPointF(card.left(), at.y() + lineHeight)
                            : at + QPointF(QFontMetricsF(font).horizontalAdvance(text) + 12, 0);
    }
}

} // namespace redoweave::ui
