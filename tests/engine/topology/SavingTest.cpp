#include "engine/platform/File.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <future>
#include <random>

using namespace redoweave;
using namespace std::chrono_literals;

namespace {

using Edit = std::function<void(Topology&)>;

constexpr const char* typed = R"(# The shop
format = 1   # one

propagation.up = {from='a',to='hub'}  # inline
propagation.down.from = 'hub'
propagation.down.to   = "b" # dotted
propagation.down.schedule = { every = "24h", duration = '120m', latency = "0s" }

# ---- free-standing ----

# Live!
[node.a]
  sqlite = 'a.db'   # ask Wei
  forward = "queue"
  note = '''
# no comment
[node.nor_a_header]'''

[capture.c]
node = "a"
switch_to_wal = true # agreed
include = [ # opening
    # first
    {table="t", transform=[{drop_column='fax'}, {function='f'}]},  # beside first
    { table = 'u', operations = 'insert' } # beside second
    # closing
]

[node."hub".queue]
memory = "1024KB"

# The target
[node.b]
sqlite = "b.db"
# position = [1, 2]

[apply.put]
node = "b"

# counters
[[apply.put.conflicts]]
method = "additive" # adds
columns = ["n"]

[[apply.put.conflicts]]
method = "overwrite"

# The end
)";

/// `text` after one save.
QString saved(const std::string& text, const Edit& edit) {
    const test::Scratch scratch;
    replaceFile(scratch / "t.toml", text);
    Topology topology = readTopology(scratch / "t.toml").topology;
    edit(topology);
    saveTopology(topology);
    return readTopology(topology.file).topology == topology ? QString::fromStdString(readFile(topology.file))
                                                            : "misread";
}

std::vector<Rule>& rules(Topology& topology) {
    return topology.captures[0].rules.include->rules;
}

/// One of the things that the window can do.
void editAtRandom(Topology& topology, std::mt19937& random) {
    const auto below = [&](std::size_t bound) { return static_cast<std::ptrdiff_t>(random() % bound); };
    const std::string word = "w " + std::to_string(random());
    const auto stir = [&](auto& list, const auto& fresh) -> auto& {
        const auto choice = below(5);
        if (choice == 0 || list.empty()) {
            return *list.insert(list.begin() + below(list.size() + 1), fresh);
        }
        if (choice == 1 && list.size() > 1) {
            list.erase(list.begin() + below(list.size()));
        }
        return *(list.begin() + below(list.size()));
    };
    const std::vector<std::function<void()>> edits{
        [&] { stir(topology.nodes, NodeSpec{word}).name = word; },
        [&] { stir(topology.nodes, NodeSpec{word}).queue.memory = below(2) == 0 ? QueueLimits().memory : random(); },
        [&] { stir(topology.nodes, NodeSpec{word}).address = below(2) == 0 ? Address::ofFile(word) : Address(); },
        [&] {
            stir(topology.propagations, PropagationSpec{word}).schedule = {{}, below(2) == 0 ? word : ""};
        },
        [&] { stir(topology.propagations, PropagationSpec{word}).schedule = {{.every = 1h * below(30)}}; },
        [&] {
            stir(topology.propagations, PropagationSpec{word}).rules.exclude = RuleList{{{.tag = word}, {}}};
        },
        [&] { stir(topology.ruleSets, RuleSetSpec{word}).note = word + "\n#"; },
        [&] { stir(rules(topology), Rule()).when = below(2) == 0 ? word : ""; },
        [&] {
            stir(stir(rules(topology), Rule()).transform, TransformStep{.names = {word}}).kind =
                TransformStep::Kind::SetColumn;
        },
        [&] { std::shuffle(rules(topology).begin(), rules(topology).end(), random); },
        [&] { stir(stir(topology.applies[0].conflicts, ConflictHandler{word}).columns, word) = word; },
        [&] { stir(topology.nodes, NodeSpec{word}).directories[below(2) == 0 ? "docs" : "a.b"] = word; },
        [&] { stir(stir(topology.nodes, NodeSpec{word}).queue.enqueue, word) = word; },
        [&] { stir(topology.queues, QueueSpec{word}).limits.payload = static_cast<PayloadType>(below(5)); },
        [&] { stir(topology.clients, ClientSpec{word}).queue = word; },
        [&] {
            stir(topology.ruleSets, RuleSetSpec{word}).ownership = {word, {word, "x"}};
        },
        [&] { stir(rules(topology), Rule()).handler = word + ";\nSELECT '\"'"; },
        [&] { stir(rules(topology), Rule{.enqueueTo = word}).execute = below(2) == 0; },
        [&] { topology.applies[0].keys[below(2) == 0 ? "t" : "a.b"] = {word}; }};
    (*(edits.begin() + below(edits.size())))();
}

} // namespace

