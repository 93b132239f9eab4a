#pragma once

#include <cstdint>

namespace redoweave {

/// Why commits could not be mined one by one. The numbers are stored with a held catch-up.
enum class GapCause : std::uint8_t {
    Downtime,
    SwitchedOff,
    QueueFull,
    Failure, ///< The capture failed, and has reported that.
    Stalled, ///< The engine stood still while the application wrote.
    Backlog, ///< Too much of the log was waiting to be mined.
    LogRemoved,
    Replaced, ///< Another file, or other content, was put in the database's place.
    Restored, ///< The database shows signs of having gone back to an earlier state.
};

/// Whether the difference across such a gap may be none of the application's doing.
constexpr bool isSuspect(GapCause cause) {
    return cause >= GapCause::LogRemoved;
}

} // namespace redoweave
