#include "engine/topology/file/TopologyFile.h"
#include "engine/platform/File.h"
#include "engine/topology/Units.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QStringEncoder>

#include <random>

using namespace redoweave;
using namespace std::chrono_literals;

namespace {

constexpr const char* everyKey = R"(format = 1
[node.shop]
sqlite = "店/shop.db"
position = [0, -1.5]
note = """two
lines"""
[node.shop.queue]
memory = "1.5MB"
max_size = "2GB"
[node.a_relay]
[queue.side]
node = "shop"
memory = "64KB"
[capture.c]
node = "shop"
queue = "side"
switch_to_wal = true
supplemental_logging = "key"
retention = "90s"
on_gap = "hold"
[propagation.p]
from = "side"
to = "a_relay"
enabled = false
[apply.a]
node = "a_relay"
instantiate = "replace"
on_error = "continue"
allow_duplicate_rows = true
keys = { orders = ["region", "number"] }
)";

Topology everyValue() {
    return {"/t.toml",
            {{"shop", Address::ofFile("店/shop.db"), {1536U << 10U, 2048U << 20U}, CanvasPoint{0, -1.5}, "two\nlines"},
             {"a_relay"}},
            {{"side", "shop", {.memory = 65536}}},
            {{"c", "shop", "side", true, SupplementalLogging::Key, 90s, OnGap::Hold}},
            {{"p", "side", "a_relay", false}},
            {{"a", "a_relay", "", Instantiate::Replace, OnError::Continue, true, {{"orders", {"region", "number"}}}}}};
}

QString firstProblem(const TopologyFile& file) {
    return file.problems.empty() ? "" : QString::fromStdString(describe(file.problems.front().notice));
}

/// Topologies full of what a writer could fail to quote.
class RandomTopologies {
public:
    explicit RandomTopologies(unsigned seed) : m_random(seed) {}

    Topology next() {
        Topology topology{"/t.toml"};
        for (std::uint64_t i = below(12); i > 0; --i) {
            add(topology, text() + static_cast<char>('a' + i));
        }
        return topology;
    }

private:
    void add(Topology& topology, const std::string& name) {
        switch (below(5)) {
        case 0:
            topology.nodes.push_back({name, below(2) == 0 ? Address() : Address::ofFile(text()), limits(),
                                      maybe(CanvasPoint{real(), real()}), text()});
            break;
        case 1:
            topology.queues.push_back({name, text(), limits(), text()});
            break;
        case 2:
            topology.captures.push_back({name, text(), text(), below(2) == 0, SupplementalLogging(below(2)),
                                         Duration(amount(1000) / 2), OnGap(below(3)), text()});
            break;
        case 3:
            topology.propagations.push_back({name, text(), text(), below(2) == 0, text()});
            break;
        default:
            topology.applies.push_back(
                {name, text(), text(), Instantiate(below(3)), OnError(below(2)), below(2) == 0, {}, text()});
            for (std::uint64_t i = below(3); i > 0; --i) {
                topology.applies.back().keys[text()] = std::vector<std::string>(below(3), text());
            }
        }
    }

    std::string text() {
        static const std::vector<std::string> pieces{"a",  "Z",  "7",    "_",    " ", ".", "\"",     "'",   "\\",
                                                     "\n", "\r", "\t",   "#",    "[", "]", "=",      "店",  "😀",
                                                     "{",  "%1", "\x7f", "\x1b", "é", ",", "\"\"\"", {'\0'}};
        std::string result;
        for (std::uint64_t i = below(5); i > 0; --i) {
            result += pieces[below(pieces.size())];
        }
        return result;
    }

    template <typename T>
    std::optional<T> maybe(T value) {
        return below(3) == 0 ? std::nullopt : std::optional(value);
    }

    std::uint64_t amount(std::uint64_t unit) { return below(2) == 0 ? m_random() : below(100) * unit * unit; }
    QueueLimits limits() { return below(2) == 0 ? QueueLimits{} : QueueLimits{amount(1024), amount(32)}; }
    double real() { return (static_cast<double>(below(2000)) - 1000) / static_cast<double>(1 + below(7)); }
    std::uint64_t below(std::uint64_t bound) { return m_random() % bound; }

