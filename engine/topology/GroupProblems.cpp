#include "engine/topology/Groups.h"

namespace redoweave {
namespace {

/// A problem with the member's name removed from its element and arguments, so that members' problems can be compared.
struct Pattern {
    Problem problem;
    std::string member;
};

Pattern patternOf(const Groups& groups, const Problem& problem) {
    Pattern pattern{problem, memberOf(groups, problem.notice.element)};
    pattern.problem.notice.element = writtenName(groups, problem.notice.element);
    for (std::string& argument : pattern.problem.notice.arguments) {
        for (const auto& [element, members] : groups) {
            const std::string start = memberName(element, {});
            for (std::size_t at = argument.find(start); at != std::string::npos; at = argument.find(start, at + 1)) {
                const std::string_view rest = std::string_view(argument).substr(at + start.size());
                std::string longest;
                for (const std::string& member : members) {
                    longest = rest.starts_with(member) && member.size() > longest.size() ? member : longest;
                }
                argument.erase(at + start.size(), longest.size());
                pattern.member = pattern.member.empty() ? longest : pattern.member;
            }
        }
    }
    return pattern;
}

/// Whether two texts are equal, except that `left` may have `mine` where `right` has `theirs`.
bool alike(std::string_view left, const std::string& mine, std::string_view right, const std::string& theirs) {
    for (; !left.empty() && !right.empty(); left.remove_prefix(1), right.remove_prefix(1)) {
        if (left.starts_with(mine) && right.starts_with(theirs) &&
            alike(left.substr(mine.size()), mine, right.substr(theirs.size()), theirs)) {
            return true;
        }
        if (left.front() != right.front()) {
            return false;
        }
    }
    return left.empty() && right.empty();
}

bool alike(const Pattern& first, const Pattern& second) {
    const Problem& one = first.problem;
    const Problem& other = second.problem;
    return !first.member.empty() && !second.member.empty() && one.notice.code == other.notice.code &&
           one.notice.element == other.notice.element && one.key == other.key && one.item == other.item &&
           one.severity == other.severity &&
           std::equal(one.notice.arguments.begin(), one.notice.arguments.end(), other.notice.arguments.begin(),
                      other.notice.arguments.end(), [&](const std::string& left, const std::string& right) {
                          return left == right ||
                                 (first.member != second.member && alike(left, first.member, right, second.member));
                      });
}

} // namespace

Problems mergedByMember(const Groups& groups, const Problems& problems) {
    if (groups.empty()) {
        return problems;
    }
    Problems kept;
    std::vector<Pattern> patterns;
    for (const Problem& problem : problems) {
        const Pattern pattern = patternOf(groups, problem);
        const auto first = std::ranges::find_if(patterns, [&](const Pattern& known) { return alike(known, pattern); });
        const auto index = static_cast<std::size_t>(first - patterns.begin());
        if (first == patterns.end()) {
            patterns.push_back(pattern);
            kept.push_back(problem);
        }
        if (!pattern.member.empty()) {
            appendOnce(kept[index].members, pattern.member);
        }
    }
    return kept;
}

Problems mergedAsWritten(const Groups& groups, const Problems& problems) {
    Problems kept = mergedByMember(groups, problems);
    for (Problem& problem : kept) {
        problem.notice.element = writtenName(groups, problem.notice.element);
    }
    return kept;
}

} // namespace redoweave