Q_DECLARE_METATYPE(Edit)

class SavingTest : public QObject {
    Q_OBJECT

private slots:
    void changesOnlyWhatWasEdited_data();
    void changesOnlyWhatWasEdited();
    void keepsTheEncoding();
    void twoThreadsMayReplaceOneFile();
    void randomEditsAreAllMadeInPlace();
    void rewritesAFileThatItCannotEdit();
};

void SavingTest::changesOnlyWhatWasEdited_data() {
    QTest::addColumn<Edit>("edit");
    QTest::addColumn<QStringList>("replacements");
    const auto row = [](const char* name, const Edit& edit, const QStringList& replacements) {
        QTest::newRow(name) << edit << replacements;
    };
    const QString first =
        "    # first\n    {table=\"t\", transform=[{drop_column='fax'}, {function='f'}]},  # beside first\n";
    const QString counters = "# counters\n[[apply.put.conflicts]]\nmethod = \"additive\" # adds\ncolumns = [\"n\"]\n\n";
    row("nothing", [](Topology&) {}, {});
    row("a value", [](Topology& t) { t.nodes[0].address = Address::ofFile("c.db"); }, {"'a.db'", "\"c.db\""});
    row("a typed default", [](Topology& t) { t.nodes[0].forward = Forward::None; }, {"\"queue\"", "\"none\""});
    row("back to the default", [](Topology& t) { t.captures[0].switchToWal = false; }, {"switch_to_wal = true ", ""});
    row("a new key",
        [](Topology& t) {
            t.nodes[0].position = {1, 2};
        },
        {"header]'''\n", "header]'''\n  position = [1, 2]\n"});
    row("a new inline key", [](Topology& t) { t.propagations[0].enabled = false; },
        {"to='hub'", "to='hub', enabled = false"});
    row("a new dotted key", [](Topology& t) { t.propagations[1].note = "n"; },
        {"\"0s\" }\n", "\"0s\" }\npropagation.down.note = \"n\"\n"});
    row("in an inline table", [](Topology& t) { t.propagations[1].schedule.own.every.reset(); },
        {"every = \"24h\", ", ""});
    row("in a sub-table", [](Topology& t) { t.nodes[1].queue.maxSize = 1024; },
        {"1024KB\"\n", "1024KB\"\nmax_size = \"1KB\"\n"});
    row("beside a sub-table", [](Topology& t) { t.nodes[1].note = "n"; },
        {"[node.\"hub\"", "[node.hub]\nnote = \"n\"\n\n[node.\"hub\""});
    row("an element's last key", [](Topology& t) { t.nodes[1].queue = {}; },
        {"[node.\"hub\".queue]\nmemory = \"1024KB\"", "[node.hub]"});
    row("a step", [](Topology& t) { rules(t)[0].transform[1].names = {"g"}; }, {"'f'", "\"g\""});
    row("a new rule", [](Topology& t) { rules(t).insert(rules(t).begin(), {.table = "n"}); },
        {"# opening\n", "# opening\n    { table = \"n\" },\n", "'insert' }", "'insert' },"});
    row("a rule moved", [](Topology& t) { std::swap(rules(t)[0], rules(t)[1]); },
        {first, "", "    # closing", first + "    # closing", "'insert' }", "'insert' },"});
    row("a rule removed", [](Topology& t) { rules(t).erase(rules(t).begin()); },
        {first, "", "'insert' }", "'insert' },"});
    row("a handler", [](Topology& t) { t.applies[0].conflicts[0].columns.emplace_back("m"); },
        {"[\"n\"]", R"(["n", "m"])"});
    row("a handler moved", [](Topology& t) { std::swap(t.applies[0].conflicts[0], t.applies[0].conflicts[1]); },
        {counters, "", "# The end", counters + "# The end"});
    row("a new element", [](Topology& t) { t.nodes.push_back({"c"}); }, {"[apply.put]", "[node.c]\n\n[apply.put]"});
    row("a new kind", [](Topology& t) { t.schedules.push_back({"s"}); },
        {"# The end\n", "# The end\n\n[schedule.s]\n"});
    row("a new inline element",
        [](Topology& t) {
            t.propagations.push_back({"p", "a"});
        },
        {"\"0s\" }\n", "\"0s\" }\npropagation.p = { from = \"a\" }\n"});
    row("an element removed", [](Topology& t) { t.nodes.erase(t.nodes.begin() + 1); },
        {"[node.\"hub\".queue]\nmemory = \"1024KB\"\n\n", ""});
    row("renamed",
        [](Topology& t) {
            t.nodes[2].name = t.propagations[1].to = t.applies[0].node = "店";
            t.propagations[1].name = "out";
            t.applies[0].name = "in";
        },
        {"node.b]", "node.\"店\"]", "\"b\"", "\"店\"", ".down", ".out", ".put", ".in"});
}

