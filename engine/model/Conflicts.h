#pragma once

#include "engine/model/ConflictMethod.h"
#include "engine/model/LogEntry.h"

namespace redoweave {

/// The numbers are stored.
enum class ConflictKind : std::uint8_t {
    Update,     ///< The row differs in a column that an update changes.
    Delete,     ///< The row differs from the one that was deleted.
    Uniqueness, ///< Another row has the key or a unique value.
    MissingRow,
};

/// One change beside the target's row, for people. A list leaves out the values that it does not have, and is empty
/// where there is no such row.
struct ChangeDetail {
    std::uint64_t index = 0; ///< Among its transaction's LCRs.
    std::string table;
    std::string operation; ///< As in a LogEntry, or "message".
    std::string sql;       ///< Of a schema change. For a message, its line of JSON.
    std::vector<std::string> columns;
    std::vector<std::string> key;
    std::vector<LoggedValue> old;
    std::vector<LoggedValue> incoming;
    std::vector<LoggedValue> current;
    bool fails = false; ///< The transaction does not get past this one.
};

/// Some of the changes of a transaction in the error queue, in order. The one that fails is always among them.
struct ErrorDetail {
    std::vector<ChangeDetail> changes;
    std::uint64_t total = 0;
};

/// A value to use in place of the one that a queued change has.
struct ValueEdit {
    std::uint64_t index = 0; ///< As in ChangeDetail.
    bool old = false;        ///< Or else the incoming one.
    LoggedValue value;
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
    std::string winner; ///< "incoming", "current", or "both" where they were added.
    std::vector<LoggedValue> lost;
};

} // namespace redoweave
