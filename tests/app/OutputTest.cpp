#include "engine/platform/File.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QCoreApplication>
#include <QRegularExpression>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* reader = "client.reader.queue = 'b'\n";

void enqueue(const Rig& rig, const QByteArray& lines) {
    Cli sender = rig.start("enqueue", {"a"});
    sender.feed(lines);
    QCOMPARE(sender.finish().status, 0);
}

/// Runs a shell's command line, in which $0 is the program and $1 the topology.
void shell(const Rig& rig, const QString& line) {
    QProcess::execute("sh", {"-c", line, QCoreApplication::applicationDirPath() + "/../../bin/redoweave-cli",
                             (rig / "t.toml").c_str()});
}

} // namespace

/// What the commands write to a pipe, which may end at a terminal or at a program that fails.
class OutputTest : public QObject {
    Q_OBJECT

private slots:
    void noCommandPrintsAControlCharacterOfAUsers() {
        const std::string name = "e\x1b[2J\xc2\x9b\x07\x7f";
        const QString table = QString::fromStdString(name);
        const Rig rig;
        rig.write(reader);
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        runSql(rig / "a.db", "CREATE TABLE \"" + name + "\"(id INTEGER PRIMARY KEY, \"" + name + "\" DEFAULT '" + name +
                                 "'); INSERT INTO \"" + name + "\"(id) VALUES (1)");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        runSql(rig / "b.db", "UPDATE \"" + name + "\" SET \"" + name + "\" = 'x'");
        runSql(rig / "a.db", "UPDATE \"" + name + "\" SET \"" + name + "\" = 'y'");
        enqueue(rig, "{\"payload\": \"e\\u001b[2J\\u009b\\u0007\\u007f\"}");

        for (const QStringList& line : std::vector<QStringList>{{"browse", "a"},
                                                                {"run", "--once"},
                                                                {"log", "mine"},
                                                                {"log", "mine", "--json"},
                                                                {"errors"},
                                                                {"errors", "--show", "put:1"},
                                                                {"trace", table, "1"},
                                                                {"compare", "put"},
                                                                {"plan", "put"},
                                                                {"plan", "put", "--json"},
                                                                {"status"},
                                                                {"dequeue", "reader"}}) {
            const Outcome outcome = rig.cli(line.front(), line.mid(1));
            const QString said = outcome.out + outcome.err;
            QVERIFY2(said.contains("[2J") && !said.contains(QRegularExpression("[\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f]")),
                     qPrintable(line.join(' ') + ": " + said));
        }
        QVERIFY(rig.cli("log", {"mine"}).err.contains("Redirect the output to a file"));

        shell(rig, "\"$0\" log \"$1\" mine > \"$1.sql\"");
        createDatabase(rig / "again.db", readFile(rig / "t.toml.sql"));
        QCOMPARE(queryRows(rig / "again.db", "SELECT * FROM \"" + name + "\"").join(' '), "1,'y'");
    }

    void aPlanIsOneObjectAndLeavesNoFile() {
        const Rig rig;
        const QStringList files = rig.files();
        QCOMPARE(
            rig.cli("plan", {"put", "--json"}).out.trimmed(),
            R"({"tables":[{"origin":"a","source":"t","target":"t","exists":false,"source_rows":3,"rows":3,"columns":[)"
            R"({"source":"id","source_type":"INTEGER","step":null,"target":"id","target_type":"INTEGER"},)"
            R"({"source":"v","source_type":null,"step":null,"target":"v","target_type":"BLOB"}],)"
            R"("sample":[{"id":1,"v":1},{"id":2,"v":2},{"id":3,"v":3}],)"
            R"("ddl":"CREATE TABLE t(id INTEGER PRIMARY KEY, v);","left_out":[]}],"left_out":[],"rehearsals":[]})");
        QCOMPARE(rig.files(), files);
    }

    void aMessageStaysWhereThePipesReaderEndsWithoutIt() {
        const Rig rig;
        rig.write(reader);
        enqueue(rig, "{\"payload\": 1}");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        // The reader takes one byte, so it is still there when the line is written.
        shell(rig, "\"$0\" dequeue \"$1\" reader 2> /dev/null | dd bs=1 count=1 of=/dev/null status=none");
        QCOMPARE(rig.cli("dequeue", {"reader"}).out, "{\"payload\":1}\n");
    }

    void aMessageStaysHoweverLongThePipesReaderStalls() {
        const Rig rig;
        rig.write(reader);
        enqueue(rig, "{\"payload\": 1}");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        // The reader takes nothing, and ends once dequeue has spoken of its wait or has ended.
        shell(
            rig,
            R"({ "$0" dequeue "$1" reader; echo ended >&2; } 2> "$1.err" | until [ -s "$1.err" ]; do sleep 0.1; done)");
        QVERIFY(readFile(rig / "t.toml.err").find("Waiting for the pipe to be read") != std::string::npos);
        QCOMPARE(rig.cli("dequeue", {"reader"}).out, "{\"payload\":1}\n");
    }
};

REDOWEAVE_SUITE(OutputTest)
#include "OutputTest.moc"
