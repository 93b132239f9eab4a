#include "engine/base/notices/Replication.h"
#include "engine/model/ChunkWriter.h"
#include "engine/spi/Source.h"
#include "engine/spi/Target.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Cluster.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <fmt/core.h>

#include <map>
#include <memory>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* schema = "CREATE TABLE t(id bigint PRIMARY KEY, v bigint)";

/// A new database that has the table t. A back end joins the suite with an entry in ConformanceTest::m_backends.
struct Database {
    std::string keys; ///< Of its node in the topology file.
    std::function<void(const std::string& script)> run;
    std::function<QStringList(const std::string& query)> query;
};

StreamInfo stream() {
    return {7, "origin", "origin_capture", "UTF-8"};
}

Progress progressAt(Scn scn) {
    Progress progress;
    progress.stream = stream();
    progress.position = {scn, 0};
    return progress;
}

const TableShape& shape() {
    static const TableShape table("t", {"id", "v"}, {0});
    return table;
}

Row row(std::int64_t id, std::int64_t v) {
    return {Value::ofInteger(id), Value::ofInteger(v)};
}

RowChange insertOf(std::int64_t id, std::int64_t v) {
    return {Operation::Insert, &shape(), 0, {}, row(id, v)};
}

/// Writes one change by itself, as the apply does. Returns the code of the mismatch, or an empty string.
QString writeOne(RowWriter& writer, const RowChange& change) {
    if (writer.offer(change, WriteMode::Change, false, false) != RowWriter::Offer::Single) {
        return "not single";
    }
    std::optional<Notice> mismatch = writer.write(change);
    mismatch = mismatch ? mismatch : writer.finishRow(change, WriteMode::Change, false);
    if (!mismatch && writer.takeRowsSetAside() && writer.placeRows()) {
        mismatch = notices::rowDuplicate(writer.table(), "");
    }
    writer.finish();
    return mismatch ? QString::fromStdString(mismatch->code) : QString();
}

ChunkPtr chunkOf(const RowChange& change) {
    ChunkPtr made;
    ChunkWriter writer({.stream = stream().id}, [&](ChunkPtr chunk) { made = std::move(chunk); });
    writer.begin({});
    writer.add(change);
    writer.end();
    writer.flush();
    return made;
}

/// Replays a source's changes to t, and counts those that do not fit what came before.
class Replica final : public ChangeSink {
public:
    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& change) override {
        if (!change.before.empty() && m_rows.erase(change.before[0].integer) == 0) {
            ++misfits;
        }
        if (!change.after.empty() && !m_rows.emplace(change.after[0].integer, change.after[1].integer).second) {
            ++misfits;
        }
    }
    void add(const SchemaChange& /*change*/) override {}
    void add(const CounterChange& /*change*/) override {}
    void end() override {}

    [[nodiscard]] QString rows() const {
        QStringList lines;
        for (const auto& [id, v] : m_rows) {
            lines << QString("%1,%2").arg(id).arg(v);
        }
        return lines.join(" ");
    }

    int misfits = 0;

private:
    std::map<std::int64_t, std::int64_t> m_rows;
};

} // namespace

