#pragma once

#include <cstdint>

namespace redoweave {

/// Why a capture could not mine some commits one by one, and needs a catch-up. The numbers are stored with a held one.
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

/// Whether the difference across such a gap may come from a restore or a replaced file, and not from the application.
constexpr bool isSuspect(GapCause cause) {
    return cause >= GapCause::LogRemoved;
}

} // namespace redoweave
