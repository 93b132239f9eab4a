#include "app/cli/output/GroupView.h"

#include "engine/runtime/status/GroupStatus.h"
#include "engine/topology/Spelling.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave::cli {
namespace {

constexpr std::size_t mostNamed = 3;

template <typename Status>
void addOddMembers(std::map<std::string, Status>& digest, const std::map<std::string, Status>& all,
                   const Groups& groups) {
    using Standing = std::pair<State, bool>;
    const auto standingOf = [](const Status& status) {
        if constexpr (requires { status.enabled; }) {
            return Standing(status.condition.state, status.enabled);
        } else {
            return Standing(status.condition.state, true);
        }
    };
    std::map<std::string, std::map<Standing, std::size_t>> counts;
    for (const auto& [name, status] : all) {
        ++counts[writtenName(groups, name)][standingOf(status)];
    }
    for (const auto& [name, status] : all) {
        const std::string written = writtenName(groups, name);
        // Members in the state that the group's line shows need no line, unless they are the exception.
        const std::map<Standing, std::size_t>& among = counts[written];
        const Standing usual = std::ranges::max_element(among, {}, [](const auto& each) { return each.second; })->first;
        bool odd = standingOf(status) != usual;
        if constexpr (requires { &Status::errors; }) {
            odd = odd || status.errors > 0;
        }
        if constexpr (requires { &Status::verification; }) {
            odd = odd || (status.verification && status.verification->result >= Verification::Result::Failing);
        }
        if (odd) {
            digest.try_emplace(name, status);
        }
    }
}

void foldSites(std::map<std::string, SiteStatus>& sites) {
    std::map<std::pair<bool, std::string>, std::vector<std::string>> alike;
    for (const auto& [name, site] : sites) {
        if (!site.local && !site.trouble) {
            alike[{site.reachable, site.revision}].push_back(name);
        }
    }
    for (const auto& [standing, names] : alike) {
        if (names.size() > mostNamed + 1) {
            sites[someOf(names)] = sites.at(names.front());
            std::ranges::for_each(names, [&](const std::string& name) { sites.erase(name); });
        }
    }
}

template <typename Status>
void foldTroubles(std::map<std::string, Status>& statuses, const Groups& groups) {
    Problems troubles;
    for (const auto& [name, status] : statuses) {
        if (status.condition.notice) {
            troubles.push_back(problemAt(name, {}, *status.condition.notice));
        }
    }
    for (const Problem& trouble : mergedByMember(groups, troubles)) {
        const std::string written = writtenName(groups, trouble.notice.element);
        if (trouble.members.size() > 1) {
            statuses[memberName(written, someOf(trouble.members))] = statuses.at(trouble.notice.element);
            for (const std::string& member : trouble.members) {
                statuses.erase(memberName(written, member));
            }
        }
    }
}

} // namespace

std::string someOf(const std::vector<std::string>& names) {
    return names.size() <= mostNamed + 1
               ? joined(names)
               : fmt::format("{} and {} more", joined({names.begin(), names.begin() + mostNamed}),
                             names.size() - mostNamed);
}

Snapshot digestOf(const Snapshot& snapshot, const Groups& groups) {
    Snapshot digest = collapsed(snapshot, groups);
    addOddMembers(digest.captures, snapshot.captures, groups);
    addOddMembers(digest.propagations, snapshot.propagations, groups);
    addOddMembers(digest.applies, snapshot.applies, groups);
    addOddMembers(digest.clients, snapshot.clients, groups);
    for (const auto& [name, apply] : snapshot.applies) {
        if (const auto shown = digest.applies.find(name); shown != digest.applies.end()) {
            addOddMembers(shown->second.origins, apply.origins, groups);
        }
    }
    if (!groups.empty()) {
        foldSites(digest.sites);
    }
    return digest;
}

Snapshot withTroublesFolded(Snapshot snapshot, const Groups& groups) {
    foldTroubles(snapshot.captures, groups);
    foldTroubles(snapshot.propagations, groups);
    foldTroubles(snapshot.applies, groups);
    foldTroubles(snapshot.clients, groups);
    return snapshot;
}

} // namespace redoweave::cli
