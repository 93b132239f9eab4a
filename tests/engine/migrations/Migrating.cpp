#include "tests/engine/migrations/Migrating.h"

#include "tests/support/Search.h"

#include <fmt/format.h>

namespace redoweave::test {

std::vector<std::string> rebuildOf(const std::string& table, const std::string& columns, const std::string& values) {
    return {fmt::format("CREATE TABLE new__{}({})", table, columns),
            fmt::format("INSERT INTO new__{0} SELECT {1} FROM {0}", table, values), "DROP TABLE " + table,
            fmt::format("ALTER TABLE new__{0} RENAME TO {0}", table)};
}

void addTimings() {
    QTest::addColumn<Timing>("timing");
    QTest::addColumn<QString>("target");
    const std::vector<std::pair<const char*, Timing>> timings{{"one transaction", Timing::OneTransaction},
                                                              {"steps", Timing::Steps},
                                                              {"steps mined apart", Timing::StepsMinedApart},
                                                              {"a gap", Timing::Gap},
                                                              {"a gap after each step", Timing::GapAfterEachStep}};
    for (const auto& [name, timing] : timings) {
        QTest::addRow("%s, SQLite", name) << timing << "b";
        QTest::addRow("%s, PostgreSQL", name) << timing << "q";
    }
}

void migrate(Mixed& f, Timing timing, const std::vector<std::string>& steps) {
    if (timing == Timing::OneTransaction) {
        f.sql("a", fmt::format("BEGIN; {}; COMMIT", fmt::join(steps, "; ")));
        f.settle();
        return;
    }
    for (const std::string& step : steps) {
        if (timing == Timing::Gap || timing == Timing::GapAfterEachStep) {
            f.stop();
        }
        f.sql("a", step);
        if (timing == Timing::GapAfterEachStep || (timing == Timing::Gap && &step == &steps.back())) {
            f.restart();
        } else if (timing == Timing::StepsMinedApart || (timing == Timing::Steps && &step == &steps.back())) {
            f.settle();
        }
    }
}

QString alertsOf(Fixture& f) {
    QStringList codes;
    for (const Notice& alert : f.snapshot().alerts) {
        codes << QString::fromStdString(alert.code);
    }
    return codes.join(' ');
}

QString holdersOf(Mixed& f, const std::string& node, const std::string& text) {
    const QString needle = QString::fromStdString(text);
    QStringList paths{f.state(node).c_str()};
    QStringList holders;
    if (f.address(node).empty()) {
        for (const char* suffix : {"", "-wal"}) {
            paths << (f.database(node).string() + suffix).c_str();
        }
    } else if (f.rows(node, "SELECT schema_to_xml('public', true, false, '')").contains(needle)) {
        holders << "its tables";
    }
    return holders.join(' ') + filesWith(needle, paths);
}

} // namespace redoweave::test
