#pragma once

#include "engine/base/Value.h"

#include <optional>
#include <set>
#include <string>

namespace redoweave {

/// What a column holds, in a database that lets it hold anything.
struct ColumnContents {
    bool numbers = false;
    bool texts = false;
    bool blobs = false;
    /// A time for each way in which its texts spell one, and "?" for any other text. Each has one fixed date, and 1
    /// for every other digit but 0, so there are few.
    std::set<std::string> times;

    void add(const Value& value);
    void add(const ColumnContents& other);

    /// The picture that gives back each of its times, and whose texts sort as the times do. Nothing if there is none.
    [[nodiscard]] std::optional<std::string> picture() const;
};

} // namespace redoweave
