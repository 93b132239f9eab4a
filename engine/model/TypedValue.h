#pragma once

#include "engine/model/Conflicts.h"
#include "engine/model/Whereabouts.h"

namespace redoweave {

/// A value that a person has typed without saying its type. 7 is a number or a text, and so are x'00ff' a blob or a
/// text, and NULL no value or a text.
class TypedValue {
public:
    explicit TypedValue(std::string text);

    /// All that it may mean, the text first. Their bytes last as long as this does.
    [[nodiscard]] std::vector<Value> meanings() const;
    [[nodiscard]] bool matches(const Value& value, Collation collation) const;

private:
    std::string m_text;
    std::optional<Value> m_other; ///< A number or NULL.
    std::optional<std::string> m_blob;
};

/// The values that tell which row a change leaves behind: those of its key, or else all.
std::vector<LoggedValue> identityOf(const ChangeDetail& change);

/// Names the row that has these values.
RowQuery queryFor(const std::string& table, const std::vector<LoggedValue>& values);

/// What to type for a value.
std::string typedText(const LoggedValue& value);

} // namespace redoweave
