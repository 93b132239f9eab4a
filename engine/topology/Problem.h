#pragma once

#include "engine/support/Notice.h"

#include <algorithm>

namespace redoweave {

enum class Severity { Error, Warning };

/// Something wrong with a topology or its databases. The notice names the element.
struct Problem {
    Severity severity = Severity::Error;
    Notice notice;
    std::string key; ///< The element's key that it concerns, or empty.
    int line = 0;    ///< In the topology file, or 0.
    int item = -1;   ///< Which of the key's rules, steps or handlers it concerns, from 0; or -1.
    /// Those of a group that have it alike. The notice is worded for the first.
    std::vector<std::string> members;

    bool operator==(const Problem&) const = default;
};

using Problems = std::vector<Problem>;

inline bool hasErrors(const Problems& problems) {
    return std::any_of(problems.begin(), problems.end(),
                       [](const Problem& problem) { return problem.severity == Severity::Error; });
}

/// A problem with one key of an element. A remark is a warning, and anything else an error.
inline Problem problemAt(const std::string& element, const std::string& key, Notice notice) {
    notice.element = element;
    const Severity severity = notice.nature() == Nature::Remark ? Severity::Warning : Severity::Error;
    return {severity, std::move(notice), key};
}

/// Keeps the order of those on one line.
void sortByLine(Problems& problems);

} // namespace redoweave