void SavingTest::changesOnlyWhatWasEdited() {
    QFETCH(Edit, edit);
    QFETCH(QStringList, replacements);
    QString expected = typed;
    for (qsizetype i = 0; i < replacements.size(); i += 2) {
        QVERIFY(expected.contains(replacements[i]));
        expected.replace(replacements[i], replacements[i + 1]);
    }
    const QString actual = saved(typed, edit);
    QVERIFY2(actual == expected, qPrintable(actual));
}

void SavingTest::keepsTheEncoding() {
    const test::Scratch scratch;
    const std::string windows = "\xef\xbb\xbf[node.a]\r\nnote = 'x' # y";
    replaceFile(scratch / "t.toml", windows);
    Topology topology = readTopology(scratch / "t.toml").topology;
    saveTopology(topology);
    QCOMPARE(readFile(topology.file), windows);
    topology.nodes[0].address = Address::ofFile("a");
    saveTopology(topology);
    QCOMPARE(readFile(topology.file), windows + "\r\nsqlite = \"a\"\r\n");
}

void SavingTest::twoThreadsMayReplaceOneFile() {
    const test::Scratch scratch;
    const std::string ours(1000, 'a');
    const std::string theirs(10, 'b');
    const auto staysWhole = [&](const std::string& text) {
        bool whole = true;
        for (int round = 0; whole && round < 50; ++round) {
            replaceFile(scratch / "t.toml", text);
            const std::string found = readFile(scratch / "t.toml");
            whole = found == ours || found == theirs;
        }
        return whole;
    };
    std::future<bool> other = std::async(std::launch::async, staysWhole, theirs);
    QVERIFY(staysWhole(ours));
    QVERIFY(other.get());
}

void SavingTest::randomEditsAreAllMadeInPlace() {
    for (unsigned seed = 1; seed <= 15; ++seed) {
        std::mt19937 random(seed);
        QString text = typed;
        for (int save = 0; save < 10; ++save) {
            const QString next = saved(text.toStdString(), [&](Topology& topology) {
                for (auto edits = random() % 4; edits > 0; --edits) {
                    editAtRandom(topology, random);
                }
            });
            // A file that is written anew has neither.
            QVERIFY2(next.contains("format = 1   # one") && next.contains("free-standing"),
                     qPrintable(QString("seed %1\n%2\n%3").arg(seed).arg(text, next)));
            text = next;
        }
    }
}

void SavingTest::rewritesAFileThatItCannotEdit() {
    QCOMPARE(saved("# Live\n[node.a]\ncolour = 1\n", [](Topology&) {}), "format = 1\n\n# Live\n[node.a]\n");
    QCOMPARE(saved("# Head\n\n[node.a]\nnote = 'é' # beside\ncolour = 1\n", [](Topology&) {}),
             "# Head\n\nformat = 1\n\n[node.a]\n# beside\nnote = \"é\"\n");
    QCOMPARE(saved("[node.a]\n[node.b]\n", [](Topology& t) { std::swap(t.nodes[0], t.nodes[1]); }),
             "format = 1\n\n[node.b]\n\n[node.a]\n");
}

REDOWEAVE_SUITE(SavingTest)
#include "SavingTest.moc"
