#include "ui/canvas/Painting.h"

#include "ui/canvas/Geometry.h"
#include "ui/canvas/ShortNames.h"
#include "ui/canvas/SiteFrames.h"
#include "ui/theme/Icons.h"

#include <QGuiApplication>
#include <QPainter>
#include <QPixmapCache>

#include <cmath>

namespace redoweave::ui {
namespace {

struct TextStyle {
    int pixels = 12;
    QFont::Weight weight = QFont::Normal;
    QColor color;
    Qt::Alignment alignment = Qt::AlignLeft;
};

/// A name that does not fit in the first is written in the second.
constexpr int namePixels = 14;
constexpr int longNamePixels = 12;
constexpr double nameWidth = 110;

QFont fontOf(const TextStyle& style) {
    QFont font = QGuiApplication::font();
    font.setPixelSize(style.pixels);
    font.setWeight(style.weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

double widthOf(const QString& text, const TextStyle& style) {
    return QFontMetricsF(fontOf(style)).horizontalAdvance(text);
}

/// Shortens the text to fit, and returns the width that it took.
double write(QPainter& painter, const QRectF& area, const QString& text, const TextStyle& style) {
    if (text.isEmpty()) {
        return 0;
    }
    const QFont font = fontOf(style);
    const QFontMetricsF metrics(font);
    const QString shown = metrics.elidedText(text, Qt::ElideMiddle, area.width());
    painter.setFont(font);
    painter.setPen(style.color);
    painter.drawText(area, static_cast<int>(style.alignment | Qt::AlignVCenter) | Qt::TextSingleLine, shown);
    return metrics.horizontalAdvance(shown);
}

void fillRounded(QPainter& painter, const QRectF& area, double radius, const QColor& color,
                 const QPen& outline = Qt::NoPen) {
    painter.setPen(outline);
    painter.setBrush(color);
    painter.drawRoundedRect(area, radius, radius);
}

void paintPlate(QPainter& painter, const QRectF& area, double radius, const QPen& outline) {
    for (const double spread : {3.0, 2.0, 1.0}) {
        fillRounded(painter, area.adjusted(-spread, 1.5 - spread, spread, 1.5 + spread), radius + spread,
                    QColor(0, 0, 0, currentScheme() == Scheme::Dark ? 18 : 5));
    }
    fillRounded(painter, area, radius, colors().card, outline);
}

void paintBar(QPainter& painter, QRectF area, double fraction, const QColor& color) {
    fillRounded(painter, area, area.height() / 2, tinted(colors().wire, 0.2F));
    if (fraction > 0) {
        area.setWidth(std::max(area.height(), area.width() * std::min(fraction, 1.0)));
        fillRounded(painter, area, area.height() / 2, color);
    }
}

void paintSwitch(QPainter& painter, const QRectF& area, SwitchState state, const QColor& color) {
    const QColor track = state.on ? color : colors().wire;
    fillRounded(painter, area, area.height() / 2, state.pending ? tinted(track, 0.45F) : track);
    const double reach = (area.width() - area.height()) / 2;
    const double offset = state.on ? reach : -reach;
    painter.setBrush(colors().card);
    const double radius = area.height() / 2 - 2.5;
    painter.drawEllipse(area.center() + QPointF(state.pending ? 0 : offset, 0), radius, radius);
}

QPen outlineOf(Emphasis emphasis, bool wrong, bool mistaken = false) {
    switch (emphasis) {
    case Emphasis::Selected:
        return {colors().accent, 2};
    case Emphasis::CanConnect:
        return {colors().good, 2};
    case Emphasis::CannotConnect:
        return {colors().error, 2, Qt::DashLine};
    case Emphasis::None:
        break;
    }
    if (mistaken && !wrong) {
        return {colors().draft, 1.5, Qt::DashLine};
    }
    return {wrong ? colors().error : tinted(colors().wire, 0.4F), 1};
}

QPen penOf(const WireLook& look, bool selected) {
    QPen pen(look.color, selected ? 3.5 : 2.5, Qt::SolidLine, Qt::RoundCap);
    if (look.state == State::Failed) {
        pen.setColor(colors().error);
        pen.setDashPattern({4, 2.5, 0.1, 2.5});
    } else if (!look.toggle.on || look.state == State::Disabled) {
        pen.setColor(colors().wire);
        pen.setDashPattern({0.1, 2.4});
    } else if (look.state == State::Paused || look.state == State::Retrying) {
        pen.setDashPattern({3, 3});
    } else if (look.state == State::Waiting) {
        pen.setDashPattern({7, 4});
    } else if (look.state == State::Stopped) {
        pen.setWidthF(pen.widthF() - 1);
    }
    return pen;
}

/// Paints a count of members in a pill on an item's upper edge.
void paintCount(QPainter& painter, QPointF left, const QString& text, const QColor& color) {
    const QRectF pill(left.x(), left.y() - 9, 12 + 6.5 * static_cast<double>(text.size()), 18);
    fillRounded(painter, pill, 9, colors().card, QPen(tinted(color, 0.55F), 1));
    write(painter, pill, text, {11, QFont::DemiBold, colors().text, Qt::AlignHCenter});
}

/// A mark in a pill, centred on a point of an item's lower edge. It is solid for the engine's trouble.
void paintPill(QPainter& painter, QPointF centre, const StatusMark& mark, double widest) {
    const bool solid = mark.tone == &Colors::error;
    const QColor tone = colors().*mark.tone;
    const TextStyle style{10, QFont::DemiBold, solid ? colors().card : tone};
    QRectF pill(0, 0, std::min(widthOf(mark.word, style) + (mark.word.isEmpty() ? 20 : 28), widest), 15);
    pill.moveCenter(centre);
    fillRounded(painter, pill, 7.5, solid ? tone : colors().card, QPen(tone, 1));
    paintIcon(painter, {pill.left() + 5, pill.top() + 2.5, 10, 10}, mark.icon, style.color);
    write(painter, pill.adjusted(18, 0, -2, 0), mark.word, style);
}

StatusMark mistakeMark() {
    return {Text::tr("Mistake in an edit"), "edit", &Colors::draft};
}

/// From far away, a card is its icon in the colour of its state. A signpost has its name.
void paintFarCard(QPainter& painter, const NodeLook& look, Emphasis emphasis) {
    const QColor tone = colors().*(look.mistaken && !look.troubled ? &Colors::draft : look.mark.tone);
    QPen outline =
        emphasis == Emphasis::None ? QPen(tinted(tone, look.troubled ? 1.0F : 0.6F), 1) : outlineOf(emphasis, false);
    outline.setCosmetic(true);
    fillRounded(painter, geometry::card, 16, tinted(tone, look.troubled ? 0.3F : 0.08F), outline);
    paintIcon(painter, {-34, -34, 68, 68}, look.troubled ? look.mark.icon : look.icon, tone);
}

/// Round tags along the badge's upper edge, from the right.
void paintTags(QPainter& painter, const WireLook& look) {
    QRectF tag(geometry::badge.right() - 24, geometry::badge.top() - 14, 18, 18);
    const auto add = [&](const char* icon, const QColor& color) {
        painter.setPen(QPen(tinted(color, 0.55F), 1));
        painter.setBrush(colors().card);
        painter.drawEllipse(tag);
        paintIcon(painter, tag.adjusted(2.5, 2.5, -2.5, -2.5), icon, color);
        tag.translate(-20, 0);
    };
    if (look.warningLevel != WarningLevel::None) {
        add(look.warningLevel == WarningLevel::Error ? "failed" : "warning", look.color);
    }
    if (look.split) {
        add("split", colors().accent);
    }
    if (look.scheduled) {
        add("waiting", colors().muted);
    }
    if (look.ruled) {
        add("rules", colors().muted);
    }
}

void paintPorts(QPainter& painter, Emphasis emphasis, double radius) {
    painter.setPen(QPen(emphasis == Emphasis::Selected ? colors().accent : colors().wire, 1.5));
    painter.setBrush(colors().card);
    painter.drawEllipse(geometry::outPort, radius, radius);
    painter.drawEllipse(geometry::inPort, radius, radius);
}

void paintTab(QPainter& painter, const NodeLook& look, Emphasis emphasis) {
    const Colors& c = colors();
    paintPlate(painter, geometry::tab, 8, outlineOf(emphasis, look.mark.tone == &Colors::error, look.mistaken));
    const QRectF icon(geometry::tab.left() + 12, -9, 18, 18);
    paintIcon(painter, icon, look.icon, look.toggle ? c.accent : c.muted);
    const double right = look.toggle ? geometry::tabSwitch.left() - 4 : geometry::tab.right() - 10;
    const QRectF title(QPointF(icon.right() + 8, -15), QPointF(right, 1));
    write(painter, title, look.name, {12, QFont::DemiBold, c.text});
    QRectF state = title.translated(0, 14);
    if (!look.mark.icon.isEmpty()) {
        paintIcon(painter, {state.left(), state.top() + 2.5, 11, 11}, look.mark.icon, c.*look.mark.tone);
        state.setLeft(state.left() + 14);
    }
    write(painter, state, look.mark.word, {11, QFont::Normal, c.*look.mark.tone});
    if (look.toggle) {
        paintSwitch(painter, geometry::tabSwitch, *look.toggle, c.accent);
    } else {
        paintPorts(painter, emphasis, 4.5);
    }
}

} // namespace

QStringList namesForCards(const QStringList& names) {
    return shortenedApart(names, QFontMetricsF(fontOf({longNamePixels, QFont::DemiBold})), nameWidth);
}

void paintGrid(QPainter& painter, const QRectF& area) {
    painter.fillRect(area, colors().canvas);
    double step = 2 * geometry::gridStep;
    while (step * painter.worldTransform().m11() < 14) {
        step *= 2;
    }
    QPolygonF dots;
    for (double x = std::floor(area.left() / step) * step; x < area.right() + step; x += step) {
        for (double y = std::floor(area.top() / step) * step; y < area.bottom() + step; y += step) {
            dots << QPointF(x, y);
        }
    }
    painter.setPen(QPen(tinted(colors().wire, currentScheme() == Scheme::Dark ? 0.2F : 0.42F),
                        1.7 / painter.worldTransform().m11(), Qt::SolidLine, Qt::RoundCap));
    painter.drawPoints(dots);
}

void paintFrame(QPainter& painter, const QRectF& area, const SiteLook& look) {
    const Colors& c = colors();
    const bool troubled = look.mark.tone == &Colors::warning;
    QColor wash = troubled ? c.warning : c.wire;
    wash.setAlphaF(0.07F);
    fillRounded(painter, area, 14, wash,
                QPen(tinted(troubled ? c.warning : c.wire, troubled ? 0.8F : 0.45F), 1,
                     troubled ? Qt::DashLine : Qt::SolidLine));
    QRectF line(area.left() + 14, area.top() + 7, area.width() - 28, 18);
    const double used =
        write(painter, line, look.revision, {11, QFont::Normal, look.outOfStep ? c.warning : c.muted, Qt::AlignRight});
    if (look.outOfStep) {
        paintIcon(painter, {line.right() - used - 15, line.top() + 3, 12, 12}, "differs", c.warning);
    }
    write(painter, line.adjusted(0, 0, -used - 18, 0), look.name, {13, QFont::DemiBold, c.text});
    line.translate(0, 17);
    if (!look.mark.word.isEmpty()) {
        paintIcon(painter, {line.left(), line.top() + 3, 12, 12}, look.mark.icon, c.*look.mark.tone);
        write(painter, line.adjusted(16, 0, 8, 0), look.mark.word, {11, QFont::Normal, c.*look.mark.tone});
    }
}

void paintCard(QPainter& painter, const NodeLook& look, Emphasis emphasis) {
    if (look.isTab || look.far) {
        (look.isTab ? paintTab : paintFarCard)(painter, look, emphasis);
        return;
    }
    const Colors& c = colors();
    const QRectF inner = geometry::card.adjusted(12, 12, -12, -8);
    for (double rise = look.members > 0 ? geometry::stackHeight : 0; rise > 0; rise -= geometry::stackHeight / 2) {
        paintPlate(painter, geometry::card.adjusted(1.6 * rise, -rise, -1.6 * rise, -rise), 10,
                   outlineOf(Emphasis::None, false));
    }
    paintPlate(painter, geometry::card, 10, outlineOf(emphasis, look.mark.tone == &Colors::error, look.mistaken));
    if (look.members > 0) {
        paintCount(painter, geometry::card.topRight() - QPointF(48, 1), QString("×%1").arg(look.members), c.accent);
    }

    const QRectF tile(inner.topLeft(), QSizeF(36, 36));
    const QColor hue = look.role == Role::Relay ? c.muted : c.accent;
    fillRounded(painter, tile, 8, tinted(hue));
    paintIcon(painter, tile.adjusted(7, 7, -7, -7), look.icon, hue);
    const QRectF title(tile.right() + 10, tile.top(), inner.right() - tile.right() - 10, 19);
    const bool fits = widthOf(look.name, {namePixels, QFont::DemiBold}) <= nameWidth;
    write(painter, title, fits ? look.name : look.shortName,
          {fits ? namePixels : longNamePixels, QFont::DemiBold, c.text});
    write(painter, title.translated(0, 18), look.detail, {12, QFont::Normal, c.muted});

    write(painter, {inner.left(), tile.bottom() + 5, inner.width(), 15}, look.parts, {11, QFont::Normal, c.muted});

    const QRectF footer(inner.left(), inner.bottom() - 18, inner.width(), 18);
    if (look.progress) {
        paintBar(painter, {inner.left(), footer.top() - 7, inner.width(), 4}, *look.progress, c.accent);
    } else {
        painter.fillRect(QRectF(inner.left(), footer.top() - 5, inner.width(), 1), tinted(c.wire, 0.16F));
    }
    const QColor tone = c.*look.mark.tone;
    paintIcon(painter, {footer.left(), footer.top() + 2, 14, 14}, look.mark.icon, tone);
    const double used = 18 + write(painter, footer.adjusted(18, 0, 0, 0), look.mark.word, {12, QFont::Medium, tone});
    // A figure with its middle cut out would be another figure.
    for (const int pixels : {12, 10}) {
        if (const TextStyle style{pixels, QFont::Medium, c.text, Qt::AlignRight};
            widthOf(look.figure, style) <= footer.width() - used - 4) {
            write(painter, footer, look.figure, style);
            break;
        }
    }
    if (look.mistaken) {
        paintPill(painter, {0, geometry::card.bottom() + 1}, mistakeMark(), geometry::card.width());
    }
    paintPorts(painter, emphasis, 5.5);
}

void paintWire(QPainter& painter, const QPainterPath& path, const WireLook& look, bool selected) {
    QPen pen = penOf(look, selected);
    pen.setWidthF(std::max(pen.widthF(), 0.9 / painter.worldTransform().m11())); // Or it would fade from afar.
    painter.strokePath(path, pen);
    const QPointF tip = path.currentPosition() - QPointF(5, 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(-10, -5.5), tip + QPointF(-10, 5.5)}));
}

void paintBeads(QPainter& painter, const QPolygonF& centres, const QColor& color) {
    // Copying one small picture costs a fraction of stroking a dotted curve.
    constexpr double side = 8;
    const int pixels = qCeil(side * painter.worldTransform().m11() * painter.device()->devicePixelRatioF());
    const QString key = QString("bead %1 %2").arg(color.rgba()).arg(pixels);
    QPixmap bead;
    if (!QPixmapCache::find(key, &bead)) {
        bead = QPixmap(pixels, pixels);
        bead.fill(Qt::transparent);
        QPainter brush(&bead);
        brush.setRenderHint(QPainter::Antialiasing);
        fillRounded(brush, QRectF(pixels / side, pixels / side, pixels * 0.75, pixels * 0.75), pixels * 0.375, color);
        brush.end();
        QPixmapCache::insert(key, bead);
    }
    const QTransform toDevice = painter.worldTransform();
    bead.setDevicePixelRatio(painter.device()->devicePixelRatioF());
    const QPointF half = QPointF(pixels, pixels) / 2 / bead.devicePixelRatio();
    painter.setWorldTransform({});
    for (const QPointF& centre : centres) {
        painter.drawPixmap(toDevice.map(centre) - half, bead);
    }
    painter.setWorldTransform(toDevice);
}

void paintBadge(QPainter& painter, const WireLook& look, bool selected) {
    const Colors& c = colors();
    const QRectF& area = geometry::badge;
    paintPlate(painter, area, 9,
               selected || look.mistaken || look.holdup.tone == &Colors::error
                   ? outlineOf(selected ? Emphasis::Selected : Emphasis::None, look.holdup.tone == &Colors::error,
                               look.mistaken)
                   : QPen(tinted(look.color, 0.55F), 1));
    paintSwitch(painter, geometry::badgeSwitch, look.toggle, look.color);
    const double left = geometry::badgeSwitch.right() + 8;
    const QRectF line(left, area.top() + 4, area.right() - left - 5, 17);
    write(painter, line, look.headline, {13, QFont::DemiBold, c.text});
    write(painter, line.translated(0, 14), look.detail.word, {11, QFont::Normal, c.*look.detail.tone});
    paintBar(painter, {area.left() + 9, area.bottom() - 8, area.width() - 18, 3}, look.fill, look.color);
    paintTags(painter, look);
    if (const bool held = !look.holdup.icon.isEmpty(); held || look.mistaken) {
        paintPill(painter, {0, area.bottom() + 5}, held ? look.holdup : mistakeMark(), area.width() + 6);
    }
    if (!look.members.isEmpty()) {
        paintCount(painter, area.topLeft() + QPointF(4, -5), look.members, look.color);
    }
}

} // namespace redoweave::ui
