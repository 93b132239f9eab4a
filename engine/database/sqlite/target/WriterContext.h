#pragma once

#include "engine/database/sqlite/target/WorkingSchema.h"

#include <algorithm>
#include <set>

namespace redoweave::sqlite {

/// What all the writers on one connection to a target share.
struct WriterContext {
    explicit WriterContext(sql::Database& connection) : database(connection) {}

    void remark(Notice notice) {
        if (std::count(remarks.begin(), remarks.end(), notice) == 0) {
            remarks.push_back(std::move(notice));
        }
    }

    sql::Database& database;
    WorkingSchema working{database};
    std::vector<Notice> remarks; ///< Of the open transaction. They become events when it commits.
    bool cyclic = false;         ///< This node's changes reach the origin that is being applied.
    /// A table that holds both its old rows and its new until the origin's transaction ends.
    struct Rebuild {
        std::string table;
        std::string createTable; ///< What it is then to become.
        std::uint32_t sqliteVersion = 0;
    };
    std::vector<Rebuild> rebuilds;
    /// The origins of which no table has come to need renumbering since that was last looked into.
    std::set<std::string> rowidsReviewed;
};

} // namespace redoweave::sqlite
