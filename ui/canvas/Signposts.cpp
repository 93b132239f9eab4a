#include "ui/canvas/Signposts.h"

#include "ui/canvas/Geometry.h"
#include "ui/canvas/Scene.h"
#include "ui/theme/Icons.h"

#include <QGuiApplication>
#include <QPainter>

namespace redoweave::ui {
namespace {

constexpr double height = 17;

QFont fontOfSignposts() {
    QFont font = QGuiApplication::font();
    font.setPixelSize(11);
    font.setWeight(QFont::Medium);
    return font;
}

/// Each has the frame of its item for an area. The most urgent come first.
std::vector<Signpost> wantedIn(const Scene& scene, double zoom) {
    Names named;
    for (const auto& fan : scene.fans()) {
        if (fan->isVisible() && fan->hasRoomForText(zoom)) {
            named.insert(fan->fan().members.begin(), fan->fan().members.end());
        }
    }
    std::vector<Signpost> wanted;
    for (const auto& [name, item] : scene.nodes()) {
        const NodeLook& look = item->look();
        if (look.troubled ? !named.contains(name) : item->isVisible() && !item->isTab()) {
            wanted.push_back({name, item->frame().translated(item->pos()), look.troubled ? look.name : look.shortName,
                              look.troubled ? std::optional(look.mark) : std::nullopt});
        }
    }
    for (const BadgeItem* badge : scene.badges()) {
        if (const State state = badge->look().state; state == State::Failed || state == State::Retrying) {
            wanted.push_back(
                {badge->name(), geometry::badge.translated(badge->pos()), toQt(badge->name()), markOf(state)});
        }
    }
    std::ranges::stable_sort(wanted, std::greater(),
                             [](const Signpost& each) { return each.trouble ? urgencyOf(*each.trouble) : -1; });
    return wanted;
}

} // namespace

std::vector<Signpost> signpostsOf(const Scene& scene, double zoom) {
    const QFontMetricsF metrics(fontOfSignposts());
    std::vector<Signpost> placed;
    for (Signpost& signpost : wantedIn(scene, zoom)) {
        const QRectF frame = signpost.area;
        const auto areaFor = [&](double width) {
            return QRectF(frame.center().x() - width / 2 / zoom, frame.bottom(), width / zoom, height / zoom);
        };
        signpost.text = metrics.elidedText(signpost.text, Qt::ElideMiddle, 180);
        signpost.area = areaFor(metrics.horizontalAdvance(signpost.text) + (signpost.trouble ? 28 : 4));
        const auto collides = [&] {
            return std::ranges::any_of(placed,
                                       [&](const Signpost& other) { return other.area.intersects(signpost.area); });
        };
        if (collides()) {
            signpost.area.moveBottom(frame.top());
        }
        if (collides()) {
            signpost.text.clear();
            signpost.area = areaFor(height);
        }
        if (signpost.trouble || !signpost.text.isEmpty()) {
            placed.push_back(std::move(signpost));
        }
    }
    return placed;
}

void paintSignposts(QPainter& painter, const std::vector<Signpost>& signposts, const QRectF& exposed) {
    const QTransform toScreen = painter.worldTransform();
    painter.save();
    painter.setWorldTransform({});
    painter.setFont(fontOfSignposts());
    for (auto signpost = signposts.rbegin(); signpost != signposts.rend(); ++signpost) {
        if (!signpost->area.intersects(exposed)) {
            continue;
        }
        QRectF area = toScreen.mapRect(signpost->area);
        if (const std::optional<StatusMark>& mark = signpost->trouble) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colors().*mark->tone);
            painter.drawRoundedRect(area, height / 2, height / 2);
            paintIcon(painter, {area.left() + (signpost->text.isEmpty() ? 2.5 : 5), area.top() + 2.5, 12, 12},
                      mark->icon, colors().card);
            area.setLeft(area.left() + 14);
        }
        painter.setPen(signpost->trouble ? colors().card : colors().text);
        painter.drawText(area, Qt::AlignCenter | Qt::TextSingleLine, signpost->text);
    }
    painter.restore();
}

} // namespace redoweave::ui
