#include "engine/apply/Refills.h"

#include "engine/apply/errors/ErrorQueue.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Migrations.h"
#include "engine/model/Renaming.h"

#include <algorithm>

namespace redoweave::refills {
namespace {

using Changes = std::vector<SchemaChange>;
using Names = std::vector<std::string>;

bool altersTable(const SchemaChange& change) {
    return change.before && change.after && change.after->type == ObjectType::Table;
}

const std::string& originNameOf(const SchemaObject& table) {
    return table.originName.empty() ? table.table : table.originName;
}

/// The table as the deferred changes leave it.
const SchemaObject& outcomeOf(const Changes& deferred) {
    return *std::find_if(deferred.rbegin(), deferred.rend(), altersTable)->after;
}

auto deferredFor(Progress& progress, const std::string& table) {
    return std::ranges::find_if(progress.deferred,
                                [&](const Changes& changes) { return outcomeOf(changes).name == table; });
}

bool isCopied(const Names& copy, const std::string& table) {
    return copy.empty() || sql::isAmong(table, copy);
}

/// The old table's key or, where that does not last, the columns that become the new one's. With neither, all.
std::vector<std::pair<std::string, std::string>> keyThrough(const Changes& deferred) {
    const Names olds = columnNamesOf(*deferred.front().before);
    Names news = olds;
    for (const SchemaChange& change : deferred) {
        if (altersTable(change)) {
            followAlteration(change, news);
        }
    }
    for (const bool oldKey : {true, false}) {
        const Names& names = oldKey ? deferred.front().before->key : outcomeOf(deferred).key;
        std::vector<std::pair<std::string, std::string>> key;
        for (const std::string& name : names) {
            if (const std::optional<std::size_t> i = sql::indexIn(oldKey ? olds : news, name); i && !news[*i].empty()) {
                key.emplace_back(olds[*i], news[*i]);
            }
        }
        if (!key.empty() && key.size() == names.size()) {
            return key;
        }
    }
    std::vector<std::pair<std::string, std::string>> all;
    for (std::size_t i = 0; i < olds.size() && deferred.front().before->key.empty(); ++i) {
        if (!news[i].empty()) {
            all.emplace_back(olds[i], news[i]);
        }
    }
    return all;
}

bool retypes(const SchemaChange& change) {
    for (std::size_t i = 0; altersTable(change) && i < change.columnSources.size(); ++i) {
        const Column& now = change.after->columns[i];
        const Column* old = change.columnSources[i] ? &change.before->columns[*change.columnSources[i]] : nullptr;
        if (old != nullptr && old->native && now.native && old->native->type != now.native->type) {
            return true;
        }
    }
    return false;
}

} // namespace

bool isDue(const Progress& progress, Instantiate instantiate) {
    return progress.copy && progress.position.part == 0 &&
           ((instantiate == Instantiate::Replace && progress.instantiated) || !progress.deferred.empty() ||
            !progress.stale.empty() || std::ranges::any_of(progress.outdated, [&](const OutdatedTable& table) {
                return !table.whole && isCopied(progress.copy->tables, table.originTable);
            }));
}

bool differs(const Progress& progress, const std::string& originTable) {
    return sql::isAmong(originTable, progress.stale) ||
           std::ranges::any_of(progress.outdated, [&](const OutdatedTable& table) {
               return !table.whole && table.originTable == originTable &&
                      !(table.dropped.empty() && table.masked.empty() && table.revealed.empty() &&
                        table.retyped.empty());
           });
}

bool hasOtherKeys(const Progress& progress, const std::string& originTable, const TableShape& table) {
    return std::ranges::any_of(progress.outdated, [&](const OutdatedTable& edit) {
        return !edit.whole && edit.originTable == originTable && sql::sameName(edit.table, table.name()) &&
               std::ranges::any_of(table.key(), [&](std::size_t column) {
                   return sql::isAmong(table.columns()[column], edit.masked) ||
                          sql::isAmong(table.columns()[column], edit.revealed);
               });
    });
}

bool defer(const Lcr& lcr, Progress& progress) {
    const auto* change = std::get_if<SchemaChange>(&lcr);
    if (change == nullptr) {
        return !progress.deferred.empty() && std::holds_alternative<RowChange>(lcr) &&
               deferredFor(progress, tableOf(lcr)) != progress.deferred.end();
    }
    const SchemaObject& object = change->before ? *change->before : *change->after;
    if (const auto waiting = deferredFor(progress, object.table); waiting != progress.deferred.end()) {
        const bool waits = object.type != ObjectType::Table || altersTable(*change);
        if (waits) {
            waiting->push_back(*change);
        }
        return waits;
    }
    if (change->emptied && altersTable(*change)) {
        progress.deferred.push_back({*change});
    }
    return change->emptied && altersTable(*change);
}

std::optional<Conflict> makeWayFor(SchemaChange& change, TargetSession& target, Progress& progress) {
    if (const auto waiting = change.after ? progress.deferred.end() : deferredFor(progress, change.before->table);
        waiting != progress.deferred.end()) {
        change.before = waiting->front().before;
        progress.deferred.erase(waiting);
    }
    const auto blocking = std::ranges::find_if(progress.deferred, [&](const Changes& changes) {
        return change.after && change.after->type == ObjectType::Table &&
               changes.front().before->name == change.after->name;
    });
    if (blocking == progress.deferred.end()) {
        return std::nullopt;
    }
    // It moves aside under its new name, and keeps its old rows and columns until the copy.
    SchemaObject& held = *blocking->front().before;
    SchemaChange rename = restampOf(held, {}, {});
    rename.restamped = false;
    rename.after->name = rename.after->table = outcomeOf(*blocking).name;
    rename.after->schema = outcomeOf(*blocking).schema;
    for (SchemaChange& waiting : *blocking) {
        for (std::optional<SchemaObject>* object : {&waiting.before, &waiting.after}) {
            if (*object) {
                (*object)->name = (*object)->type == ObjectType::Table ? rename.after->name : (*object)->name;
                (*object)->table = rename.after->name;
                (*object)->schema = rename.after->schema;
            }
        }
    }
    // The copy brings the indexes, whose SQL has a name that no longer holds.
    std::erase_if(*blocking, [](const SchemaChange& waiting) { return !waiting.before; });
    return target.execute(rename, WriteMode::Change);
}

void follow(const SchemaChange& change, Progress& progress) {
    const SchemaObject& object = change.after ? *change.after : *change.before;
    if (object.type != ObjectType::Table) {
        return;
    }
    const std::string& now = originNameOf(object);
    const std::string& before = change.before ? originNameOf(*change.before) : now;
    progress.withheld.erase(before);
    if (change.withheld && change.after) {
        progress.withheld[now] = *change.withheld;
    }
    if (!change.before) {
        return;
    }
    const bool wasStale = std::erase(progress.stale, before) > 0;
    if (change.after && (wasStale || (change.needsCopy && !change.emptied))) {
        progress.stale.push_back(now);
    }
    for (OutdatedTable& table : progress.outdated) {
        table.originTable = table.originTable == before ? now : table.originTable;
        if (change.after && !table.whole && table.table == change.before->name) {
            table.table = change.after->name;
            table.schema = change.after->schema;
            for (Names* columns : {&table.masked, &table.revealed, &table.retyped}) {
                followAlteration(change, *columns);
                std::erase(*columns, "");
            }
        }
        // What a drop leaves behind is delivered no longer, and may still hold what is hidden.
        table.whole = table.whole || (!change.after && table.table == change.before->name);
    }
}

std::vector<Notice> removeUndelivered(TargetSession& target, Progress& progress, std::vector<ErrorEntry>& errors) {
    std::vector<Notice> refusals;
    std::erase_if(progress.outdated, [&](const OutdatedTable& table) {
        const bool named = table.whole && sql::isAmong(table.originTable, progress.copy->tables);
        if (const std::optional<Conflict> conflict = named ? target.removeTable(table) : std::nullopt) {
            refusals.push_back(conflict->notice);
        } else if (named) {
            removeQueuedChanges(target.store(), errors, progress, table);
        }
        return named;
    });
    return refusals;
}

std::optional<Conflict> begin(const SchemaChange& definition, WriteMode mode, TargetSession& target, Progress& progress,
                              std::vector<ErrorEntry>& errors) {
    const SchemaObject& table = *definition.after;
    Refill refill{table, table};
    const auto edited = std::ranges::find_if(progress.outdated, [&](const OutdatedTable& each) {
        return !each.whole && each.originTable == originNameOf(table) && sql::sameName(each.table, table.name);
    });
    if (edited != progress.outdated.end()) {
        refill.edit = *edited;
        progress.outdated.erase(edited);
    }
    Changes deferred;
    if (const auto waiting = deferredFor(progress, table.name); waiting != progress.deferred.end()) {
        deferred = std::move(*waiting);
        progress.deferred.erase(waiting);
        refill.held = *deferred.front().before;
        refill.key = keyThrough(deferred);
        // Where only values or the key have changed, a row that the copy lacks may be one that only the target had.
        const bool risky = std::ranges::any_of(deferred, [](const SchemaChange& change) {
            return change.unfollowed || !change.relabelled.empty() || retypes(change);
        });
        refill.rest = risky && !refill.edit && !refill.key.empty() ? Refill::Rest::SetAside : Refill::Rest::Removed;
    } else if (refill.edit || sql::isAmong(originNameOf(table), progress.stale)) {
        const auto changes = [&](const std::string& column) {
            return refill.edit &&
                   (sql::isAmong(column, refill.edit->masked) || sql::isAmong(column, refill.edit->revealed));
        };
        for (const std::string& column : std::ranges::any_of(table.key, changes) ? Names() : table.key) {
            refill.key.emplace_back(column, column);
        }
        if (refill.key.empty() && definition.keepsRows) {
            const bool needed = refill.edit && !refill.edit->alerts({}).empty();
            return needed ? std::optional(Conflict{table.name, notices::cannotRewrite(table.name)}) : std::nullopt;
        }
        const bool kept = !refill.key.empty() && (definition.keepsRows || !refill.edit || !refill.edit->rows);
        refill.rest = !kept                                 ? Refill::Rest::Removed
                      : refill.edit || definition.keepsRows ? Refill::Rest::Kept
                                                            : Refill::Rest::KeptIfKeysHold;
    } else if (mode != WriteMode::Replace || !table.owner.empty()) {
        return std::nullopt;
    }
    // A row whose delete leaves the error queue must not pass for one of the target's own.
    if (refill.edit && refill.edit->holdsTooMuch() &&
        removeQueuedChanges(target.store(), errors, progress, *refill.edit) && refill.rest == Refill::Rest::Kept &&
        !definition.keepsRows) {
        refill.rest = Refill::Rest::SetAside;
    }
    if (std::optional<Conflict> conflict = target.beginRefill(refill)) {
        // A table that others fill too keeps its rows, and the copy adds what it lacks.
        const bool needed = !deferred.empty() || (refill.edit && !refill.edit->alerts({}).empty());
        return needed ? conflict : std::nullopt;
    }
    for (const SchemaChange& change : deferred) {
        if (const std::optional<Conflict> conflict = target.execute(change, WriteMode::Change)) {
            throw Error(conflict->notice);
        }
    }
    return std::nullopt;
}

void end(const Names& tables, Progress& progress) {
    std::erase_if(progress.stale, [&](const std::string& table) { return isCopied(tables, table); });
    std::erase_if(progress.deferred,
                  [&](const Changes& changes) { return isCopied(tables, originNameOf(outcomeOf(changes))); });
    std::erase_if(progress.outdated,
                  [&](const OutdatedTable& table) { return !table.whole && isCopied(tables, table.originTable); });
}

} // namespace redoweave::refills
