#include "engine/backends/sqlite/source/Miner.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/source/OriginSplitter.h"
#include "engine/backends/sqlite/source/RowDiff.h"
#include "engine/base/Sqlite.h"
#include "engine/model/Renaming.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace redoweave::sqlite {
namespace {

constexpr TreeId schemaTree = 1;
constexpr TreeId firstOwnTree = 2;
constexpr TreeId sequenceTree = firstOwnTree + OwnTableCount;

class NullSink final : public ChangeSink {
public:
    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& /*change*/) override {}
    void add(const SchemaChange& /*change*/) override {}
    void add(const CounterChange& /*change*/) override {}
    void end() override {}
};

/// Fields that read an old record as the row that the altered table would show.
std::vector<RecordField> carriedOver(const TableLayout& before, const TableLayout& after, const Lineage& lineage) {
    std::vector<RecordField> fields;
    for (std::size_t i = 0; i < after.object.columns.size(); ++i) {
        if (after.object.columns[i].generated) {
            continue;
        }
        if (const std::optional<std::size_t>& source = lineage.columnSources[i]) {
            const std::vector<std::string>& names = before.shape.columns();
            const auto found = std::ranges::find(names, before.object.columns[*source].name);
            fields.push_back(before.fields.at(static_cast<std::size_t>(found - names.begin())));
        } else {
            fields.push_back(after.fields[fields.size()]);
            fields.back().position = SIZE_MAX;
            fields.back().isRowid = false;
        }
    }
    return fields;
}

/// The shape under which a rebuilt table's rows are matched: with its old key, since a new one need not have been
/// unique among the old rows.
TableShape withOldKey(const TableLayout& before, const TableLayout& after, const Lineage& lineage) {
    std::vector<std::string> names = before.object.key;
    followAlteration({before.object, after.object, lineage.columnSources}, names);
    const TableShape& shape = after.shape;
    const auto columns = mapEach(names, [&](const std::string& name) { return sql::indexIn(shape.columns(), name); });
    std::vector<std::size_t> key;
    if (!contains(columns, std::nullopt)) {
        appendAllOnce(key, mapEach(columns, [](const auto& column) { return column.value(); }));
    }
    return {shape.name(), shape.columns(), std::move(key), shape.uniques(), shape.hasRowids(), shape.traits()};
}

bool retypesKey(const SchemaObject& before, const SchemaObject& after, const Lineage& lineage) {
    for (std::size_t i = 0; i < after.columns.size(); ++i) {
        const Column* old = lineage.columnSources[i] ? &before.columns[*lineage.columnSources[i]] : nullptr;
        if (old != nullptr && old->type != after.columns[i].type && sql::isAmong(old->name, before.key)) {
            return true;
        }
    }
    return false;
}

SampledSchema sampled(const Schema& schema, const DatabaseImage& image) {
    return {schema,
            [&image](const StoredTable& table, bool asStored) {
                constexpr std::uint64_t rowsSampled = 256;
                std::vector<StoredRow> rows;
                std::vector<RecordField> fields = table.layout->fields;
                for (std::size_t i = 0; asStored && i < fields.size(); ++i) {
                    fields[i].fallback = StoredRow(Row(1));
                }
                RowReader reader(image, fields);
                Row row;
                forFirstRows(image, table.root, rowsSampled, [&](const TreeCell& cell) {
                    reader.read(cell, row);
                    for (Value& value : row) { // The beginning of a long value tells enough.
                        value.bytes = value.bytes.substr(0, 128);
                    }
                    rows.emplace_back(row);
                });
                return rows;
            },
            [&image](const StoredTable& table) {
                std::uint64_t count = 0;
                forEachRow(image, table.root, [&](const TreeCell& /*cell*/) { ++count; });
                return count;
            }};
}

bool keepsAllColumns(const TableLayout& before, const Lineage& lineage) {
    const auto kept =
        std::ranges::count_if(lineage.columnSources, [](const auto& source) { return source.has_value(); });
    return kept == std::ssize(before.object.columns);
}

} // namespace

