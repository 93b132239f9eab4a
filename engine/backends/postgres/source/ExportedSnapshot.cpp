#include "engine/backends/postgres/source/ExportedSnapshot.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/RowReading.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {

ExportedSnapshot::ExportedSnapshot(const SlotResources& resources, Slot slot, const Interrupt& interrupt,
                                   const Interrupt& whileWaiting)
    : m_connection(resources.address, interrupt) {
    Connection replication(resources.address, whileWaiting, Connection::Mode::Replication);
    replication.requireSameServer(m_connection);
    replication.script("SET lock_timeout = 0");
    const std::string name =
        slot == Slot::Kept ? resources.name : fmt::format("{}_{:x} TEMPORARY", resources.name, randomId() >> 32U);
    const ResultRow made =
        replication.script("CREATE_REPLICATION_SLOT " + name + " LOGICAL pgoutput EXPORT_SNAPSHOT").first();
    m_position = made.lsn(1);
    // With row security off, a policy that would hide rows is an error.
    m_connection.script("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT " +
                        literal(made.view(2)) + "; SET LOCAL row_security = off");
}

/// Throws if the table has changed since the snapshot: rewritten, it would seem empty; altered, it would have new
/// columns.
double ExportedSnapshot::hold(const CatalogTable& table) {
    m_connection.run("LOCK TABLE " + table.rows() + " IN ACCESS SHARE MODE");
    bool unmoved = m_connection.cached("SELECT $1::regclass::oid", {table.sqlName()}).first().oid(0) == table.oid;
    double size = 1;
    for (const auto& [oid, leaf] : table.leaves) {
        const ResultRow now = m_connection
                                  .cached("SELECT pg_relation_filenode($1), pg_table_size($1), "
                                          "coalesce(pg_partition_root($1), $1)::oid",
                                          {std::to_string(oid)})
                                  .first();
        unmoved = unmoved && now.oid(0) == leaf.file && now.oid(2) == table.oid;
        size += static_cast<double>(now.integer(1));
    }
    const QueryResult renamed = m_connection.cached(R"(
        SELECT FROM pg_attribute WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped
            AND (pg_identify_object_as_address('pg_class'::regclass, attrelid, attnum)).object_names[3]
                IS DISTINCT FROM attname::text)",
                                                    {std::to_string(table.oid)});
    if (!unmoved || !renamed.empty()) {
        throw Error(notices::schemaMoving(m_connection.identity()));
    }
    return size;
}

void ExportedSnapshot::copy(const std::vector<const CatalogTable*>& tables, ChangeSink& sink,
                            const Source::CopyObserver& observer, const KeyRanges& ranges) {
    std::vector<double> sizes;
    double total = 0;
    try {
        for (const CatalogTable* table : tables) {
            total += sizes.emplace_back(hold(*table));
        }
    } catch (const Error& error) {
        const bool gone = stateOf(error) == "42P01" || stateOf(error) == "3F000";
        throw gone ? Error(notices::schemaMoving(m_connection.identity())) : error;
    }
    double done = 0;
    for (std::size_t i = 0; i < tables.size(); done += sizes[i++]) {
        constexpr double rowOverhead = 24;
        double read = 0;
        observer(tables[i]->name(), done / total);
        sink.add(SchemaChange{std::nullopt, definitionOf(*tables[i])});
        readRows(
            m_connection, *tables[i], sink,
            [&](std::size_t length) {
                read = std::min(sizes[i], read + static_cast<double>(length) + rowOverhead);
                observer(tables[i]->name(), (done + read) / total);
                return true;
            },
            entryOrDefault(ranges, tables[i]->name()));
    }
    for (const CatalogTable* table : tables) {
        for (const auto& [oid, index] : table->indexes) {
            sink.add(SchemaChange{std::nullopt, definitionOf(*table, index)});
        }
    }
}

} // namespace redoweave::postgres
