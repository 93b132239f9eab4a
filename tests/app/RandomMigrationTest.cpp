// Random rows, migrations, masks, gaps and kills, against a model that knows only which column is which.

#include "engine/platform/File.h"
#include "tests/app/End.h"
#include "tests/app/Rig.h"
#include "tests/engine/backends/sqlite/Dice.h"
#include "tests/support/Suite.h"

#include <fmt/format.h>

#include <csignal>
#include <deque>
#include <utility>

using namespace redoweave;
using namespace redoweave::test;

namespace {

using Names = std::vector<std::string>;

constexpr const char* secret = "zq9secret";

struct ModelColumn {
    enum class Fate { Shown, Masked, Dropped };

    std::string name;
    Fate fate = Fate::Shown;
    std::string type = "VARCHAR(40)";
    bool added = false;
};

/// Its key is `id`, and its first row is never deleted or changed.
struct ModelTable {
    std::string name;
    std::vector<ModelColumn> columns;
    bool excluded = false;
    std::string keyType = "INTEGER";

    [[nodiscard]] std::string definition() const {
        std::string text = "id " + keyType + " PRIMARY KEY";
        for (const ModelColumn& column : columns) {
            text += ", " + column.name + " " + column.type;
        }
        return text;
    }
};

/// An application that writes and migrates at random. Each action is one or more transactions.
class Migrator {
public:
    Migrator(std::uint64_t seed, bool server) : m_dice(seed), m_server(server) {}

    [[nodiscard]] const std::vector<ModelTable>& tables() const { return m_tables; }

    std::string setUp() {
        std::string script;
        for (const ModelTable& table : m_tables) {
            script += fmt::format("CREATE TABLE {}({}); {};\n", table.name, table.definition(), insert(table));
            script += insert(table) + ";\n";
        }
        return script;
    }

    Names next() {
        ModelTable& table = m_tables[m_dice.below(m_tables.size())];
        ModelColumn& column = table.columns[m_dice.below(table.columns.size())];
        const std::string alter = "ALTER TABLE " + table.name;
        switch (m_dice.below(14)) {
        case 0:
            return {alter + " RENAME TO " + (table.name = fresh(table.name))};
        case 1: {
            const std::string old = std::exchange(column.name, fresh(column.name));
            return {alter + " RENAME COLUMN " + old + " TO " + column.name};
        }
        case 2:
            return addOrDrop(table);
        case 3:
        case 4:
            return m_server ? retype(table, column) : rebuild(table, column);
        case 5: {
            const std::string copy = table.name + "_backup";
            return {"CREATE TABLE " + copy + " AS SELECT * FROM " + table.name +
                        (m_server ? "; ALTER TABLE " + copy + " ADD PRIMARY KEY (id)" : ""),
                    "DROP TABLE " + copy};
        }
        case 6:
        case 7:
            return {fmt::format("UPDATE {} SET {} = {} WHERE id = {}", table.name, column.name, valueFor(table, column),
                                anyRow(table))};
        case 8:
            return {fmt::format("DELETE FROM {} WHERE id = {}", table.name, anyRow(table))};
        default:
            return {insert(table)};
        }
    }

private:
    std::string fresh(const std::string& name) {
        return name.substr(0, name.find('_')) + "_" + std::to_string(++m_serial);
    }
    static std::string anyRow(const ModelTable& table) {
        return fmt::format("(SELECT max(id) FROM {0} WHERE id > (SELECT min(id) FROM {0}))", table.name);
    }

    std::string valueFor(const ModelTable& table, const ModelColumn& column) {
        return fmt::format("'{}-{:x}'", table.excluded || column.fate != ModelColumn::Fate::Shown ? secret : "shown",
                           m_dice.bits());
    }

    std::string insert(const ModelTable& table) {
        Names columns{"id"};
        Names values{std::to_string(++m_serial)};
        for (const ModelColumn& column : table.columns) {
            columns.push_back(column.name);
            values.push_back(valueFor(table, column));
        }
        return fmt::format("INSERT INTO {}({}) VALUES ({})", table.name, fmt::join(columns, ", "),
                           fmt::join(values, ", "));
    }

