#pragma once

#include "engine/api/Conflicts.h"

namespace redoweave {

/// Names a row by its table and column values, as a user enters them.
struct RowQuery {
    std::string table;            ///< As the origin or a target calls it.
    std::vector<std::string> key; ///< Values as typed: 7, Ann, x'00ff' or NULL.
    std::vector<std::string> by;  ///< The columns of those values. Empty for the table's key.

    bool operator==(const RowQuery&) const = default;
    void fields(auto& field) { field("table", table)("key", key)("by", by); }
};

/// A value that a user entered as text, without a type. 7 may mean a number, x'00ff' a blob and NULL the null value,
/// and each may also mean that very text.
class EnteredValue {
public:
    explicit EnteredValue(std::string text);

    /// Every value that the text may mean, the literal text first. Their bytes live as long as this object.
    [[nodiscard]] std::vector<Value> meanings() const;
    [[nodiscard]] bool matches(const Value& value, Collation collation) const;

private:
    std::string m_text;
    std::optional<Value> m_other; ///< A number or NULL.
    std::optional<std::string> m_blob;
};

/// The values that identify the row after a change (before it, for a delete): its key, or all values if there is none.
std::vector<LoggedValue> identityOf(const ChangeDetail& change);

/// A query for the row of `table` that has these values.
RowQuery queryFor(const std::string& table, const std::vector<LoggedValue>& values);

/// The text that a user would enter to mean this value.
std::string enteredText(const LoggedValue& value);

} // namespace redoweave
