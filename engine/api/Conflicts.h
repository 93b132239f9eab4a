#pragma once

#include "engine/api/Command.h"
#include "engine/api/LogEntry.h"
#include "engine/topology/ConflictMethod.h"

namespace redoweave {

/// How an incoming change disagrees with the target. The numbers are stored.
enum class ConflictKind : std::uint8_t {
    Update,     ///< The row differs in a column that an update changes.
    Delete,     ///< The row differs from the one that was deleted.
    Uniqueness, ///< Another row has the key or a unique value.
    MissingRow,
};

/// One change beside the target's current row, for display. `old`, `incoming` and `current` omit unknown values, and
/// are empty where there is no such row.
struct ChangeDetail {
    std::uint64_t index = 0; ///< Among its transaction's LCRs.
    std::string table;
    std::string operation; ///< As in a LogEntry, or "message".
    std::string sql;       ///< A schema change's SQL, or a message's line of JSON.
    std::vector<std::string> columns;
    std::vector<std::string> key;
    std::vector<LoggedValue> old;
    std::vector<LoggedValue> incoming;
    std::vector<LoggedValue> current;
    bool fails = false; ///< This is the change at which the transaction fails.

    void fields(auto& field) {
        field("index", index)("table", table)("operation", operation)("sql", sql)("columns", columns)("key", key);
        field("old", old)("incoming", incoming)("current", current)("fails", fails);
    }
};

/// A page of the changes of a transaction in the error queue, in order. The failing change is always included.
struct ErrorDetail {
    std::vector<ChangeDetail> changes;
    std::uint64_t total = 0;

    void fields(auto& field) { field("changes", changes)("total", total); }
};

/// A user's replacement for one value of a change in the error queue, used when the transaction is retried.
struct ValueEdit {
    std::uint64_t index = 0; ///< As in ChangeDetail.
    bool old = false;        ///< True replaces the old value, false the incoming one.
    LoggedValue value;

    void fields(auto& field) { field("index", index)("old", old)("value", value); }
};

/// A conflict that a handler resolved. `change.current` is the target's row as it was before.
struct ResolvedConflict {
    std::string apply;
    std::uint64_t number = 0;
    Time time;
    std::string origin;
    Scn scn = 0;
    ConflictKind kind = ConflictKind::Update;
    ConflictMethod method = ConflictMethod::Overwrite;
    ChangeDetail change;
    std::string winner; ///< "incoming", "current", or "both" for the additive method.
    std::vector<LoggedValue> lost;

    void fields(auto& field) {
        field("apply", apply, Holds::Name)("number", number)("time", time)("origin", origin, Holds::Name)("scn", scn);
        field("kind", kind)("method", method)("change", change)("winner", winner)("lost", lost);
    }
};

} // namespace redoweave
