#pragma once

#include "engine/api/Conflicts.h"
#include "engine/api/TraceCommands.h"

namespace redoweave {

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