    std::mt19937_64 m_random;
};

} // namespace

class TopologyFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryKeyHoweverTheFileWasSaved_data();
    void readsEveryKeyHoweverTheFileWasSaved();
    void namesTheLineTheCauseAndTheRemedy_data();
    void namesTheLineTheCauseAndTheRemedy();
    void readsAndWritesRulesSchedulesAndHandlers();
    void readsAndWritesMessagingAndPrivileges();
    void readsWhatItWrote();
    void leavesDefaultsOut();
    void savingKeepsComments();
    void refusesWhatIsNoTopologyFile();
    void readsUnits();
    void readsAndWritesRatesAndOperators();
};

void TopologyFileTest::readsEveryKeyHoweverTheFileWasSaved_data() {
    QTest::addColumn<QByteArray>("bytes");
    const QByteArray clean(everyKey);
    QTest::newRow("clean") << clean;
    QTest::newRow("byte-order mark") << "\xef\xbb\xbf" + clean;
    QTest::newRow("CRLF") << QByteArray(clean).replace("\n", "\r\n");
    QTest::newRow("CR") << QByteArray(clean).replace("\n", "\r");
    QTest::newRow("no final newline") << clean.trimmed();
    for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE, QStringConverter::Utf32LE}) {
        QStringEncoder encoder(encoding, QStringConverter::Flag::WriteBom);
        QTest::newRow(encoder.name()) << QByteArray(encoder(QString(clean)));
    }
}

void TopologyFileTest::readsEveryKeyHoweverTheFileWasSaved() {
    QFETCH(QByteArray, bytes);
    const TopologyFile file = parseTopology(bytes.toStdString(), "/t.toml");
    QCOMPARE(firstProblem(file), "");
    QVERIFY(file.topology == everyValue());
    QCOMPARE(file.lines.at({"p", "to"}), 23);
    QCOMPARE(file.lines.at({"a_relay", ""}), 10);
}

