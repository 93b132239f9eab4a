#pragma once

#include "engine/base/Lists.h"
#include "engine/base/Notice.h"

#include <algorithm>

namespace redoweave {

enum class Severity { Error, Warning };

/// An error or a warning about a topology or its databases, with its place in the file. The notice names the element.
struct Problem {
    Severity severity = Severity::Error;
    Notice notice;
    std::string key;                  ///< The element's TOML key that is concerned, or empty.
    int line = 0;                     ///< In the topology file, or 0.
    int item = -1;                    ///< The index among the key's rules, steps or handlers; or -1.
    std::vector<std::string> members; ///< The group members that have this problem. The notice names the first.

    bool operator==(const Problem&) const = default;
};

using Problems = std::vector<Problem>;

inline bool hasErrors(const Problems& problems) {
    return std::ranges::any_of(problems, [](const Problem& problem) { return problem.severity == Severity::Error; });
}

/// A problem with one key of an element. A remark is a warning, and anything else an error.
inline Problem problemAt(const std::string& element, const std::string& key, Notice notice) {
    notice.element = element;
    const Severity severity = notice.nature() == Nature::Remark ? Severity::Warning : Severity::Error;
    return {severity, std::move(notice), key};
}

/// Sorts by line number, keeping the order of the problems on one line.
inline void sortByLine(Problems& problems) {
    std::ranges::stable_sort(problems, {}, &Problem::line);
}

} // namespace redoweave
