#include "engine/base/Sqlite.h"
#include "engine/platform/File.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QRegularExpression>

#include <sqlite3.h>

#include <list>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Prints as the sqlite3 shell does, which need not be installed.
QString runSqlite(const QString& file, const QString& script) {
    const sql::Database database(file.toStdString(), sql::Open::Create);
    QString printed;
    const auto print = [](void* text, int count, char** values, char** /*names*/) {
        *static_cast<QString*>(text) += QStringList(values, values + count).join('|') + '\n';
        return 0;
    };
    const int code = sqlite3_exec(database.handle(), script.toUtf8().constData(), print, &printed, nullptr);
    return code == SQLITE_OK ? printed : sqlite3_errmsg(database.handle());
}

/// What a command line prints. One that ends in & joins `background`.
QString run(const QString& line, std::list<Cli>& background) {
    QStringList words = QProcess::splitCommand(line);
    const QString program = words.takeFirst();
    if (program == "sqlite3") {
        return runSqlite(words.first(), words.last());
    }
    if (program != "redoweave-cli") {
        return "unknown program";
    }
    if (line.endsWith(">engine.log &")) {
        background.emplace_back(words.mid(0, words.size() - 2));
        return {};
    }
    const Outcome outcome = Cli(words).finish();
    return outcome.out + (outcome.status == 0 ? "" : QString("status %1: %2").arg(outcome.status).arg(outcome.err));
}

} // namespace

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void printsWhatThePageShows_data();
    void printsWhatThePageShows();
};

void ExamplesTest::printsWhatThePageShows_data() {
    QTest::addColumn<QString>("section");
    const QStringList sections =
        QString::fromStdString(readFile(sourceFolder() / "docs/examples.md")).split("\n## ").mid(1);
    QVERIFY(sections.size() >= 6);
    for (const QString& section : sections) {
        QTest::newRow(qPrintable(section.section('\n', 0, 0))) << section;
    }
}

void ExamplesTest::printsWhatThePageShows() {
    QFETCH(QString, section);
    const Scratch scratch;
    const auto back = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
    QVERIFY(QDir::setCurrent(scratch.path().c_str()));
    const auto topology = QRegularExpression("```toml\n(# (\\S+)\n[^`]*)```").match(section);
    QVERIFY(topology.hasMatch());
    replaceFile(scratch / topology.captured(2).toStdString(), topology.captured(1).toStdString());

    std::list<Cli> background;
    const QRegularExpression step(R"(^\$ (.*\n(?:> .*\n)*)((?:[^$`].*\n)*))", QRegularExpression::MultilineOption);
    for (auto steps = step.globalMatch(section); steps.hasNext();) {
        const QRegularExpressionMatch each = steps.next();
        const QString line = each.captured(1).replace("\n> ", " ").trimmed();
        if (line.endsWith('&')) { // An example earns no warning but that of an old SQLite.
            QCOMPARE(
                Cli({"check", topology.captured(2)}).finish().err.remove(QRegularExpression(".*second writer.*\n")),
                "");
        }
        const QString printed = run(line, background);
        QVERIFY2(printed == each.captured(2), qPrintable(line + "\n" + printed));
    }
    QVERIFY(!background.empty());
    QCOMPARE(Cli({"errors", topology.captured(2), "--json"}).finish().out, "");
}

REDOWEAVE_SUITE(ExamplesTest)
#include "ExamplesTest.moc"