void TopologyFileTest::namesTheLineTheCauseAndTheRemedy_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<int>("line");
    QTest::addColumn<QString>("words");
    const auto row = [](const char* name, const QByteArray& text, int line, const char* words) {
        QTest::newRow(name) << text << line << words;
    };
    row("mistyped key", "[node.a]\nsqllite = 'a.db'", 2, "Did you mean \"sqlite\"?");
    row("mistyped section", "\n[nodes.a]", 2, "Did you mean \"node\"?");
    row("mistyped limit", "[node.a]\n[node.a.queue]\nmaxsize = '1GB'", 3, "Did you mean \"max_size\"?");
    row("unknown key", "[propagation.p]\ncolour = 1", 2, "from, to, enabled, schedule");
    row("a folder without a name", "[node.a]\ndirectories = 'files'", 2, "{ docs = \"files\" }");
    row("no such payload", "[queue.q]\npayload = 'xml'", 2, R"("lcr", "json")");
    row("a rule's key", "[capture.c]\ninclude = [\n{},\n{ tabel = 't' }]", 4, "Did you mean \"table\"?");
    row("a mistyped action", "[apply.a]\ninclude = [{ enqueue = 'x' }]", 2, "enqueue_to");
    row("tables for rules", "[capture.c]\ninclude = ['t']", 2, "is no rule");
    row("wrong operation", "[capture.c]\ninclude = [{ operations = ['upsert'] }]", 2, "\"update\"");
    row("mistyped step", "[function.f]\nsteps = [{ drop_colum = 'c' }]", 2, "drop_column");
    row("two steps in one", "[function.f]\nsteps = [{ drop_column = 'c', rename_table = 't' }]", 2, "one thing");
    row("half a rename", "[function.f]\nsteps = [{ rename_column = ['c'] }]", 2, "old name and the new");
    row("no method", "[apply.a]\nconflicts = [{ table = 't' }]", 2, "have a method");
    row("start in words", "[schedule.s]\nstart = 'tonight'", 2, "date and time");
    row("no such day", "[schedule.s]\nstart = '2027-02-30'", 2, "date and time");
    row("negative count", "[propagation.p]\nwarn_backlog = -1", 2, "whole number");
    row("newer format", "format = 2\n[novelty]", 1, "t.toml has format 2");
    row("format as text", "format = '1'", 1, "format = 1");
    row("unnamed", "[capture]\nnode = 'a'", 2, "[capture.my_name]");
    row("array of tables", "[[node]]\nsqlite = 'a'", 1, "single brackets");
    row("wrong choice", "[apply.a]\non_error = 'skip'", 2, R"("stop", "continue")");
    row("quoted flag", "[propagation.p]\nenabled = 'no'", 2, "true, false");
    row("number for text", "[node.a]\nsqlite = 5", 2, "takes text, not 5");
    row("size without unit", "[queue.q]\nmemory = 64", 2, "64MB");
    row("duration in words", "[capture.c]\nretention = '1 week'", 2, "15m");
    row("half a position", "[node.a]\nposition = [1]", 2, "two numbers");
    row("endless position", "[node.a]\nposition = [inf, 0]", 2, "two numbers");
    row("key as text", "[apply.a]\nkeys = { t = 'id' }", 2, "list of columns");
    row("queue as text", "[node.a]\nqueue = 'q'", 2, "max_size");
    row("no quotes", "[node.a]\n\nsqlite = shop.db", 3, "`sqlite = shop.db`");
    row("curly quotes", "[node.a]\nsqlite = “shop.db”", 2, "straight quotes");
    row("no-break space", "format =\u00a01", 1, "no-break");
    row("bare Chinese name", "format = 1\n[node.店]", 2, "so does a name");
    row("Windows path", "[node.a]\nsqlite = \"C:\\Users\\me\\a.db\"", 2, "forward slashes");
    row("key twice", "[node.a]\nnote = ''\nnote = ''", 3, "second time");
    row("element twice", "[node.a]\nnote = ''\n[node.a]\nnote = ''", 3, "second time");
    row("table in an empty array", "node = []\n[node.a]", 2, "second time");
    row("a header that begins with no key", "\n[店]", 2, "so does a name");
    row("a stray brace in a list", "\na = [}", 2, "not valid TOML");
    row("a list left open", "[capture.c]\ninclude = [\n\n", 2, "`include = [`");
    row("a bare Cyrillic name", "\n[node.склад]", 2, "so does a name");
    row("a lone surrogate", QByteArray("\xff\xfe\n\0#\0\x01\xd8 \0", 10), 2, "UTF-8");
    row("half a UTF-16 character", QByteArray("\xff\xfe\n\0#", 5), 2, "UTF-8");
    row("endless nesting", "\na = " + QByteArray(100000, '['), 2, "not valid TOML");
    row("an endless dotted key", "\n" + QByteArray("a.").repeated(50000) + "a = 1", 2, "not valid TOML");
    row("Latin-1", "[node.a]\nnote = 'caf\xe9'", 2, "UTF-8");
    row("UTF-16 without a mark", QByteArray("[\0n\0]\0", 6), 1, "UTF-8");
}

void TopologyFileTest::namesTheLineTheCauseAndTheRemedy() {
    QFETCH(QByteArray, text);
    QFETCH(int, line);
    QFETCH(QString, words);
    const TopologyFile file = parseTopology(text.toStdString(), "/t.toml");
    QVERIFY2(firstProblem(file).contains(words), qPrintable(firstProblem(file)));
    QCOMPARE(file.problems.size(), 1);
    QCOMPARE(file.problems.front().line, line);
    QVERIFY(hasErrors(file.problems));
}

