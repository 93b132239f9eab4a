#pragma once

#include "engine/backends/sqlite/target/WorkingSchema.h"
#include "engine/base/Lists.h"

#include <set>

namespace redoweave::sqlite {

/// The state that all writers on one connection to a target share. SqliteTarget owns it. Used by the apply's thread.
struct WriterContext {
    explicit WriterContext(sql::Database& connection) : database(connection) {}

    void remark(Notice notice) { appendOnce(remarks, std::move(notice)); }

    sql::Database& database;
    WorkingSchema working{database};
    std::vector<Notice> remarks; ///< The open transaction's notices. They become events when it commits.
    bool cyclic = false;         ///< This node's changes reach the origin that is being applied.
    /// A table that holds both its old rows and its new until the origin's transaction ends.
    struct Rebuild {
        std::string table;
        std::string createTable; ///< The definition that the table gets then.
        std::uint32_t sqliteVersion = 0;
    };
    std::vector<Rebuild> rebuilds;
    /// The origins for which tablesToRenumber() need not look again, since no table's rowid state has changed.
    std::set<std::string> rowidsReviewed;
};

} // namespace redoweave::sqlite
