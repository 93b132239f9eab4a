#include "engine/backends/postgres/source/TableDiff.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/Widening.h"
#include "engine/base/Lists.h"
#include "engine/topology/Topology.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace redoweave::postgres {
namespace {

using Fields = std::vector<RelationMessage::Field>;

/// Whether `test` holds for any column that both tables have. It is given the column's index in each.
template <typename Test>
bool anyKept(const CatalogTable& known, const CatalogTable& later, const Test& test) {
    for (std::size_t i = 0; i < known.attributes.size(); ++i) {
        const std::optional<std::size_t> place = later.columnNumbered(known.attributes[i].number);
        if (place && test(i, *place)) {
            return true;
        }
    }
    return false;
}

const NativeColumn& nativeOf(const CatalogTable& table, std::size_t column) {
    return *table.object.columns[column].native;
}

template <typename One, typename Other>
bool sameType(const One& one, const Other& other) {
    return one.type == other.type && one.modifier == other.modifier;
}

std::vector<int> keyNumbers(const CatalogTable& table) {
    return mapEach(table.object.key,
                   [&](const std::string& name) { return table.attributes[table.columnNamed(name).value()].number; });
}

bool keyChanged(const CatalogTable& known, const CatalogTable& later) {
    return !known.object.key.empty() && keyNumbers(known) != keyNumbers(later);
}

bool filesChanged(const CatalogTable& known, const CatalogTable& later) {
    return std::ranges::any_of(known.leaves, [&](const auto& leaf) {
        const auto found = later.leaves.find(leaf.first);
        return found != later.leaves.end() && found->second.file != leaf.second.file;
    });
}

/// The first of a column's user-defined types that has changed other than by gaining labels, or null.
const Prerequisite* alteredType(const NativeColumn& before, const NativeColumn& after, bool onlyLabels) {
    for (const Prerequisite& old : before.needs) {
        for (const Prerequisite& now : after.needs) {
            // Labels never change order. So one that seems to have moved was renamed, and its name given to another.
            auto next = now.labels.begin();
            const auto lost = [&](const std::string& label) {
                next = std::find(next, now.labels.end(), label);
                return next == now.labels.end();
            };
            if (old.kind == Prerequisite::Kind::Type && old.name == now.name &&
                (now.labels.empty() ? !onlyLabels && old.sql != now.sql : std::ranges::any_of(old.labels, lost))) {
                return &now;
            }
        }
    }
    return nullptr;
}

/// Whether values may have been computed anew by a rewrite.
bool rewritten(const CatalogTable& known, const CatalogTable& later) {
    const bool moved = filesChanged(known, later);
    for (std::size_t i = 0; i < later.attributes.size(); ++i) {
        const int number = later.attributes[i].number;
        // A column that is new to us but not to the table was a generated column until now.
        if (!known.columnNumbered(number) && (number <= known.lastAttribute || (moved && !nativeOf(later, i).fill))) {
            return true;
        }
    }
    // An altered column may have been converted with USING to the type that it had. Any rewrite also clears its fill.
    return moved && anyKept(known, later, [&](std::size_t old, std::size_t now) {
               return !sameType(known.attributes[old], later.attributes[now]) ||
                      (known.attributes[old].version != later.attributes[now].version &&
                       nativeOf(known, old).fill == nativeOf(later, now).fill);
           });
}

bool narrows(const CatalogTable& known, std::size_t old, const CatalogTable& later, std::size_t now) {
    return !sameType(known.attributes[old], later.attributes[now]) &&
           !widens(nativeOf(known, old).type, nativeOf(later, now).type);
}

/// The attribute number of each of the log's fields. Nothing where that is ambiguous.
std::optional<std::vector<int>> numbersOf(const Fields& fields, const CatalogTable& known, const CatalogTable& later) {
    const auto survives = [&](const Attribute& attribute) {
        return later.columnNumbered(attribute.number).has_value();
    };
    std::vector<int> numbers;
    // With no column dropped, the fields are the first columns, whatever their names were. A partition has its own
    // order.
    if (!known.partitioned() && later.lastDropped <= known.lastAttribute &&
        std::ranges::all_of(known.attributes, survives)) {
        if (fields.size() < known.attributes.size() || fields.size() > later.attributes.size()) {
            return std::nullopt;
        }
        for (std::size_t i = 0; i < fields.size(); ++i) {
            numbers.push_back(later.attributes[i].number);
        }
        return numbers;
    }
    for (const RelationMessage::Field& field : fields) {
        const std::optional<std::size_t> old = known.columnNamed(field.name);
        const std::optional<std::size_t> now = later.columnNamed(field.name);
        if ((!old && !now) || (old && now && known.attributes[*old].number != later.attributes[*now].number)) {
            return std::nullopt;
        }
        numbers.push_back(old ? known.attributes[*old].number : later.attributes[*now].number);
    }
    const bool complete = std::ranges::all_of(known.attributes, [&](const Attribute& each) {
        return std::ranges::count(numbers, each.number) == 1 || !survives(each);
    });
    return complete ? std::optional(numbers) : std::nullopt;
}

} // namespace