void TopologyFileTest::readsAndWritesRulesSchedulesAndHandlers() {
    const TopologyFile file = parseTopology(R"(
        node.n.forward = "none"
        capture.c = { include = "set", exclude = [] }
        propagation.p = { schedule = "night", warn_lag = "1m", warn_backlog = 10_000, include = [] }
        propagation.q.schedule = { start = 1970-01-02T00:00:00.5-03:30, latency = "3s" }
        apply.a.origin_column = "shop"
        apply.a.conflicts = [{ method = "overwrite" }, { table = "t", columns = ["x"], method = "minimum", by = "x" }]
        schedule.night = { start = 1970-01-01 22:00:00, duration = "2h", every = "1d", time_zone = "UTC", enabled = false }
        function.f.steps = [
          { keep_columns = ["a", "b"] }, { drop_column = "a" }, { rename_column = ["b", "c"] },
          { add_column = "d", type = "INT", value = "1" }, { set_column = "c", value = "2" },
          { rename_table = "t" }, { rename_schema = "s" },
        ]
        [[rule_set.set.rules]]
        schema = "main"
        table = "t*"
        operations = ["insert", "ddl"]
        origin = "n"
        tag = ""
        when = "new.a"
        subset = "b"
        transform = { function = "f" }
        note = "why"
    )",
                                            "/t.toml");
    using enum TransformStep::Kind;
    const Topology expected{
        .file = "/t.toml",
        .nodes = {{.name = "n", .forward = Forward::None}},
        .captures = {{.name = "c", .rules = {RuleList{{}, "set"}, RuleList()}}},
        .propagations =
            {{.name = "p", .rules = {RuleList()}, .schedule = {{}, "night"}, .warnLag = 1min, .warnBacklog = 10'000},
             {.name = "q", .schedule = {{.start = ScheduleTime{Time(24h + 500ms), -210min}, .latency = 3s}}}},
        .applies = {{.name = "a",
                     .originColumn = "shop",
                     .conflicts = {{}, {"t", {"x"}, ConflictMethod::Minimum, "x"}}}},
        .schedules = {{"night", {ScheduleTime{Time(22h)}, 2h, 24h, 0s, "UTC"}, false}},
        .ruleSets = {{"set",
                      {{"main",
                        "t*",
                        {{RuleOperation::Insert, RuleOperation::Ddl}},
                        "n",
                        "",
                        "new.a",
                        "b",
                        {{Function, {"f"}}},
                        "why"}}}},
        .functions = {{"f",
                       {{KeepColumns, {"a", "b"}},
                        {DropColumn, {"a"}},
                        {RenameColumn, {"b", "c"}},
                        {AddColumn, {"d"}, "INT", "1"},
                        {SetColumn, {"c"}, "", "2"},
                        {RenameTable, {"t"}},
                        {RenameSchema, {"s"}}}}}};
    QCOMPARE(firstProblem(file), "");
    QCOMPARE(formatTopology(file.topology), formatTopology(expected));
    QVERIFY(file.topology == expected);
    QVERIFY(parseTopology(formatTopology(expected), "/t.toml").topology == expected);
    QCOMPARE(file.lines.at({"f", "steps.3"}), 11);
}

void TopologyFileTest::readsAndWritesMessagingAndPrivileges() {
    const TopologyFile file = parseTopology(R"(
        node.n = { directories = { docs = "files", "图 片" = "a/b" }, queue = { owner = "o", payload = "lcr" } }
        queue.q = { node = "n", enqueue = ["o", "p"], payload = "bytes", split_max_size = "1KB", retention = "2h" }
        apply.a.include = [{ handler = "SELECT ':x'\n", enqueue_to = "q", execute = false }]
        client.c = { queue = "q", include = "set", exclude = [], note = "why" }
        rule_set.set = { owner = "s", execute = "o" }
        function.f = { owner = "t", execute = ["o", "p"] }
    )",
                                            "/t.toml");
    const Topology expected{
        .file = "/t.toml",
        .nodes = {{.name = "n",
                   .queue = {.payload = PayloadType::Lcrs, .owner = "o"},
                   .directories = {{"docs", "files"}, {"图 片", "a/b"}}}},
        .queues = {{"q",
                    "n",
                    {.splitMaxSize = 1024, .retention = 2h, .payload = PayloadType::Bytes, .enqueue = {"o", "p"}}}},
        .applies = {{.name = "a",
                     .rules = {RuleList{{{.handler = "SELECT ':x'\n", .enqueueTo = "q", .execute = false}}}}}},
        .ruleSets = {{.name = "set", .ownership = {"s", {"o"}}}},
        .functions = {{.name = "f", .ownership = {"t", {"o", "p"}}}},
        .clients = {{"c", "q", {RuleList{{}, "set"}, RuleList()}, "why"}}};
    QCOMPARE(firstProblem(file), "");
    QCOMPARE(formatTopology(file.topology), formatTopology(expected));
    QVERIFY(file.topology == expected);
    QVERIFY(parseTopology(formatTopology(expected), "/t.toml").topology == expected);
}

