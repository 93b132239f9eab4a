#pragma once

#include "engine/api/Command.h"
#include "engine/api/Conflicts.h"
#include "engine/api/QueuedError.h"

/// The commands for applies' error queues and resolved conflicts, which features send too. Their handlers are in
/// runtime/commands/ErrorCommands.cpp.
namespace redoweave::command {

struct ListErrors {
    static constexpr CommandSpec spec{"ListErrors", 3, 3, {RunsAt::ErrorOrAll, Effect::Reads}};
    static std::vector<QueuedError> run(EngineCore& engine);
};

/// Retries or deletes the error `id`, or else all errors, oldest first. Answers with the errors that failed again.
struct SettleErrors {
    std::optional<std::string> id;
    bool retry = true;
    std::vector<ValueEdit> edits; ///< For the retry of one error. Dropped if the retry fails.
    /// Overwrite or Discard: decides the conflicts of this retry that no handler does.
    std::optional<ConflictMethod> method;

    static constexpr CommandSpec spec{"SettleErrors", 4, 3, {RunsAt::ErrorOrAll, Effect::ChangesStatus}};
    static constexpr auto subject = &SettleErrors::id;
    void fields(auto& field) { field("id", id, Holds::ErrorId)("retry", retry)("edits", edits)("method", method); }
    std::vector<QueuedError> run(EngineCore& engine) const;
};

/// Shows a transaction in the error queue beside the target's rows.
struct DescribeError {
    std::string id;
    std::uint64_t from = 0; ///< The index of the first change wanted.
    std::uint64_t count = 200;

    static constexpr CommandSpec spec{"DescribeError", 8, 5, {RunsAt::Error, Effect::Reads}};
    static constexpr auto subject = &DescribeError::id;
    void fields(auto& field) { field("id", id, Holds::ErrorId)("from", from)("count", count); }
    ErrorDetail run(EngineCore& engine) const;
};

/// A page of one apply's resolved conflicts, newest first.
struct ListConflicts {
    std::string apply;
    std::optional<std::uint64_t> before; ///< The number of the last one of the previous page.

    static constexpr CommandSpec spec{"ListConflicts", 9, 6, {RunsAt::Element, Effect::Reads}};
    static constexpr auto subject = &ListConflicts::apply;
    void fields(auto& field) { field("apply", apply, Holds::Name)("before", before); }
    std::vector<ResolvedConflict> run(EngineCore& engine) const;
};

/// Deletes the records of one apply's resolved conflicts, up to and including a number.
struct ClearConflicts {
    std::string apply;
    std::uint64_t through = 0;

    static constexpr CommandSpec spec{"ClearConflicts", 10, 0, {RunsAt::Element, Effect::ChangesStatus}};
    static constexpr auto subject = &ClearConflicts::apply;
    void fields(auto& field) { field("apply", apply, Holds::Name)("through", through); }
    void run(EngineCore& engine) const;
};

} // namespace redoweave::command
