#include "engine/backends/sqlite/source/RebuildSteps.h"

#include "engine/model/TableSimilarity.h"

#include <algorithm>
#include <cstring>

namespace redoweave::sqlite {
namespace {

/// More commits than this are the application's ordinary work, which must not be held back.
constexpr std::size_t mostSteps = 16;

bool changesSchema(const WalCommit& commit, Shadow& shadow) {
    constexpr std::size_t cookie = 40;
    const auto first = commit.pages.find(1);
    return first != commit.pages.end() &&
           std::memcmp(first->second.load(commit.pageSize).get() + cookie, shadow.page(1).get() + cookie, 4) != 0;
}

bool isEmpty(const DatabaseImage& image, PageNumber root) {
    const TreePage page(image, root);
    return page.rowCount() + page.childCount() == 0;
}

/// The names of the tables that only `one` has.
std::vector<std::string> tablesOnlyIn(const Schema& one, const Schema& other) {
    return allWhere(one.tableOrder, [&](const std::string& name) { return !other.tables.contains(name); });
}

/// Whether the commit brings the first rows of the newest table.
bool fillsLastTable(const WalCommit& commit, const Schema& schema, Shadow& shadow) {
    const PageNumber root = schema.tableOrder.empty() ? 0 : schema.tables.at(schema.tableOrder.back()).root;
    return commit.pages.contains(root) && isEmpty(shadow.image(), root);
}

/// The scratch table and the original of a rebuild that is under way in `after`. Empty where none is.
std::set<std::string> tablesInRebuild(const Schema& before, const Schema& after, bool filled) {
    for (const auto& [name, scratch] : after.tables) {
        const bool fresh = !before.tables.contains(name) || (filled && name == before.tableOrder.back());
        const bool last = !before.tableOrder.empty() && name == before.tableOrder.back();
        if (!fresh && !last) {
            continue;
        }
        for (const auto& [other, original] : before.tables) {
            if (other != name && (fresh || !after.tables.contains(other)) &&
                isScratchTableOf(scratch.layout->object, original.layout->object)) {
                return {name, other};
            }
        }
    }
    return {};
}

/// A rebuild through a TEMP table, or a scratch table of any name, first shows when the original gives up its name. It
/// is known once a table of that name has the original's rows. Until then the steps may be a real drop, and stay apart.
std::optional<RebuildSteps> stepsThatReplaceTable(const std::deque<WalCommit>& commits, const Schema& first,
                                                  Miner& miner, Shadow& shadow) {
    const Schema& before = miner.schema();
    const std::vector<std::string> vacated = tablesOnlyIn(before, first);
    if (vacated.size() != 1 || miner.tablesWrittenBy(commits.front()).contains("")) { // A tag is for its own commit.
        return std::nullopt;
    }
    const std::string& name = vacated.front();
    const StoredTable& original = before.tables.at(name);
    RebuildSteps known{commits.front(), 1};
    for (RebuildSteps steps = known; steps.count < mostSteps;) {
        if (steps.count == commits.size()) {
            known.awaitsMore = true;
            break;
        }
        const WalCommit& next = commits[steps.count];
        if (std::set<std::string> written = miner.tablesWrittenBy(next);
            next.pageSize != shadow.pageSize() || written.size() > written.count(name)) {
            break;
        }
        steps.merged.merge(commits[steps.count++]);
        const DatabaseImage image = miner.imageOf(steps.merged);
        const Schema after = readSchema(image, before);
        const auto successor = after.tables.find(name);
        if (tablesOnlyIn(after, first).size() != after.tables.count(name) ||
            (successor == after.tables.end() && after.tables.size() != first.tables.size())) {
            break;
        }
        if (successor == after.tables.end()) {
            continue;
        }
        const bool empty = isEmpty(image, successor->second.root);
        // An empty table that comes back as it was has been reset, and not rebuilt.
        if (miner.keepsRowsOf(name, steps.merged, after) &&
            (!empty || successor->second.layout->object.sql != original.layout->object.sql)) {
            known = steps;
            if (tablesOnlyIn(after, before).empty()) {
                break;
            }
        } else if (!empty) {
            break;
        }
    }
    return known;
}

} // namespace

std::optional<RebuildSteps> rebuildStepsIn(const std::deque<WalCommit>& commits, Miner& miner, Shadow& shadow) {
    const Schema& before = miner.schema();
    const bool filled = fillsLastTable(commits.front(), before, shadow);
    if (commits.front().pageSize != shadow.pageSize() || (!filled && !changesSchema(commits.front(), shadow))) {
        return std::nullopt;
    }
    RebuildSteps steps{commits.front(), 1};
    const Schema first = readSchema(miner.imageOf(steps.merged), before);
    const std::set<std::string> tables = tablesInRebuild(before, first, filled);
    if (tables.empty()) {
        return stepsThatReplaceTable(commits, first, miner, shadow);
    }
    const auto keepsToTables = [&](const WalCommit& commit) {
        return commit.pageSize == shadow.pageSize() && std::ranges::includes(tables, miner.tablesWrittenBy(commit));
    };
    if (!keepsToTables(steps.merged)) {
        return std::nullopt;
    }
    // Where the original is still there, a commit that writes it is the application's ordinary work.
    const auto isStep = [&](const WalCommit& commit) {
        const std::set<std::string> written = miner.tablesWrittenBy(commit);
        return keepsToTables(commit) &&
               (commit.pages.contains(1) || written.empty() ||
                (written.size() == 1 && *written.begin() == before.tableOrder.back() && filled));
    };
    while (steps.count < commits.size()) {
        if (steps.count == mostSteps || !isStep(commits[steps.count])) {
            return steps;
        }
        steps.merged.merge(commits[steps.count++]);
        if (tablesInRebuild(before, readSchema(miner.imageOf(steps.merged), before), filled).empty()) {
            return steps;
        }
    }
    steps.awaitsMore = true;
    return steps;
}

} // namespace redoweave::sqlite
