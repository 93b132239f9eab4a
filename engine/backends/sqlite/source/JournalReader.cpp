#include "engine/backends/sqlite/source/JournalReader.h"

#include "engine/backends/sqlite/pages/RecordReader.h"
#include "engine/base/Error.h"
#include "engine/base/Sqlite.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/Renaming.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

bool isTable(const std::optional<SchemaObject>& object, const std::string& name) {
    return object && object->type == ObjectType::Table && sql::sameName(object->name, name);
}

} // namespace

JournalReader::JournalReader(const DatabaseImage& image, const Schema& schema, std::uint64_t from, std::uint64_t to)
    : m_image(image), m_schema(schema), m_from(from) {
    std::uint64_t reached = from;
    forEachEntry([&](std::uint64_t mark, std::uint64_t previous, std::string_view record) {
        m_complete = m_complete && (mark == reached || previous == std::exchange(reached, mark));
        try {
            const std::optional<Chunk> chunk =
                record.empty() ? std::nullopt : std::optional<Chunk>(std::in_place, std::string(record), "");
            std::optional<ChunkReader> reader = chunk ? std::optional<ChunkReader>(*chunk) : std::nullopt;
            const TransactionHeader* provenance = reader ? reader->nextTransaction() : nullptr;
            while (const Lcr* lcr = provenance != nullptr ? reader->next() : nullptr) {
                if (const auto* change = std::get_if<SchemaChange>(lcr)) {
                    m_redefinitions.push_back({*change, *provenance});
                }
            }
        } catch (const Error&) {
            m_complete = false;
        }
    });
    // Tables are compared by name, so one that took the name of a table that was renamed cannot be followed.
    const auto rotates = [&](const Redefinition& each) {
        const SchemaChange& change = each.change;
        return change.before && change.after && change.before->name != change.after->name &&
               schema.tables.contains(change.before->name) && schema.tables.contains(change.after->name);
    };
    m_complete = m_complete && reached == to && std::ranges::none_of(m_redefinitions, rotates);
    // Follows each table that an apply created through the later changes.
    for (auto first = m_redefinitions.begin(); first != m_redefinitions.end(); ++first) {
        const std::optional<SchemaObject>* table = &first->change.after;
        for (auto later = std::next(first); later != m_redefinitions.end() && table->has_value(); ++later) {
            table = isTable(later->change.before, (*table)->name) ? &later->change.after : table;
        }
        if (!first->change.before && table->has_value() && (*table)->type == ObjectType::Table) {
            m_creations[(*table)->name] = {&**table, &first->provenance};
        }
    }
}

void JournalReader::forEachEntry(
    const std::function<void(std::uint64_t, std::uint64_t, std::string_view)>& visit) const {
    if (m_schema.journalRoot == 0) {
        return;
    }
    RecordReader reader;
    forEachRow(m_image, m_schema.journalRoot, [&](const TreeCell& cell) {
        if (const Row& row = reader.read(m_image, cell);
            row.size() >= 3 && static_cast<std::uint64_t>(row[0].integer) > m_from) {
            visit(static_cast<std::uint64_t>(row[0].integer), static_cast<std::uint64_t>(row[1].integer), row[2].bytes);
        }
    });
}

JournalReader::Projection JournalReader::projectionOf(const TableShape& shape, std::size_t redefinitionsBefore,
                                                      const std::vector<SchemaChange>& net) const {
    std::string table = shape.name();
    std::vector<std::string> names = shape.columns();
    for (std::size_t i = redefinitionsBefore; i < m_redefinitions.size(); ++i) {
        if (const SchemaChange& change = m_redefinitions[i].change; isTable(change.before, table)) {
            if (!change.after) {
                return {};
            }
            followAlteration(change, names);
            table = change.after->name;
        }
    }
    // The application may have renamed the table or its columns since, or rebuilt it.
    std::vector<std::string> renamed = names;
    const auto isIt = [&](const auto& entry) { return sql::sameName(entry.first, table); };
    for (const SchemaChange& change : net) {
        if (change.before && change.after && (isTable(change.before, table) || isTable(change.after, table))) {
            followAlteration(change, renamed);
            table = change.after->name;
        } else if (!change.before && isTable(change.after, table) && std::ranges::none_of(m_creations, isIt)) {
            return {};
        }
    }

    const auto stored = std::ranges::find_if(m_schema.tables, isIt);
    Projection projection{stored != m_schema.tables.end() ? stored->second.layout.get() : nullptr};
    for (const std::string& column :
         projection.layout != nullptr ? projection.layout->shape.columns() : std::vector<std::string>()) {
        projection.sources.push_back(sql::indexIn(names, column) ? sql::indexIn(names, column)
                                                                 : sql::indexIn(renamed, column));
    }
    return projection;
}

void JournalReader::replay(const std::vector<SchemaChange>& net,
                           const std::function<void(const TransactionHeader&)>& begin,
                           const std::function<void(const RowChange&)>& add) const {
    std::uint64_t open = 0;
    std::size_t redefinitions = 0;
    std::map<std::pair<std::uint64_t, std::size_t>, Projection> projections;
    const auto project = [&](const RowChange& change) {
        const auto [known, added] = projections.try_emplace({change.table->id(), redefinitions});
        const Projection& projection =
            added ? known->second = projectionOf(*change.table, redefinitions, net) : known->second;
        if (projection.layout == nullptr) {
            return;
        }
        RowChange projected{change.operation, &projection.layout->shape};
        for (std::size_t i = 0; i < projection.sources.size(); ++i) {
            for (const auto& [from, to] :
                 {std::pair(&change.before, &projected.before), std::pair(&change.after, &projected.after)}) {
                if (!from->empty()) {
                    to->push_back(projection.sources[i] ? (*from)[*projection.sources[i]]
                                                        : projection.layout->fields[i].fallbackValue());
                }
            }
        }
        // An update that changes nothing records the version that won a conflict.
        if (projected.before != projected.after || change.before == change.after) {
            add(projected);
        }
    };

    forEachEntry([&](std::uint64_t mark, std::uint64_t /*previous*/, std::string_view record) {
        if (record.empty()) {
            return;
        }
        const Chunk chunk(std::string(record), "");
        ChunkReader reader(chunk);
        if (const TransactionHeader* provenance = reader.nextTransaction();
            provenance != nullptr && std::exchange(open, mark) != mark) {
            begin(*provenance);
        }
        while (const Lcr* lcr = reader.next()) {
            if (const auto* row = std::get_if<RowChange>(lcr)) {
                project(*row);
            } else if (std::holds_alternative<SchemaChange>(*lcr)) {
                ++redefinitions;
            }
        }
    });
}

} // namespace redoweave::sqlite