bool hasIndex(const CatalogTable& table, Oid oid, const SchemaObject& index) {
    return std::ranges::any_of(table.indexes, [&](const auto& other) {
        return other.second.name == index.name && (other.first == oid || other.second.native == index.native);
    });
}

bool missedRows(const CatalogTable& known, const CatalogTable& later) {
    const auto left = [&](const auto& leaf) {
        const auto found = later.leaves.find(leaf.first);
        return found == later.leaves.end() || found->second.membership != leaf.second.membership;
    };
    // A partition that is published separately was added to the publication only after we had seen it.
    const auto came = [&](const auto& leaf) {
        return leaf.second.rewritten ||
               (!known.leaves.contains(leaf.first) && !(leaf.second.createdEmpty && later.publishedAsOne()));
    };
    return std::ranges::any_of(known.leaves, left) || std::ranges::any_of(later.leaves, came) ||
           !labelRenames(known, later).empty() || anyKept(known, later, [&](std::size_t old, std::size_t now) {
               const Attribute& before = known.attributes[old];
               const Attribute& after = later.attributes[now];
               return alteredType(nativeOf(known, old), nativeOf(later, now), true) != nullptr ||
                      (sameType(before, after) && before.kind != after.kind);
           });
}

RowEffect effectOnRows(const CatalogTable& known, const CatalogTable& later) {
    // The files do not tell of a narrower type: `known` may have the new ones already, from withColumnsOf().
    if (keyChanged(known, later) ||
        anyKept(known, later, [&](std::size_t old, std::size_t now) { return narrows(known, old, later, now); })) {
        return RowEffect::Replaced;
    }
    if (!rewritten(known, later)) {
        return RowEffect::Kept;
    }
    return known.object.key.empty() ? RowEffect::Replaced : RowEffect::Recomputed;
}

std::vector<LabelRename> labelRenames(const CatalogTable& known, const CatalogTable& later) {
    std::map<Oid, LabelRename> renames;
    anyKept(known, later, [&](std::size_t old, std::size_t now) {
        for (const auto& [oid, label] : later.attributes[now].labels) {
            const auto before = known.attributes[old].labels.find(oid);
            for (const Prerequisite& need : nativeOf(later, now).needs) {
                if (before != known.attributes[old].labels.end() && before->second != label &&
                    std::ranges::count(need.labels, label) > 0) {
                    renames[oid] = {need.name, before->second, label};
                }
            }
        }
        return false;
    });
    return mapEach(renames, [](const auto& entry) { return entry.second; });
}

