#pragma once

#include "engine/api/Client.h"
#include "engine/api/ErrorCommands.h"
#include "engine/features/browse/BrowseCommands.h"
#include "engine/features/compare/CompareCommands.h"
#include "engine/features/history/HistoryCommands.h"
#include "engine/features/preview/ReplayCommands.h"
#include "engine/features/retire/RetireCommands.h"
#include "engine/features/trace/TraceCommands.h"
#include "engine/runtime/commands/BarrierCommands.h"
#include "engine/runtime/commands/EditCommands.h"
#include "engine/runtime/commands/ElementCommands.h"
#include "engine/runtime/commands/MessageCommands.h"

#include <stdexcept>
#include <tuple>

/// The registry of the commands that an engine takes. api/Command.h says what a command consists of.
namespace redoweave {

namespace command {
/// In any order.
using All = std::tuple<Acknowledge, BrowseQueue, CheckBarrier, ClearConflicts, Compare, ConsultCapture, Deploy, Dequeue,
                       DescribeError, Drain, Enqueue, FindRow, ListConflicts, ListErrors, ListTables, LookUpRow,
                       PlaceBarrier, ReadHistory, ReadLog, ReadStreamProgress, Release, Reload, ReplayArchive,
                       RequestCopy, Resume, Rewind, SetEnabled, SetSplit, SettleErrors>;
} // namespace command

/// Calls `each` with a default-constructed command of each type.
void forEachCommand(const auto& each) {
    std::apply([&](const auto&... commands) { (each(commands), ...); }, command::All());
}

/// Calls `visitor` with the struct that `command` holds, and returns the result.
template <typename Result, std::size_t Index = 0>
Result visitCommand(const Command& command, const auto& visitor) {
    if constexpr (Index < std::tuple_size_v<command::All>) {
        const auto* held = command.getIf<std::tuple_element_t<Index, command::All>>();
        return held != nullptr ? visitor(*held) : visitCommand<Result, Index + 1>(command, visitor);
    } else {
        throw std::logic_error(std::string(command.spec().name) + " is not registered");
    }
}

/// The value of the member that a command's route follows. Empty where there is none.
inline std::string subjectOf(const Command& command) {
    return visitCommand<std::string>(command, []<typename C>(const C& held) {
        if constexpr (requires { C::subject; }) {
            return std::optional<std::string>(held.*C::subject).value_or("");
        } else {
            return std::string();
        }
    });
}

} // namespace redoweave