Miner::Miner(Shadow& shadow, std::string source, std::function<void()> checkInterrupt, AppliedChanges appliedChanges)
    : m_shadow(shadow), m_source(std::move(source)), m_appliedChanges(std::move(appliedChanges)),
      m_map(std::move(checkInterrupt)), m_lastTree(sequenceTree) {}

DatabaseImage Miner::imageOf(const WalCommit& commit) {
    const auto read = [this, &commit](PageNumber number) {
        const auto written = commit.pages.find(number);
        if (written == commit.pages.end() && commit.pageSize != m_shadow.pageSize()) {
            throw Error(notices::pageDamaged(m_source, number));
        }
        return written != commit.pages.end() ? written->second.load(commit.pageSize) : m_shadow.page(number);
    };
    return {read, commit.pageSize, commit.pageCount,
            [this](PageNumber number) { return notices::pageDamaged(m_source, number); }};
}

TreeId Miner::addTree(const std::string& table) {
    m_tables[++m_lastTree] = table;
    return m_lastTree;
}

void Miner::load(const WalCommit* first) {
    const DatabaseImage image = first != nullptr ? imageOf(*first) : m_shadow.image();
    m_map.beginCommit(image.pageCount());
    m_map.follow({schemaTree, 0, 1}, {}, image);
    m_schema = readSchema(image, {});
    m_map.follow({sequenceTree, 0, m_schema.sequenceRoot}, {}, image);
    for (std::uint8_t i = 0; i < OwnTableCount; ++i) {
        m_map.follow({firstOwnTree + i, 0, m_schema.ownRoots.at(i)}, {}, image);
        m_own.read(static_cast<OwnTable>(i), image, m_schema.ownRoots.at(i));
    }
    for (const auto& [name, table] : m_schema.tables) {
        m_map.follow({addTree(name), 0, table.root}, {}, image);
    }
    if (first != nullptr) {
        advanceShadow(*first);
    }
}

std::set<std::string> Miner::tablesWrittenBy(const WalCommit& commit) const {
    std::set<std::string> tables;
    for (const auto& [number, image] : commit.pages) {
        if (const TreeId tree = m_map.treeOf(number); tree > schemaTree && tree != sequenceTree) {
            tables.insert(tree > sequenceTree ? m_tables.at(tree) : "");
        }
    }
    return tables;
}

bool Miner::keepsRowsOf(const std::string& table, const WalCommit& commit, const Schema& after) {
    return haveSameRows(sampled(m_schema, m_shadow.image()), sampled(after, imageOf(commit)), table);
}

void Miner::touch(const WalCommit& commit, Images& images) {
    m_map.beginCommit(commit.pageCount);
    for (const auto& [number, image] : commit.pages) {
        // Page 1 is written whenever the file grows, which says nothing about the schema that shares it.
        if (number == 1 && images.trustBytes &&
            std::memcmp(images.before.page(1).get() + fileHeaderSize, images.after.page(1).get() + fileHeaderSize,
                        commit.pageSize - fileHeaderSize) == 0) {
            continue;
        }
        if (const TreeId tree = m_map.touch(number); tree != 0) {
            images.touched.insert(tree);
        }
    }
}

