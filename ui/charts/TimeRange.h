#pragma once

#include "ui/features/history/RecentHistory.h"

#include <QString>

/// A span of time as a user types and reads it, in local time.
namespace redoweave::ui {

/// Reads a length up to `now`, such as "45m", or two times such as "14:00 - 14:30" and "2027-01-02 14:00 - 15:00".
/// A time with no date is the latest one that has passed. Nothing if it is neither, or does not begin in the past.
std::optional<TimeSpan> parseRange(const QString& text, double now);
QString rangeText(TimeSpan span);

} // namespace redoweave::ui
