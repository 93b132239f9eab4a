#include "engine/database/sqlite/source/RebuildSteps.h"

#include "engine/model/Likeness.h"

#include <algorithm>
#include <cstring>

namespace redoweave::sqlite {
namespace {

bool changesSchema(const Commit& commit, Shadow& shadow) {
    constexpr std::size_t cookie = 40;
    const auto first = commit.pages.find(1);
    return first != commit.pages.end() &&
           std::memcmp(first->second.load(commit.pageSize).get() + cookie, shadow.page(1).get() + cookie, 4) != 0;
}

/// Whether the commit brings the first rows of the newest table.
bool fillsLastTable(const Commit& commit, const Schema& schema, Shadow& shadow) {
    const PageNumber root = schema.tableOrder.empty() ? 0 : schema.tables.at(schema.tableOrder.back()).root;
    if (!commit.pages.contains(root)) {
        return false;
    }
    const Image image = shadow.image();
    const TreePage page(image, root);
    return page.rowCount() + page.childCount() == 0;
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

} // namespace

std::optional<RebuildSteps> rebuildStepsIn(const std::deque<Commit>& commits, Miner& miner, Shadow& shadow) {
    const Schema& before = miner.schema();
    const bool filled = fillsLastTable(commits.front(), before, shadow);
    if (commits.front().pageSize != shadow.pageSize() || (!filled && !changesSchema(commits.front(), shadow))) {
        return std::nullopt;
    }
    RebuildSteps steps{commits.front(), 1};
    std::set<std::string> tables = tablesInRebuild(before, readSchema(miner.imageOf(steps.merged), before), filled);
    const auto keepsToTables = [&](const Commit& commit) {
        const std::set<std::string> written = miner.tablesWrittenBy(commit);
        return commit.pageSize == shadow.pageSize() &&
               std::includes(tables.begin(), tables.end(), written.begin(), written.end());
    };
    if (tables.empty() || !keepsToTables(steps.merged)) {
        return std::nullopt;
    }
    // Where the original is still there, a commit that writes it is the application's ordinary work.
    const auto isStep = [&](const Commit& commit) {
        const std::set<std::string> written = miner.tablesWrittenBy(commit);
        return keepsToTables(commit) &&
               (commit.pages.contains(1) || written.empty() ||
                (written.size() == 1 && *written.begin() == before.tableOrder.back() && filled));
    };
    for (; steps.count < commits.size(); ++steps.count) {
        const Commit& next = commits[steps.count];
        if (!isStep(next)) {
            return steps;
        }
        for (const auto& [number, image] : next.pages) {
            steps.merged.pages[number] = image;
        }
        steps.merged.pageCount = next.pageCount;
        steps.merged.position = next.position;
        steps.merged.time = next.time;
        if (tablesInRebuild(before, readSchema(miner.imageOf(steps.merged), before), filled).empty()) {
            ++steps.count;
            return steps;
        }
    }
    steps.awaitsMore = true;
    return steps;
}

} // namespace redoweave::sqlite