    Names addOrDrop(ModelTable& table) {
        const auto added = std::find_if(table.columns.begin(), table.columns.end(),
                                        [](const ModelColumn& column) { return column.added; });
        if (added != table.columns.end()) {
            const std::string name = added->name;
            table.columns.erase(added);
            return {"ALTER TABLE " + table.name + " DROP COLUMN " + name};
        }
        table.columns.push_back({.name = fresh("extra"), .added = true});
        const std::string fill = m_server ? m_dice.among({"", " DEFAULT 'x'", " DEFAULT md5(random()::text)"})
                                          : m_dice.among({"", " DEFAULT 'x'"});
        return {"ALTER TABLE " + table.name + " ADD " + table.columns.back().name + " VARCHAR(40)" + fill};
    }

    Names retype(ModelTable& table, ModelColumn& column) {
        if (m_dice.oneIn(2)) {
            table.keyType = table.keyType == "INTEGER" ? "BIGINT" : "INTEGER";
            return {"ALTER TABLE " + table.name + " ALTER id TYPE " + table.keyType};
        }
        column.type = m_dice.among({"VARCHAR(40)", "VARCHAR(80)", "TEXT"});
        return {"ALTER TABLE " + table.name + " ALTER " + column.name + " TYPE " + column.type};
    }

    /// One column goes to the end with another type, and perhaps another name.
    Names rebuild(ModelTable& table, ModelColumn column) {
        std::erase_if(table.columns, [&](const ModelColumn& each) { return each.name == column.name; });
        Names olds{"id"};
        for (const ModelColumn& each : table.columns) {
            olds.push_back(each.name);
        }
        olds.push_back(column.name);
        column.name = m_dice.oneIn(2) ? fresh(column.name) : column.name;
        column.type = m_dice.among({"VARCHAR(40)", "TEXT", column.added ? "TEXT" : "TEXT NOT NULL"});
        table.columns.push_back(column);
        Names steps{fmt::format("CREATE TABLE new__{}({})", table.name, table.definition()),
                    fmt::format("INSERT INTO new__{0} SELECT {1} FROM {0}", table.name, fmt::join(olds, ", ")),
                    "DROP TABLE " + table.name, fmt::format("ALTER TABLE new__{0} RENAME TO {0}", table.name)};
        return m_dice.oneIn(2) ? steps : Names{fmt::format("BEGIN; {}; COMMIT", fmt::join(steps, "; "))};
    }

    Dice m_dice;
    bool m_server;
    int m_serial = 0;
    std::vector<ModelTable> m_tables{
        {"person", {{"name"}, {"ssn", ModelColumn::Fate::Masked}, {"note", ModelColumn::Fate::Dropped}}},
        {"vault", {{"code"}, {"hint"}}, true},
        {"item", {{"title"}, {"maker"}}}};
};

/// What a target must have of a table, and the same from the source.
std::string queryOf(const ModelTable& table, bool atSource) {
    std::string columns = "id";
    for (const ModelColumn& column : table.columns) {
        if (column.fate != ModelColumn::Fate::Dropped) {
            columns += ", " + (atSource && column.fate == ModelColumn::Fate::Masked ? "'hidden'" : column.name);
        }
    }
    return fmt::format("SELECT {} FROM {} ORDER BY id", columns, table.name);
}

std::string topologyOf(const End& source, const End& target, const std::string& ruled) {
    return fmt::format(R"(format = 1
node.a.{0}
node.b.{1}
capture.mine.node = "a"
capture.mine.set_replica_identity = true
propagation.a_to_b.from = "a"
propagation.a_to_b.to = "b"
apply.put.node = "b"
{2}.exclude = [{{ table = "vault" }}]
{2}.include = [
  {{ table = "person", transform = [{{ set_column = "ssn", value = "'hidden'" }}, {{ drop_column = "note" }}] }},
  {{ table = "*" }},
]
)",
                       source.key(), target.key(), ruled);
}

} // namespace

class RandomMigrationTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

    /// Adds to `faults` each kill and stop. `script` gets what was done.
    void playRound(std::uint64_t seed, bool fromServer, bool toServer, int& faults, std::string& script) {
        const Rig rig;
        End source(fromServer ? &m_cluster : nullptr, rig / "a.db");
        End target(toServer ? &m_cluster : nullptr, rig / "b.db");
        Dice dice(seed);
        const std::string ruled = dice.among({"capture.mine", "propagation.a_to_b", "apply.put"});
        replaceFile(rig / "t.toml", topologyOf(source, target, ruled));
        Migrator application(seed, fromServer);
        source.write(script = application.setUp());
        script += "\n-- rules at " + ruled;
        const Outcome first = rig.cli("run", {"--once"});
        QVERIFY2(first.status == 0, qPrintable(first.err));
        target.write("ALTER TABLE item ADD mine int; UPDATE item SET mine = 7");

        std::deque<std::string> steps;
        const auto work = [&](std::size_t count) {
            for (; count > 0; --count, steps.pop_front()) {
                if (steps.empty()) {
                    const Names more = application.next();
                    steps.assign(more.begin(), more.end());
                }
                script += "\n" + steps.front() + ";";
                source.write(steps.front());
            }
        };
        // Gaps are short, since no table can be known again after all about it has changed.
        for (int run = 0; run < 10; ++run, ++faults) {
            Cli engine = rig.start("run");
            QVERIFY(engine.says("mine: "));
            for (std::size_t left = dice.below(3); left > 0 || run % 2 == 1; --left) {
                if (const Outcome waited = rig.cli("wait", {"--timeout", QString::number(patience / 1000)});
                    waited.status != 0) {
                    script += "\n/*\n" + rig.cli("status", {"--json"}).out.toStdString();
                    engine.signal(SIGTERM);
                    script += engine.finish().err.toStdString() + "*/";
                    QFAIL(qPrintable(waited.err));
                }
                script += "\n-- caught up";
                work(1 + dice.below(3));
                if (left == 0) {
                    break;
                }
            }
            QTest::qSleep(static_cast<int>(dice.below(30)));
            engine.signal(dice.oneIn(4) ? SIGTERM : SIGKILL);
            engine.finish();
            script += "\n-- ended";
            work(dice.below(3));
        }
        work(steps.size());
        const Outcome last = rig.cli("run", {"--once"});
        QVERIFY2(last.status == 0, qPrintable(last.err + last.out));
        for (const ModelTable& table : application.tables()) {
            if (!table.excluded) {
                const QString found = target.read(queryOf(table, false));
                const QString wanted = source.read(queryOf(table, true));
                QCOMPARE(found, wanted);
            }
        }
        QVERIFY(target.read("SELECT max(mine) FROM " + application.tables().back().name) == "7");
        QVERIFY(!target.holds(secret));
        const std::string queues = ruled == "capture.mine" ? "t.state" : "t.state/b";
        QVERIFY(ruled == "apply.put" || filesWith(secret, {(rig / queues).c_str()}).isEmpty());
    }

private slots:
    void targetsStayRightAndSecretsHidden_data() {
        QTest::addColumn<bool>("fromServer");
        QTest::addColumn<bool>("toServer");
        QTest::newRow("SQLite to SQLite") << false << false;
        QTest::newRow("SQLite to PostgreSQL") << false << true;
        QTest::newRow("PostgreSQL to SQLite") << true << false;
        QTest::newRow("PostgreSQL to PostgreSQL") << true << true;
    }

    /// REDOWEAVE_SEED and REDOWEAVE_ROUNDS choose the rounds, of ten faults each.
    void targetsStayRightAndSecretsHidden() {
        QFETCH(bool, fromServer);
        QFETCH(bool, toServer);
        const std::uint64_t first = qEnvironmentVariable("REDOWEAVE_SEED", "1").toULongLong();
        int faults = 0;
        for (std::uint64_t seed = first; seed < first + qEnvironmentVariable("REDOWEAVE_ROUNDS", "2").toULongLong();
             ++seed) {
            std::string script;
            playRound(seed, fromServer, toServer, faults, script);
            m_cluster.dropSlots();
            if (QTest::currentTestFailed()) {
                const auto file =
                    std::filesystem::temp_directory_path() / fmt::format("redoweave-migrations-{}.sql", seed);
                replaceFile(file, script);
                QFAIL(("The statements are in " + file.string()).c_str());
            }
        }
        qInfo("%d faults", faults);
    }
};

REDOWEAVE_SUITE(RandomMigrationTest)
#include "RandomMigrationTest.moc"
