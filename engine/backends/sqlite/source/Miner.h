#pragma once

#include "engine/backends/sqlite/pages/PageMap.h"
#include "engine/backends/sqlite/pages/Shadow.h"
#include "engine/backends/sqlite/schema/SchemaDiff.h"
#include "engine/backends/sqlite/source/OwnTables.h"
#include "engine/spi/Source.h"

#include <set>

namespace redoweave::sqlite {

/// Turns the pages that a commit wrote into LCRs, by comparing them with the shadow, and then puts them in the shadow.
/// Call load() once, then mine() for each commit in order. Used by the capture's thread. The shadow must outlive it.
/// After it has thrown, neither the miner nor the shadow's pending pages can be used.
class Miner {
public:
    /// `source` names the database in errors.
    Miner(Shadow& shadow, std::string source, std::function<void()> checkInterrupt, AppliedChanges appliedChanges = {});

    /// Builds the page map and schema from the shadow, with `first` laid over it if there is one. Reports no changes.
    void load(const WalCommit* first);
    struct Outcome {
        std::uint64_t droppedRows = 0; ///< In the tables that the commit dropped.
        bool mixed = false;            ///< As in Source::Mined.
    };
    /// Mines one transaction or, with `net`, the sum of all that a gap held.
    Outcome mine(const WalCommit& commit, ChangeSink& sink, bool net = false);

    [[nodiscard]] const Schema& schema() const { return m_schema; }
    /// As schema(), but while mine() hands over a commit, the schema that this commit leaves.
    [[nodiscard]] const Schema& latestSchema() const { return m_changed ? *m_changed : m_schema; }
    /// The shadow with a commit laid over it. The commit must outlive the image.
    DatabaseImage imageOf(const WalCommit& commit);
    /// The tables whose pages a commit writes. The empty name stands for one of ours, or the application's for tags.
    [[nodiscard]] std::set<std::string> tablesWrittenBy(const WalCommit& commit) const;
    /// Whether a table begins with the same rows after the commit, which leaves the schema `after`, as it does now.
    bool keepsRowsOf(const std::string& table, const WalCommit& commit, const Schema& after);
    [[nodiscard]] const OwnTables& own() const { return m_own; }
    [[nodiscard]] const PageMap& map() const { return m_map; }

private:
    struct Images {
        DatabaseImage before;
        DatabaseImage after;
        bool trustBytes = true;
        bool rowsWanted = true;
        std::set<TreeId> touched;                 ///< The trees whose pages the commit wrote.
        std::vector<SchemaChange> appliedChanges; ///< The schema changes that applies made between the two, in a gap.
    };

    void touch(const WalCommit& commit, Images& images);
    std::string followOwnTables(const Images& images);
    std::uint64_t mineChanges(const Images& images, const TransactionHeader& header, ChangeSink& sink);
    std::uint64_t mineSchemaChange(const Images& images, const Schema& after, ChangeSink& sink);
    void mineTable(const Images& images, TreeId tree, const StoredTable* before, const StoredTable& after,
                   const Lineage* lineage, ChangeSink& sink);
    void mineSequences(const Images& images, const Schema& after, const SchemaDiff* diff, ChangeSink& sink);
    TreeId addTree(const std::string& table);
    void advanceShadow(const WalCommit& commit);

    Shadow& m_shadow;
    std::string m_source;
    AppliedChanges m_appliedChanges;
    PageMap m_map;
    Schema m_schema;
    std::optional<Schema> m_changed;
    OwnTables m_own;
    std::map<TreeId, std::string> m_tables;
    TreeId m_lastTree;
    /// How many commits have written the last tree since its creation. Unknown where that has not been mined.
    std::optional<std::uint64_t> m_writesOfLastTree;
};

/// Reports changes of the file header's user_version and application_id.
void mineHeader(const DatabaseImage& before, const DatabaseImage& after, ChangeSink& sink);

} // namespace redoweave::sqlite