Miner::Outcome Miner::mine(const WalCommit& commit, ChangeSink& sink, bool net) {
    using Fate = AppliedChanges::Fate;
    Images images{m_shadow.image(), imageOf(commit)};
    images.trustBytes = images.after.readsLike(images.before);
    touch(commit, images);
    if (images.touched.contains(schemaTree) || !images.trustBytes ||
        images.after.sqliteVersion() > m_schema.sqliteVersion) {
        m_map.follow({schemaTree, 1, 1, images.trustBytes}, images.before, images.after);
        m_changed = readSchema(images.after, m_schema);
    }

    if (m_writesOfLastTree && !m_changed && images.touched.contains(m_lastTree)) {
        ++*m_writesOfLastTree;
    }

    const std::uint64_t markBefore = m_own.mark();
    const std::string tag = followOwnTables(images);
    TransactionHeader header{
        .time = commit.time, .tag = net ? "" : tag, .applied = m_own.appliedScns(m_appliedChanges.watched)};
    const bool applied = m_appliedChanges.fate != Fate::NoApply && m_own.mark() != markBefore;
    const bool captured = m_appliedChanges.fate == Fate::Captured;
    std::optional<JournalReader> journal;
    if (applied && net) {
        journal.emplace(images.after, latestSchema(), markBefore, m_own.mark());
    }

    Outcome outcome;
    if (journal && journal->complete()) {
        images.appliedChanges = mapEach(journal->redefinitions(), &JournalReader::Redefinition::change);
        OriginSplitter splitter(*journal, images.after, latestSchema(), captured, m_shadow.path().parent_path(), sink);
        outcome.droppedRows = mineChanges(images, header, splitter);
    } else if (const ApplyStamp& stamp = m_own.stamp();
               applied && !net && stamp.journalled && stamp.previousMark == markBefore) {
        header = {0, commit.time, stamp.provenance.tag, stamp.provenance.path, stamp.provenance.copied, header.applied};
        images.rowsWanted = captured;
        NullSink nullSink;
        mineChanges(images, header, captured ? sink : nullSink);
    } else {
        outcome = {mineChanges(images, header, sink), applied};
    }
    if (m_changed) {
        m_schema = *std::exchange(m_changed, std::nullopt);
    }
    advanceShadow(commit);
    return outcome;
}

/// Returns the commit's tag.
std::string Miner::followOwnTables(const Images& images) {
    std::string tag;
    for (std::uint8_t i = 0; i < OwnTableCount; ++i) {
        const PageMap::Walk walk{firstOwnTree + i, m_schema.ownRoots.at(i), latestSchema().ownRoots.at(i),
                                 images.trustBytes};
        if (images.touched.contains(walk.tree) || walk.oldRoot != walk.newRoot || !images.trustBytes) {
            const TreeChange change = m_map.follow(walk, images.before, images.after);
            m_own.read(static_cast<OwnTable>(i), images.after, walk.newRoot);
            tag = i == TagTable ? tagIn(change, images.before, images.after) : tag;
        }
    }
    return tag;
}

std::uint64_t Miner::mineChanges(const Images& images, const TransactionHeader& header, ChangeSink& sink) {
    std::uint64_t droppedRows = 0;
    sink.begin(header);
    if (m_changed) {
        droppedRows = mineSchemaChange(images, *m_changed, sink);
    } else {
        for (auto tree = images.touched.upper_bound(sequenceTree); tree != images.touched.end(); ++tree) {
            const StoredTable& table = m_schema.tables.at(m_tables.at(*tree));
            mineTable(images, *tree, &table, table, nullptr, sink);
        }
        if (images.touched.contains(sequenceTree)) {
            mineSequences(images, m_schema, nullptr, sink);
        }
    }
    mineHeader(images.before, images.after, sink);
    sink.end();
    return droppedRows;
}

std::uint64_t Miner::mineSchemaChange(const Images& images, const Schema& after, ChangeSink& sink) {
    SampledSchema before = sampled(m_schema, images.before);
    before.laterChanges = images.appliedChanges;
    before.freshTable = m_writesOfLastTree.value_or(2) <= 1 ? entryOrDefault(m_tables, m_lastTree) : "";
    const SchemaDiff diff = diffSchemas(before, sampled(after, images.after));
    const std::map<std::string, Lineage>& lineages = diff.matches.lineages;
    for (const SchemaChange& change : diff.beforeRows) {
        sink.add(change);
    }

    std::map<std::string, TreeId> oldTrees;
    for (const auto& [tree, name] : std::exchange(m_tables, {})) {
        oldTrees[name] = tree;
    }
    for (const std::string& name : after.tableOrder) {
        const StoredTable& table = after.tables.at(name);
        const auto lineage = lineages.find(name);
        if (lineage == lineages.end()) {
            mineTable(images, addTree(name), nullptr, table, nullptr, sink);
            m_writesOfLastTree = 0;
            continue;
        }
        const StoredTable& old = m_schema.tables.at(lineage->second.before);
        const TreeId tree = oldTrees.extract(lineage->second.before).mapped();
        m_tables[tree] = name;
        if (images.touched.contains(tree) || old.root != table.root || old.layout != table.layout ||
            !images.trustBytes) {
            mineTable(images, tree, &old, table, &lineage->second, sink);
        }
    }
    std::uint64_t droppedRows = 0;
    for (const auto& [name, tree] : oldTrees) {
        for (const RowSpan& span :
             m_map.follow({tree, m_schema.tables.at(name).root, 0}, images.before, images.after).before) {
            droppedRows += diff.matches.superseded.contains(name) ? 0 : span.end;
        }
    }

    for (const SchemaChange& change : diff.afterRows) {
        sink.add(change);
    }
    mineSequences(images, after, &diff, sink);
    return droppedRows;
}

