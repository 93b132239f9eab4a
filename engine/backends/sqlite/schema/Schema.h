#pragma once

#include "engine/backends/sqlite/pages/DatabaseImage.h"
#include "engine/backends/sqlite/schema/TableLayout.h"

#include <array>
#include <map>

namespace redoweave::sqlite {

/// A table's layout, and the root page of its b-tree in one image.
struct StoredTable {
    std::shared_ptr<const TableLayout> layout;
    PageNumber root = 0;
};

/// Our own tables that capture follows, and the one in which an application tags a transaction.
enum OwnTable : std::uint8_t { MarkTable, ProgressTable, ErrorTable, TagTable, OwnTableCount };

/// The replicated objects of a database at one commit: all but SQLite's own and ours, of which it has only root pages.
struct Schema {
    std::map<std::string, StoredTable> tables;
    std::vector<std::string> tableOrder; ///< The tables' names, in the order of their creation.
    std::vector<SchemaObject> others;    ///< In an order in which they can be created.
    PageNumber sequenceRoot = 0;         ///< Of sqlite_sequence, or 0.
    std::array<PageNumber, OwnTableCount> ownRoots{};
    PageNumber journalRoot = 0;
    /// The newest SQLite seen to write the database. An older tool or an apply leaves its own version in the header.
    std::uint32_t sqliteVersion = 0;
};

/// Reads sqlite_schema out of an image. Layouts that `previous` already has are shared.
Schema readSchema(const DatabaseImage& image, const Schema& previous);

/// Tells a schema's indexes and triggers their table's columns, and its views and triggers what they name.
void relate(Schema& schema);

/// The AUTOINCREMENT counters, by table.
std::map<std::string, std::int64_t> readSequences(const DatabaseImage& image, const Schema& schema);

} // namespace redoweave::sqlite
