#include "ui/charts/Crosshair.h"

#include "ui/session/Diagnosis.h"
#include "ui/theme/Theme.h"

#include <QPainter>

#include <cmath>

namespace redoweave::ui {
namespace {

std::optional<ChartPoint> expectedAt(const std::vector<ChartPoint>& line, std::optional<double> time) {
    for (std::size_t i = 1; time && i < line.size(); ++i) {
        if (const ChartPoint& from = line[i - 1]; from.time < *time && *time <= line[i].time) {
            const double share = (*time - from.time) / (line[i].time - from.time);
            return ChartPoint{*time, from.value + share * (line[i].value - from.value)};
        }
    }
    return std::nullopt;
}

} // namespace

Crosshair::Crosshair(const PlotContent& content, QWidget* parent) : QWidget(parent), m_content(content) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

void Crosshair::setScale(const QRectF& area, double top) {
    m_area = area;
    m_top = top;
    update();
}

void Crosshair::setTime(std::optional<double> time, bool withNames) {
    m_time = time;
    m_withNames = withNames;
    update();
}

double Crosshair::timeAt(double x) const {
    return m_content.span.from + (x - m_area.left()) / std::max(m_area.width(), 1.0) * m_content.span.length();
}

QPointF Crosshair::placeOf(ChartPoint point) const {
    return {m_area.left() + (point.time - m_content.span.from) / m_content.span.length() * m_area.width(),
            m_area.bottom() - point.value / m_top * m_area.height()};
}

std::vector<Crosshair::Hit> Crosshair::hits() const {
    const double reach = 3 * m_content.span.length() / std::max(m_area.width(), 1.0);
    std::vector<Hit> found;
    for (const PlotLine& line : m_content.lines) {
        if (const auto point = m_time && *m_time <= m_content.present.value_or(*m_time) + reach
                                   ? pointAt(line.points, *m_time, reach)
                                   : expectedAt(line.expected, m_time)) {
            found.push_back({&line.subject, *point});
        }
    }
    std::ranges::stable_sort(found, std::greater(), [](const Hit& one) { return one.point.value; });
    return found;
}

QString Crosshair::timeText() const {
    return m_time ? clockText(Time(std::chrono::seconds(std::llround(*m_time)))) : QString();
}

QString Crosshair::text() const {
    QStringList lines{timeText()};
    for (const Hit& hit : hits()) {
        lines << hit.subject->name + ": " + valueText(m_content.metric, hit.point.value);
    }
    return lines.join('\n');
}

void Crosshair::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (std::ranges::all_of(m_content.lines, [](const PlotLine& line) { return line.points.empty(); })) {
        painter.setPen(colors().muted);
        painter.drawText(m_area.adjusted(6, 0, -6, 0), Qt::AlignCenter | Qt::TextWordWrap, m_content.placeholder);
        return;
    }
    if (!m_time || *m_time < m_content.span.from || *m_time > m_content.span.to) {
        return;
    }
    const double x = std::round(placeOf({*m_time, 0}).x()) + 0.5;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colors().wire, 1));
    painter.drawLine(QPointF(x, m_area.top()), QPointF(x, m_area.bottom()));
    const std::vector<Hit> found = hits();
    painter.setPen(QPen(colors().card, 1.5));
    for (const Hit& hit : found) {
        painter.setBrush(hit.subject->color);
        painter.drawEllipse(placeOf(hit.point), 3.8, 3.8);
    }
    paintValues(painter, x, found);
}

void Crosshair::paintValues(QPainter& painter, double x, std::vector<Hit> found) const {
    constexpr double padding = 6;
    constexpr double dot = 12;
    QFont small = font();
    small.setPixelSize(11);
    painter.setFont(small);
    const QFontMetricsF metrics(small);
    const double step = metrics.height() + 1;
    found.resize(std::min(found.size(), static_cast<std::size_t>(std::max((height() - 2 * padding) / step - 2, 1.0))));
    double names = 0;
    double values = 0;
    for (const Hit& hit : found) {
        names = m_withNames ? std::max(names, metrics.horizontalAdvance(hit.subject->name) + 10) : 0;
        values = std::max(values, metrics.horizontalAdvance(valueText(m_content.metric, hit.point.value)));
    }
    names = std::clamp(width() - 2 * padding - dot - values - 4, 0.0, std::min(names, 220.0));
    const double inner = std::max(dot + names + values, metrics.horizontalAdvance(timeText()));
    QRectF box(0, m_area.top(), inner + 2 * padding, step * static_cast<double>(found.size() + 1) + padding);
    const double left = x > m_area.center().x() ? x - 8 - box.width() : x + 8;
    box.moveLeft(std::round(std::max(std::min(left, width() - box.width() - 2), 1.0)) + 0.5);
    QColor card = colors().card;
    card.setAlphaF(0.94F);
    painter.setPen(colors().border);
    painter.setBrush(card);
    painter.drawRoundedRect(box, 5, 5);

    QRectF line(box.left() + padding, box.top() + padding / 2, inner, step);
    painter.setPen(colors().muted);
    painter.drawText(line, Qt::AlignVCenter, timeText());
    for (const Hit& hit : found) {
        line.translate(0, step);
        painter.setPen(Qt::NoPen);
        painter.setBrush(hit.subject->color);
        painter.drawEllipse(QPointF(line.left() + 3.5, line.center().y()), 3.5, 3.5);
        painter.setPen(colors().text);
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, valueText(m_content.metric, hit.point.value));
        if (names > 0) {
            painter.drawText(line.adjusted(dot, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                             metrics.elidedText(hit.subject->name, Qt::ElideMiddle, names - 8));
        }
    }
}

} // namespace redoweave::ui