void TopologyFileTest::readsWhatItWrote() {
    for (unsigned seed = 1; seed <= 500; ++seed) {
        const Topology topology = RandomTopologies(seed).next();
        const std::string text = formatTopology(topology);
        const TopologyFile file = parseTopology(text, topology.file);
        QVERIFY2(file.problems.empty() && file.topology == topology,
                 ("seed " + std::to_string(seed) + "\n" + text).c_str());
    }
}

void TopologyFileTest::leavesDefaultsOut() {
    const Topology topology{.nodes = {{"a", Address::ofFile("a.db")}, {"my hub"}}, .captures = {{"c", "a"}}};
    QCOMPARE(formatTopology(topology).c_str(),
             "format = 1\n\n[node.a]\nsqlite = \"a.db\"\n\n[node.\"my hub\"]\n\n[capture.c]\nnode = \"a\"\n");
}

void TopologyFileTest::savingKeepsComments() {
    const test::Scratch scratch;
    const std::string before = "# The shop\n\nformat = 1\n\n# Live!\n[node.a]\n# Ask Wei\nsqlite = \"a.db\"\n";
    replaceFile(scratch / "t.toml", before);
    Topology topology = readTopology(scratch / "t.toml").topology;
    topology.nodes.push_back({"hub"});
    saveTopology(topology);
    QCOMPARE(QString::fromStdString(readFile(topology.file)), QString::fromStdString(before + "\n[node.hub]\n"));
}

void TopologyFileTest::refusesWhatIsNoTopologyFile() {
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", "CREATE TABLE t(x)");
    QVERIFY(firstProblem(readTopology(scratch / "none.toml")).contains("There is no topology file"));
    QVERIFY(firstProblem(readTopology(scratch.path())).contains("not a topology file"));
    QVERIFY(firstProblem(readTopology(scratch / "a.db")).contains("not a topology file"));
}

void TopologyFileTest::readsAndWritesRatesAndOperators() {
    const auto withRate = [](const std::string& rate) {
        return parseTopology("bus = { url = 'bus', operators = ['office'] }\n"
                             "propagation.p = { from = 'a', to = 'b', max_rate = " +
                                 rate + " }",
                             "/t.toml");
    };
    for (const auto& [typed, bytes] :
         {std::pair{"'100KB/s'", 102'400U}, {"'512kbit/s'", 64'000U}, {"'1 MB'", 1U << 20U}}) {
        const Topology topology = withRate(typed).topology;
        QCOMPARE(topology.propagations.at(0).maxRate, bytes);
        QCOMPARE(topology.bus.value().operators, std::vector<std::string>{"office"});
        QVERIFY(parseTopology(formatTopology(topology), "/t.toml").topology == topology);
    }
    for (const char* wrong : {"'fast'", "'0KB/s'", "'1KB/h'", "true"}) {
        QVERIFY2(firstProblem(withRate(wrong)).contains("takes a rate"), wrong);
    }
}

void TopologyFileTest::readsUnits() {
    QVERIFY(parseDuration("500ms") == 500ms);
    QVERIFY(parseDuration("1.5 h") == 90min);
    QVERIFY(parseSize("64kb") == 65536U);
    QCOMPARE(formatDuration(48h).c_str(), "2d");
    QCOMPARE(formatSize(1025).c_str(), "1025B");
    for (const char* wrong : {"", "5", "s", "-1s", "1.s", "1,5s", "1h30m", "15M", "999999999999d"}) {
        QVERIFY2(!parseDuration(wrong), wrong);
    }
    for (const char* wrong : {"64", "MB", "1e3KB", "16777216TB", "99999999999999999999B"}) {
        QVERIFY2(!parseSize(wrong), wrong);
    }
}

REDOWEAVE_SUITE(TopologyFileTest)
#include "TopologyFileTest.moc"