CatalogTable loosened(const CatalogTable& known, const CatalogTable& later) {
    CatalogTable table = known;
    std::erase_if(table.indexes, [&](const auto& index) { return !hasIndex(later, index.first, index.second); });
    table.leaves.insert(later.leaves.begin(), later.leaves.end());
    table.object.native->partitions = later.object.native->partitions;
    if (table.object.native->keyTiming.empty() && !table.object.key.empty()) {
        table.object.native->keyTiming = later.object.native->keyTiming;
    }
    anyKept(known, later, [&](std::size_t old, std::size_t now) {
        table.attributes[old].labels.insert(later.attributes[now].labels.begin(), later.attributes[now].labels.end());
        Column& column = table.object.columns[old];
        column.notNull = column.notNull && later.object.columns[now].notNull;
        for (Prerequisite& need : column.native->needs) {
            for (const Prerequisite& other : nativeOf(later, now).needs) {
                need = other.name == need.name && !other.labels.empty() ? other : need;
            }
        }
        return false;
    });
    return table;
}

std::optional<CatalogTable> withColumnsOf(const RelationMessage& relation, const CatalogTable& known,
                                          const CatalogTable& later) {
    Fields fields = relation.fields;
    const auto generated = concatenated(known.object.native->generated, later.object.native->generated);
    std::erase_if(fields, [&](const auto& field) {
        return named(generated, field.name) != nullptr && !known.columnNamed(field.name) &&
               !later.columnNamed(field.name);
    });
    const std::optional<std::vector<int>> numbers = numbersOf(fields, known, later);
    if (!numbers) {
        return std::nullopt;
    }
    std::vector<std::size_t> order(fields.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) { return (*numbers)[a] < (*numbers)[b]; });

    CatalogTable table = known;
    table.attributes.clear();
    table.object.columns.clear();
    for (const std::size_t i : order) {
        const std::optional<std::size_t> old = known.columnNumbered((*numbers)[i]);
        const std::optional<std::size_t> now = later.columnNumbered((*numbers)[i]);
        const bool asBefore = old && sameType(known.attributes[*old], fields[i]);
        if (!asBefore &&
            (!now || !sameType(later.attributes[*now], fields[i]) || (!old && (*numbers)[i] <= known.lastAttribute))) {
            return std::nullopt;
        }
        table.attributes.push_back(asBefore ? known.attributes[*old] : later.attributes[*now]);
        Column& column =
            table.object.columns.emplace_back(asBefore ? known.object.columns[*old] : later.object.columns[*now]);
        column.name = fields[i].name;
        column.notNull = column.notNull && old && known.object.columns[*old].notNull;
        table.lastAttribute = std::max(table.lastAttribute, (*numbers)[i]);
    }
    const auto key = mapEach(keyNumbers(known), [&](int number) { return table.columnNumbered(number); });
    if (contains(key, std::nullopt)) {
        return std::nullopt;
    }
    table.object.key = mapEach(key, [&](const auto& column) { return table.object.columns[column.value()].name; });
    std::erase_if(table.object.native->generated, [&](const GeneratedColumn& column) {
        return named(later.object.native->generated, column.name) == nullptr;
    });

    CatalogTable moved = table;
    moved.leaves = later.leaves;
    // With the new files, the follower sees a rewrite. Where there is none yet, it must still see one that comes.
    const RowEffect rows = effectOnRows(known, moved);
    return rows == RowEffect::Replaced ? std::nullopt
                                       : std::optional(rows == RowEffect::Kept ? std::move(table) : std::move(moved));
}

std::optional<Notice> unfollowed(const CatalogTable& known, const CatalogTable& later) {
    std::optional<Notice> notice;
    anyKept(known, later, [&](std::size_t old, std::size_t now) {
        const NativeColumn& before = nativeOf(known, old);
        const NativeColumn& after = nativeOf(later, now);
        const std::string& column = later.object.columns[now].name;
        if (narrows(known, old, later, now)) {
            notice = notices::columnRetyped(later.name(), column, before.type, after.type);
        } else if (const Prerequisite* type = alteredType(before, after, false);
                   type != nullptr && type->labels.empty()) {
            notice = notices::typeAltered(later.name(), column, type->name);
        }
        return notice.has_value();
    });
    if (!notice && keyChanged(known, later)) {
        notice = notices::keyAltered(later.name(), fmt::format("({})", fmt::join(known.object.key, ", ")),
                                     fmt::format("({})", fmt::join(later.object.key, ", ")));
    }
    return notice;
}

} // namespace redoweave::postgres
