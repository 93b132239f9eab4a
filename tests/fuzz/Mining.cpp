#include "tests/fuzz/Mining.h"

#include "engine/backends/sqlite/source/Copier.h"
#include "engine/backends/sqlite/source/Miner.h"
#include "engine/model/ChunkWriter.h"

namespace redoweave::test {

const std::filesystem::path& fuzzingFolder() {
    struct Folder {
        std::filesystem::path path =
            std::filesystem::temp_directory_path() / ("redoweave-fuzz-" + std::to_string(randomId()));
        Folder() { createPrivateFolder(path); }
        ~Folder() { std::filesystem::remove_all(path); }
    };
    static const Folder folder;
    return folder.path;
}

std::size_t mineAll(const std::vector<sqlite::WalCommit>& commits) {
    if (commits.empty()) {
        return 0;
    }
    std::size_t count = 0;
    ChunkWriter writer({}, [&](const ChunkPtr& chunk) { count += chunk->header().messages; });
    sqlite::Shadow shadow(fuzzingFolder() / "state", std::nullopt);
    sqlite::Miner miner(shadow, "input", [] {});
    miner.load(&commits.front());
    for (auto commit = commits.begin() + 1; commit != commits.end(); ++commit) {
        miner.mine(*commit, writer);
    }
    writer.beginCopy({}, {});
    sqlite::copyTables(shadow.image(), miner.schema(), miner.map().ownedCount(), {}, writer,
                       [](const std::string&, double) {});
    writer.end();
    return count;
}

std::vector<Story> stories() {
    const std::string small = "PRAGMA page_size = 512;";
    const std::string rows = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12) "
                             "INSERT INTO t SELECT i, printf('%.*c', iif(i % 6, 60, 1100), 'x'), i / 2.0 FROM n;";
    const std::string writes = "UPDATE t SET b = replace(b, 'x', 'y') WHERE a % 4 = 0; DELETE FROM t WHERE a < 4;";
    return {
        {small, "CREATE TABLE t(a INTEGER PRIMARY KEY AUTOINCREMENT, b, c REAL);" + rows,
         writes + "INSERT INTO t(b) VALUES (x'00ff')"},
        {small, "CREATE TABLE t(a, b, c, PRIMARY KEY(c, a)) WITHOUT ROWID;" + rows, writes},
        {small + "PRAGMA encoding = 'UTF-16be';", "CREATE TABLE t(a, b, c);" + rows,
         "UPDATE t SET c = CAST(x'd8000041d83dde00' AS TEXT) WHERE a = 2;" + writes},
        {small, "CREATE TABLE t(a TEXT NOT NULL, b, c, g AS (a)); CREATE UNIQUE INDEX i ON t(a);" + rows,
         "ALTER TABLE t ADD d INT DEFAULT '7'; ALTER TABLE t RENAME b TO e; ALTER TABLE t RENAME TO u"},
        {small + "PRAGMA auto_vacuum = FULL;",
         "CREATE TABLE s(x); CREATE TABLE t(a PRIMARY KEY, b, c); CREATE VIEW v AS SELECT 1;" + rows,
         "DROP TABLE s; ALTER TABLE t DROP c; CREATE TRIGGER r AFTER DELETE ON t BEGIN SELECT 1; END"},
    };
}

} // namespace redoweave::test
