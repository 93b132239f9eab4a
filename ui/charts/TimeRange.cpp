#include "ui/charts/TimeRange.h"

#include "engine/topology/Units.h"

#include <QDateTime>
#include <QRegularExpression>

#include <cmath>

namespace redoweave::ui {
namespace {

/// Takes what the text leaves out from `near`, and keeps the result on the side of it that `direction` gives.
std::optional<QDateTime> parseTime(const QString& text, const QDateTime& near, int direction) {
    static const QRegularExpression form(R"(\A(?:(?:(\d{4})-)?(\d\d?)-(\d\d?))?\s*(?:(\d\d?):(\d\d)(?::(\d\d))?)?\z)");
    const QRegularExpressionMatch match = form.match(text.trimmed());
    const auto part = [&](int group, int otherwise) {
        return match.capturedLength(group) > 0 ? match.captured(group).toInt() : otherwise;
    };
    const QDate date(part(1, near.date().year()), part(2, near.date().month()), part(3, near.date().day()));
    const QTime time(part(4, 0), part(5, 0), part(6, 0));
    if (match.capturedLength() == 0 || !date.isValid() || !time.isValid()) {
        return std::nullopt;
    }
    QDateTime moment(date, time);
    if (near.secsTo(moment) * direction >= 0 || match.capturedLength(1) > 0) {
        return moment;
    }
    return match.capturedLength(2) > 0 ? moment.addYears(direction) : moment.addDays(direction);
}

} // namespace

std::optional<TimeSpan> parseRange(const QString& text, double now) {
    static const QRegularExpression between(R"(\s+(?:-|to)\s+|\s*(?:[–—~]|\.\.)\s*|(?<=:\d\d)-)");
    const QStringList ends = text.normalized(QString::NormalizationForm_KC).trimmed().split(between);
    if (ends.size() == 1) {
        const std::optional<Duration> length =
            parseDuration(QString(ends.front()).remove(' ').replace("min", "m").toStdString());
        return length > Duration(0) ? std::optional(TimeSpan{now - seconds(*length), now}) : std::nullopt;
    }
    const std::optional<QDateTime> from =
        ends.size() == 2 ? parseTime(ends.front(), QDateTime::fromSecsSinceEpoch(std::llround(now)), -1) : std::nullopt;
    const std::optional<QDateTime> to = from ? parseTime(ends.back(), *from, 1) : std::nullopt;
    const TimeSpan span =
        to ? TimeSpan{static_cast<double>(from->toSecsSinceEpoch()), static_cast<double>(to->toSecsSinceEpoch())}
           : TimeSpan();
    return span.length() > 0 && span.from < now ? std::optional(TimeSpan{span.from, std::min(span.to, now)})
                                                : std::nullopt;
}

QString rangeText(TimeSpan span) {
    const auto from = QDateTime::fromSecsSinceEpoch(std::llround(span.from));
    const auto to = QDateTime::fromSecsSinceEpoch(std::llround(span.to));
    const QString time = span.length() < 900 ? "HH:mm:ss" : "HH:mm";
    const bool oneDay = from.date() == to.date();
    return from.toString(oneDay && to.date() == QDate::currentDate() ? time : "MM-dd " + time) + " – " +
           to.toString(oneDay ? time : "MM-dd " + time);
}

} // namespace redoweave::ui