void Miner::mineTable(const Images& images, TreeId tree, const StoredTable* before, const StoredTable& after,
                      const Lineage* lineage, ChangeSink& sink) {
    const TableLayout& layout = *after.layout;
    const bool altered = lineage != nullptr && before->layout != after.layout;
    const bool trustBytes =
        images.trustBytes && (!altered || (!lineage->rebuilt && keepsAllColumns(*before->layout, *lineage)));
    TreeChange change =
        m_map.follow({tree, before != nullptr ? before->root : 0, after.root, trustBytes}, images.before, images.after);
    if (!images.rowsWanted) {
        return;
    }
    if (!altered) {
        RowDiff({layout.shape, layout.fields, layout.fields, layout.withoutRowid, layout.keyIsRowid, trustBytes,
                 layout.rowidsReferenced},
                images.before, images.after, m_map, sink)
            .run(std::move(change));
        return;
    }
    const TableLayout& old = *before->layout;
    const std::vector<RecordField> oldFields = carriedOver(old, layout, *lineage);
    const TableShape shape = withOldKey(old, layout, *lineage);
    const bool keyIsRowid = old.keyIsRowid && layout.keyIsRowid && shape.key() == layout.shape.key();
    RowDiff({shape, oldFields, layout.fields, layout.withoutRowid, keyIsRowid, trustBytes, layout.rowidsReferenced,
             old.withoutRowid, retypesKey(old.object, layout.object, *lineage)},
            images.before, images.after, m_map, sink)
        .run(std::move(change));
}

void Miner::mineSequences(const Images& images, const Schema& after, const SchemaDiff* diff, ChangeSink& sink) {
    m_map.follow({sequenceTree, m_schema.sequenceRoot, after.sequenceRoot, images.trustBytes}, images.before,
                 images.after);
    std::map<std::string, std::int64_t> old = readSequences(images.before, m_schema);
    std::map<std::string, std::int64_t> now = readSequences(images.after, after);
    for (const std::string& table : after.tableOrder) {
        const bool carried = diff == nullptr || diff->matches.lineages.contains(table);
        const std::int64_t before =
            carried ? old[diff != nullptr ? diff->matches.lineages.at(table).before : table] : 0;
        if (now[table] != before) {
            sink.add(CounterChange{CounterType::Sequence, table, before, now[table]});
        }
    }
}

/// Pages of indexes and free pages are never mined. They are stored only where each scan would find them different.
void Miner::advanceShadow(const WalCommit& commit) {
    m_shadow.resize(commit.pageSize, commit.pageCount);
    for (const auto& [number, image] : commit.pages) {
        if (commit.scanned || m_map.owned(number)) {
            m_shadow.put(number, image);
        }
    }
}

void mineHeader(const DatabaseImage& before, const DatabaseImage& after, ChangeSink& sink) {
    if (before.userVersion() != after.userVersion()) {
        sink.add(CounterChange{CounterType::UserVersion, {}, before.userVersion(), after.userVersion()});
    }
    if (before.applicationId() != after.applicationId()) {
        sink.add(CounterChange{CounterType::ApplicationId, {}, before.applicationId(), after.applicationId()});
    }
}

} // namespace redoweave::sqlite
