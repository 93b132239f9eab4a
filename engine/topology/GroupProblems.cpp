#include "engine/topology/Groups.h"

namespace redoweave {
namespace {

/// A problem with every member's element named as in the file, and whose it is.
struct Outline {
    Problem problem;
    std::string member;
};

Outline outlineOf(const Groups& groups, const Problem& problem) {
    Outline outline{problem, memberOf(groups, problem.notice.element)};
    outline.problem.notice.element = writtenName(groups, problem.notice.element);
    for (std::string& argument : outline.problem.notice.arguments) {
        for (const auto& [element, members] : groups) {
            const std::string start = memberName(element, {});
            for (std::size_t at = argument.find(start); at != std::string::npos; at = argument.find(start, at + 1)) {
                const std::string_view rest = std::string_view(argument).substr(at + start.size());
                std::string longest;
                for (const std::string& member : members) {
                    longest = rest.starts_with(member) && member.size() > longest.size() ? member : longest;
                }
                argument.erase(at + start.size(), longest.size());
                outline.member = outline.member.empty() ? longest : outline.member;
            }
        }
    }
    return outline;
}

/// Whether two texts are one with `mine` and `theirs` in some places.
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

bool alike(const Outline& first, const Outline& second) {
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

Problems folded(const Groups& groups, const Problems& problems) {
    if (groups.empty()) {
        return problems;
    }
    Problems kept;
    std::vector<Outline> outlines;
    for (const Problem& problem : problems) {
        const Outline outline = outlineOf(groups, problem);
        const auto first =
            std::find_if(outlines.begin(), outlines.end(), [&](const Outline& known) { return alike(known, outline); });
        const auto index = static_cast<std::size_t>(first - outlines.begin());
        if (first == outlines.end()) {
            outlines.push_back(outline);
            kept.push_back(problem);
        }
        if (std::vector<std::string>& members = kept[index].members;
            !outline.member.empty() && std::count(members.begin(), members.end(), outline.member) == 0) {
            members.push_back(outline.member);
        }
    }
    return kept;
}

Problems foldedAsWritten(const Groups& groups, const Problems& problems) {
    Problems kept = folded(groups, problems);
    for (Problem& problem : kept) {
        problem.notice.element = writtenName(groups, problem.notice.element);
    }
    return kept;
}

} // namespace redoweave