/// What every back end must do, seen through the interfaces of engine/spi alone.
class ConformanceTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;
    std::unique_ptr<Scratch> m_scratch;
    Database m_database;
    Topology m_topology;
    std::string m_checkpoint;

    const std::map<QString, std::function<Database()>> m_backends{
        {"sqlite",
         [this]() -> Database {
             const std::filesystem::path file = *m_scratch / "n.db";
             createDatabase(file, schema);
             return {"sqlite = 'n.db'", [file](const std::string& script) { runSql(file, script); },
                     [file](const std::string& query) { return queryRows(file, query); }};
         }},
        {"postgres", [this]() -> Database {
             const std::string address = m_cluster.create(schema);
             const auto run = [address](const std::string& script) { return Application(address).run(script); };
             return {fmt::format("postgres = '{}'", address), run, run};
         }}};

    /// Reads a topology in which the database is node n, with these further sections.
    void configure(const std::string& sections) {
        const TopologyFile file = parseTopology(fmt::format("format = 1\n[node.n]\n{}\n{}", m_database.keys, sections),
                                                *m_scratch / "t.toml");
        QVERIFY(file.problems.empty());
        m_topology = file.topology;
    }

    TargetFactory targetFactory() {
        configure("[apply.a]\nnode = 'n'");
        return targetOf(m_topology, m_topology.applies.at(0));
    }

    std::unique_ptr<Target> openTarget() {
        std::unique_ptr<Target> target = targetFactory().open({});
        target->store().applyState();
        return target;
    }

    std::unique_ptr<Source> openSource() {
        configure("[capture.c]\nnode = 'n'");
        const SourceContext context{*m_scratch / "state",       m_checkpoint, Clock::system(),
                                    std::make_shared<Signal>(), [] {},        {},
                                    [] { return true; }};
        return sourceOf(m_topology, m_topology.captures.at(0))(context);
    }

    /// Mines one whole look. Without `durable`, its checkpoint is lost as in a crash.
    void mine(Source& source, ChangeSink& sink, bool durable = true) {
        for (Source::Mined mined{.more = true}; mined.more;) {
            mined = source.mine(sink);
            if (mined.advanced && durable) {
                m_checkpoint = source.checkpoint();
                source.committed();
            }
        }
    }

    [[nodiscard]] QString rows() const { return m_database.query("SELECT id, v FROM t ORDER BY id").join(" "); }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("backend");
        for (const AddressKind& kind : addressKinds()) { // One that has no entry fails in init().
            QTest::newRow(kind.key) << QString(kind.key);
        }
    }

    void init() {
        QFETCH_GLOBAL(const QString, backend);
        m_scratch = std::make_unique<Scratch>();
        m_database = m_backends.at(backend)();
        m_checkpoint.clear();
    }

    void cleanup() { m_cluster.dropSlots(); }

    void rowsAndProgressCommitOrRollBackTogether() {
        const auto write = [](Target& target, Scn scn) {
            target.begin(stream(), {});
            QCOMPARE(writeOne(*target.writerFor(shape()), insertOf(static_cast<std::int64_t>(scn), 0)), "");
            target.store().saveProgress(progressAt(scn));
            QVERIFY(target.writeSets());
        };
        std::unique_ptr<Target> target = openTarget();
        write(*target, 1);
        target->rollback();
        QCOMPARE(rows(), "");
        QVERIFY(targetFactory().peek().progress.empty());

        write(*target, 2);
        target->commit();
        write(*target, 3);
        target.reset(); // As in a crash.
        QCOMPARE(rows(), "2,0");
        target = openTarget();
        QCOMPARE(target->store().applyState().progress.at(0).position.scn, Scn{2});
        QVERIFY(!target->replaced());
    }

    void aMismatchIsAValue() {
        m_database.run("INSERT INTO t VALUES (1, 10)");
        const std::unique_ptr<Target> target = openTarget();
        target->begin(stream(), {});
        const std::unique_ptr<RowWriter> writer = target->writerFor(shape());
        QCOMPARE(writeOne(*writer, {Operation::Update, &shape(), 0, row(2, 20), row(2, 21)}), "row_missing");
        QCOMPARE(writeOne(*writer, {Operation::Update, &shape(), 0, row(1, 11), row(1, 12)}), "row_differs");
        QCOMPARE(writeOne(*writer, {Operation::Delete, &shape(), 0, row(1, 11), {}}), "row_differs");
        QVERIFY(!writer->insert(row(1, 13)));
        QVERIFY(writer->rowWithKey(row(1, 0)).values() == row(1, 10));

        QCOMPARE(writeOne(*writer, {Operation::Update, &shape(), 0, row(1, 10), row(1, 14)}), "");
        QVERIFY(target->writeSets());
        target->commit();
        QCOMPARE(rows(), "1,14");
    }

    void aRefusedSetIsAValue() {
        m_database.run("INSERT INTO t VALUES (2, 0)");
        const std::unique_ptr<Target> target = openTarget();
        const auto writeAsSet = [&](std::int64_t first) {
            target->begin(stream(), {});
            const std::unique_ptr<RowWriter> writer = target->writerFor(shape());
            const auto gathers = [&](std::int64_t id) {
                return writer->offer(insertOf(id, 1), WriteMode::Change, true, false) == RowWriter::Offer::Gathered;
            };
            return gathers(first) && gathers(first + 1) && target->writeSets();
        };
        QVERIFY(target->takesSets());
        QVERIFY(!writeAsSet(1));
        target->rollback();
        QVERIFY(writeAsSet(3));
        target->commit();
        QCOMPARE(rows(), "2,0 3,1 4,1");
    }

    void bookkeepingSurvivesReopening() {
        const ChunkPtr chunk = chunkOf(insertOf(1, 1));
        std::unique_ptr<Target> target = openTarget();
        target->begin(stream(), {});
        const std::uint64_t number =
            target->store().saveError({0, stream(), 5, {"t", {"row_missing", {"t", "id = 1"}}}});
        target->store().addErrorChunk(number, *chunk);
        target->store().addToOutbox("q", *chunk);
        target->store().addConflict("origin", "t", "older");
        target->store().addConflict("origin", "t", "newer");
        target->store().storeDeleted("gone", 100, "rank");
        target->store().storeContested("fought", 200);
        target->commit();
        target.reset();

        target = openTarget();
        ApplyStore& store = target->store();
        const ApplyState state = store.applyState();
        QCOMPARE(state.errors.at(0).number, number);
        QCOMPARE(state.errors.at(0).scn, Scn{5});
        QCOMPARE(state.conflicts, std::uint64_t{2});
        QVERIFY(store.errorChunk(number, 0)->bytes() == chunk->bytes());
        QVERIFY(!store.errorChunk(number, 1));
        const std::uint64_t last = store.outboxes().at("q");
        QVERIFY(store.outboxEntry("q", 0).value().chunk->bytes() == chunk->bytes());
        QVERIFY(!store.outboxEntry("q", last + 1));
        const ApplyStore::ConflictRecords page = store.conflicts(INT64_MAX, 10, 1);
        QVERIFY(page.size() == 1 && page[0].second == "newer");
        QVERIFY(store.conflicts(page[0].first, 10, 100).at(0).second == "older");
        QVERIFY(store.findDeleted("gone") == "rank");

        target->begin(stream(), {});
        store.deleteError(number);
        store.clearOutbox("q", last);
        store.clearConflicts(page[0].first - 1);
        store.forgetBefore(150);
        QVERIFY(store.saveError({0, stream(), 6, state.errors.at(0).conflict}) > number);
        target->commit();
        QVERIFY(!store.errorChunk(number, 0));
        QVERIFY(store.outboxes().empty());
        QCOMPARE(store.conflictCount(), std::uint64_t{1});
        QVERIFY(store.findDeleted("gone").empty());
        QVERIFY(store.findContested("fought"));
    }

    void aSourceResumesFromItsCheckpoint() {
        Replica replica;
        std::unique_ptr<Source> source = openSource();
        mine(*source, replica);
        m_database.run("INSERT INTO t VALUES (1, 1), (2, 2)");
        mine(*source, replica);
        QCOMPARE(replica.rows(), "1,1 2,2");

        m_database.run("INSERT INTO t VALUES (3, 3)");
        Replica lost;
        mine(*source, lost, false);
        QCOMPARE(lost.rows(), "3,3");
        source.reset();
        m_database.run("DELETE FROM t WHERE id = 1; UPDATE t SET v = 20 WHERE id = 2");
        source = openSource();
        mine(*source, replica);
        QCOMPARE(replica.rows(), "2,20 3,3");
        QCOMPARE(replica.misfits, 0);
    }

    void aCopyAgreesWithTheLog() {
        m_database.run("INSERT INTO t VALUES (1, 1), (2, 2)");
        Replica earlier;
        const std::unique_ptr<Source> source = openSource();
        mine(*source, earlier);
        m_database.run("INSERT INTO t VALUES (3, 3)");
        mine(*source, earlier);
        if (source->beginSnapshot()) {
            mine(*source, earlier);
        }
        // The copy must not hold these, and the log must.
        m_database.run("INSERT INTO t VALUES (4, 4); DELETE FROM t WHERE id = 1");
        Replica replica;
        QVERIFY(source->copy({}, replica, [](const std::string&, double) {}).empty());
        QCOMPARE(replica.rows(), "1,1 2,2 3,3");
        mine(*source, replica);
        QCOMPARE(replica.rows(), rows());
        QCOMPARE(replica.misfits, 0);
    }
};

REDOWEAVE_SUITE(ConformanceTest)
#include "ConformanceTest.moc"
