#include "engine/features/check/Check.h"
#include "engine/features/check/CheckParts.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

using namespace redoweave;

namespace {

constexpr const char* shop = R"(
    CREATE TABLE t(id TEXT PRIMARY KEY, land, mail, at, g AS (at));
    CREATE TABLE u(id TEXT PRIMARY KEY, n))";

/// "a>b" makes the propagation "ab". A node in `captures` gets "a_c", one in `applies` "a_a"; others are relays.
QString network(const QString& wires, const QString& captures, const QString& applies) {
    QString text;
    for (const QChar node : QString("abcdh")) {
        if (wires.contains(node)) {
            text += QString((captures + applies).contains(node) ? "node.%1.sqlite = '%1.db'\n" : "node.%1.note = ''\n")
                        .arg(node);
            text += captures.contains(node) ? QString("capture.%1_c.node = '%1'\n").arg(node) : "";
            text += applies.contains(node) ? QString("apply.%1_a.node = '%1'\n").arg(node) : "";
        }
    }
    for (const QString& wire : wires.split(' ')) {
        text += QString("propagation.%1%2.from = '%1'\npropagation.%1%2.to = '%2'\n").arg(wire[0]).arg(wire[2]);
    }
    return text;
}

/// Each problem as "ELEMENT.KEY.ITEM CODE", with a '?' after a warning, sorted.
QString digest(const Problems& problems) {
    QStringList parts;
    for (const Problem& problem : problems) {
        parts << QString::fromStdString(problem.notice.element + (problem.key.empty() ? "" : "." + problem.key) +
                                        (problem.item < 0 ? "" : "." + std::to_string(problem.item)) + " " +
                                        problem.notice.code + (problem.severity == Severity::Warning ? "?" : ""));
    }
    parts.sort();
    return parts.join(", ");
}

/// Adds rows that share a beginning.
struct Rows {
    void operator()(const QString& more, const char* expected, const char* words = "") const {
        static int count = 0;
        QTest::addRow("%d %s", ++count, qPrintable(more)) << base + more << schema << expected << words;
    }
    /// Gives "ab" these positive rules.
    void include(const QString& rules, const char* expected, const char* words = "") const {
        (*this)("propagation.ab.include = [" + rules + "]", expected, words);
    }
    void steps(const QString& steps, const char* expected, const char* words = "") const {
        include("{ table = 't', transform = [" + steps + "] }", expected, words);
    }

    QString base;
    QString schema = shop;
};

const QString direct = network("a>b", "a", "b");

void addWays() {
    const Rows mesh{network("a>b b>a a>c c>a b>c c>b", "abc", "abc")};
    const auto all = [](const char* mode) {
        return QString("node.a.forward = '%1'\nnode.b.forward = '%1'\nnode.c.forward = '%1'\n").arg(mode);
    };
    mesh("", "a_a two_routes, b_a two_routes, c_a two_routes", "forward = \"none\"");
    mesh(all("none"), "");
    mesh(all("apply"), "a_a two_ways, b_a two_ways, c_a two_ways", "forward = \"none\"");
    Rows{network("a>b b>c c>a", "abc", "abc")}(all("apply"), "");
    Rows{network("a>b b>a b>c c>b", "abc", "abc")}(all("apply"), "");
    Rows{network("a>h h>b b>h h>c", "ab", "bc")}("node.b.forward = 'apply'", "");
    const Rows diamond{network("a>b a>c b>c", "ab", "bc") + "node.b.forward = 'apply'\n"};
    diamond("", "c_a two_ways", "on \"b\"");
    diamond.include("{ table = 'u' }", "c_a two_ways_with_rules?");

    const Rows chain{network("a>b b>c", "a", "bc")};
    chain("node.b.forward = 'apply'", "b.forward forward_needs_both, bc.from carries_nothing?, c_a apply_not_reached?");
    chain("node.b.forward = 'none'", "bc.from carries_nothing?, c_a apply_not_reached?");
    const Rows twice{direct + "capture.twin.node = 'a'\n"};
    twice("capture.twin.include = [{ table = 't' }]\ncapture.a_c.include = [{ table = 'u' }]", "");
    twice("capture.twin.include = [{ table = 't' }]", "b_a captures_overlap?", "\"t\"");

    const Rows star{network("a>h h>a b>h h>b h>c", "ab", "abc")};
    star("", "ha.include relay_feeds_siblings?", "origin");
    star("propagation.ha.include = [{ origin = '*' }]", "");
    Rows{network("a>h h>a b>h h>b", "ab", "ab")}("", "");

    const QString numbered = "CREATE TABLE t(id INTEGER PRIMARY KEY, v)";
    const Rows join{network("a>h c>h h>b", "ac", "b"), numbered};
    join("", "b_a.origin_column same_ids?");
    join("apply.b_a.origin_column = 'shop'\napply.b_a.instantiate = 'replace'", "");
    join("apply.b_a.origin_column = 'V'", "b_a.origin_column origin_column_exists");
    join("apply.b_a.instantiate = 'replace'", "b_a.instantiate replace_on_shared_table, b_a.origin_column same_ids?");
    join("apply.b_a.instantiate = 'replace'\npropagation.ah.include = [{ transform = [{ rename_table = 'x' }] }]", "");
    join("propagation.ah.include = [{ transform = [{ set_column = 'id', value = '-id' }] }]", "");
    join("apply.b_a.include = [{ origin = 'h' }, {}]",
         "b_a.include.0 rule_names_no_origin?, b_a.origin_column same_ids?");
    Rows{network("a>b b>c", "ab", "bc"), numbered}("node.b.forward = 'apply'", "");
    Rows{network("a>b b>a", "ab", "ab"), numbered}("", "a_a.origin_column same_ids?, b_a.origin_column same_ids?");
    Rows{network("a>b b>a", "ab", "ab")}("apply.b_a.instantiate = 'replace'", "b_a.instantiate replace_on_cycle");
}

void addNamesAndSchedules() {
    const Rows row{direct};
    row("rule_set.ab = {}", "ab duplicate_name");
    row("propagation.ab.include = 'none'", "ab.include unknown_rule_set");
    row("propagation.ab.exclude = 'secret'\nrule_set.secrets = {}", "ab.exclude mistyped_name", "secrets");
    row("propagation.ab.schedule = 'night'", "ab.schedule unknown_schedule");
    row.steps("{ function = 'f' }", "ab.include.0 unknown_function");
    row("function.f.steps = [{ function = 'g' }]\nfunction.g.steps = [{ drop_column = 'x' }, { function = 'f' }]",
        "f.steps.0 function_calls_itself, g.steps.1 function_calls_itself");
    for (const int depth : {12, 60}) { // The rule takes 2 ^ (depth + 1) steps.
        QString doubling = QString("function.f%1.steps = []\n").arg(depth);
        for (int i = 0; i < depth; ++i) {
            doubling +=
                QString("function.f%1.steps = [{ function = 'f%2' }, { function = 'f%2' }]\n").arg(i).arg(i + 1);
        }
        QTest::addRow("functions that double %d times", depth)
            << direct + doubling +
                   "propagation.ab.include = [{ transform = [{ function = 'f0' }, { rename_schema = 'main' }] }]"
            << row.schema << (depth == 12 ? "" : "ab.include.0 too_many_steps") << "";
    }
    row("schedule.s.time_zone = 'Berlin'", "s.time_zone unknown_time_zone");
    row("schedule.s.duration = '0s'", "s.duration zero_duration");
    row("propagation.ab.schedule = { duration = '1h', every = '0m' }", "ab.schedule zero_duration", "every");
    row("schedule.s.every = '1d'", "s.every window_never_closes?");
    row("schedule.s = { start = 2001-01-01T00:00:00Z, duration = '1h' }", "s.start window_passed?");
    row("schedule.s = { start = 2001-01-01T00:00:00Z, duration = '1h', every = '1d' }", "");
}

void addRules() {
    const Rows row{direct};
    for (const char* wrong : {"when = 'new.id = = 1'", "when = 'id = 1'", "subset = 'new.id'", "subset = 'nothing(x)'",
                              "transform = [{ set_column = 'x', value = '(' }]"}) {
        row.include(QString("{ table = 'none', %1 }").arg(wrong), "ab.include.0 expression_wrong");
    }
    row.include("{ subset = 't.land IN (1.5, 2) AND true', when = 'OLD.[id] OR payload' }", "");
    row("capture.a_c.exclude = [{ table = 't', subset = 'id' }]", "a_c.exclude.0 only_in_positive_set", "subset");
    row("apply.b_a.exclude = 's'\nrule_set.s.rules = [{ table = 't', transform = [{ drop_column = 'id' }] }]",
        "s.rules.0 only_in_positive_set", "b_a");
    row.steps("{ rename_table = 'SQLite_t' }", "ab.include.0 reserved_name");
    row.steps("{ rename_column = ['id', '_redoweave_1'] }", "ab.include.0 reserved_name");
    row.steps("{ add_column = 'c', type = 'INT UNIQUE' }", "ab.include.0 bad_column_type");
    row.steps("{ keep_columns = [] }", "ab.include.0 step_lacks_name");

    row.include("", "ab.include passes_nothing?");
    row("propagation.ab.exclude = [{ table = '*' }]", "ab.exclude.0 passes_nothing?");
    row.include("{ operations = [] }", "ab.include.0 rule_matches_nothing?");
    row.include("{ table = 't*' }, { table = 'u' }, { table = 't', subset = 'id' }", "ab.include.2 rule_shadowed?",
                "rule 1 comes");
    row.include("{ subset = 'id' }, { operations = ['insert'] }, { tag = 'x' }, {}", "");
    row("apply.b_a.include = [{ table = 't' }]\napply.b_a.exclude = [{ table = 'T' }]",
        "b_a.include.0 rule_overruled?");
    row.include("{ schema = 'public' }", "ab.include.0 rule_names_no_schema?");
    row.include("{ table = 't' }, { table = 'orders' }", "ab.include.1 rule_names_no_table?", "t, u");

    row.include("{ table = 't', subset = 'colour = 1' }", "ab.include.0 rule_lacks_column", "\"colour\"");
    row.include("{ table = 't', when = 'new.g' }", "ab.include.0 rule_lacks_column", "id, land, mail, at.");
    row.include("{ when = 'new.land' }", "");
    row.include("{ when = 'new.land AND old.colour' }", "ab.include.0 no_table_has_column", "\"colour\"");
    row.include("{ table = '*', subset = 'colour' }", "ab.include.0 pattern_finds_no_column?");
    Rows{direct, ""}.include("{ when = 'new.colour' }", "");
    row.steps("{ drop_column = 'g' }, { keep_columns = ['id', 'ma*'] }", "");
    row.steps("{ rename_column = ['mail', 'm'] }, { set_column = 'mail' }", "ab.include.0 rule_lacks_column",
              "\"mail\"");
    row.steps("{ drop_column = 'fax*' }", "ab.include.0 pattern_finds_no_column?");
    row.steps("{ add_column = 'c', value = 'fax' }", "ab.include.0 expression_lacks_column", "\"fax\"");
    row.steps("{ add_column = 'mail' }", "ab.include.0 column_twice");
    row.steps("{ set_column = 'id', value = 'random()' }", "ab.include.0 key_varies");
    row.steps("{ drop_column = 'id' }", "ab.include.0 key_dropped?");
    const Rows masked{direct + "propagation.ab.include = [{ table = 't', transform = [{ function = 'f' }] }, { table = "
                               "'u', transform = [{ function = 'f' }] }]\n"};
    masked("function.f.steps = [{ drop_column = 'mail' }, { drop_column = 'n' }]", "");
    masked("function.f.steps = [{ drop_column = 'mail' }, { drop_column = 'fax' }]", "f.steps.1 rule_lacks_column");

    // "b" does not exist yet, and passes on what it will hold.
    const Rows renamed{network("a>b b>c", "ab", "bc") + "node.b.forward = 'apply'\napply.b_a.origin_column = 'shop'\n" +
                       "capture.a_c.include = [{ table = 't', transform = [{ rename_table = 'p' }, { rename_column = "
                       "['mail', 'm'] }] }]\n"};
    renamed("propagation.bc.include = [{ table = 'p', subset = 'm AND shop' }]\napply.c_a.keys.p = ['m']", "");
    renamed("propagation.bc.include = [{ table = 'p', subset = 'mail' }]", "bc.include.0 rule_lacks_column");
    renamed("propagation.ab.exclude = [{ table = 't' }]", "ab.exclude.0 rule_names_no_table?");
    renamed("apply.b_a.keys.t = ['id']", "b_a.keys key_of_unknown_table");

    const Rows searched{direct, shop + QString("; CREATE VIRTUAL TABLE f USING fts5(mail, content='t')")};
    searched.include("{ table = 'f' }, { table = 't' }", "");
    searched.include("{ transform = [{ set_column = 'mail' }] }", "ab.include.0 virtual_table_left_out?");
    searched.include("{ table = 't', transform = [{ set_column = 'mail' }] }, {}", "");
    searched.include("{ table = 't', transform = [{ set_column = 'mail' }] }, { table = 'f' }",
                     "ab.include.0 virtual_table_leaks?");
    searched("propagation.ab.exclude = [{ table = 't' }]", "");
    searched("propagation.ab.exclude = [{ table = 't' }]\npropagation.ab.include = [{ table = 'f' }]",
             "ab.exclude virtual_table_leaks?");
    searched("propagation.ab.exclude = [{ table = 't' }]\napply.b_a.exclude = [{ table = 'f' }]", "");
    Rows{direct, "CREATE TABLE log(x)"}("propagation.ab.exclude = [{ table = 'log' }]", "");
}

void addLogging() {
    const Rows row{direct + "capture.a_c.supplemental_logging = 'key'\n"};
    row("capture.a_c.include = [{ subset = 'land' }]", "");
    row.include("{ subset = 'land' }", "ab.include.0 needs_logging", "on \"a_c\"");
    row.include("{ subset = 'land', operations = ['insert'] }", "");
    row.include("{ when = 'new.id' }", "");
    row.include("{ when = 'new.land' }", "ab.include.0 needs_logging");
    row.include("{ when = 'new.land', operations = ['insert', 'delete'] }", "");
    row.include("{ when = 'old.land', operations = ['delete'] }", "ab.include.0 needs_logging");
    row("capture.a_c.exclude = [{ operations = ['update', 'delete'] }]\napply.b_a.include = [{ subset = 'land' }]", "");
    row.steps("{ set_column = 'mail', value = 'lower(mail)' }", "");
    row.steps("{ set_column = 'mail', value = 'land || mail' }", "ab.include.0 needs_logging");
    row.steps("{ drop_column = 'id' }", "ab.include.0 key_dropped?, ab.include.0 needs_logging");
    row("apply.b_a.keys.t = ['mail']", "b_a.keys needs_logging");
    row("apply.b_a.conflicts = [{ table = 't', method = 'maximum', by = 'at' }]", "b_a.conflicts.0 needs_logging");
    row("apply.b_a.conflicts = [{ method = 'overwrite', columns = ['at'] }, { method = 'discard' }]", "");
}

void addHandlers() {
    const auto one = [](const char* keys, const char* expected) {
        Rows{direct}(QString("apply.b_a.conflicts = [{ %1 }]").arg(keys), expected);
    };
    one("table = 't', method = 'minimum'", "b_a.conflicts.0 handler_needs_by");
    one("table = 't', method = 'minimum', by = 'at', columns = ['mail']", "");
    one("table = 't', method = 'minimum', by = 'when'", "b_a.conflicts.0 handler_lacks_column");
    one("table = 't', method = 'additive', columns = ['n']", "b_a.conflicts.0 handler_lacks_column");
    one("table = '*', method = 'additive', columns = ['n']", "");
    one("table = 't', method = 'maximum', by = 'mail', columns = ['*l*']", "");
    one("table = 't', method = 'additive', columns = ['n*']", "b_a.conflicts.0 pattern_finds_no_column?");
    one("table = 't', method = 'discard', columns = ['ID']", "b_a.conflicts.0 handler_on_key");
    one("table = 'x', method = 'discard'", "b_a.conflicts.0 handler_names_no_table?");

    const auto two = [](const char* atA, const char* atB, const char* expected, const char* more = "") {
        Rows{network("a>b b>a", "ab", "ab")}(
            QString("apply.a_a.conflicts = [%1]\napply.b_a.conflicts = [%2]\n%3").arg(atA, atB, more), expected);
    };
    const char* overwrite = "{ table = 't', method = 'overwrite' }";
    const char* discard = "{ table = 't', method = 'discard' }";
    const char* latest = "{ table = 't', method = 'maximum', by = 'at' }";
    two(latest, latest, "");
    two(overwrite, discard, "");
    two(overwrite, overwrite, "a_a.conflicts.0 handlers_swap?, b_a.conflicts.0 handlers_swap?");
    two(discard, discard, "a_a.conflicts.0 handlers_swap?, b_a.conflicts.0 handlers_swap?");
    two(latest, overwrite, "a_a.conflicts.0 handlers_differ?, b_a.conflicts.0 handlers_differ?");
    two(latest, "", "a_a.conflicts.0 handler_one_sided?");
    two(overwrite, "", "", "propagation.ab.exclude = [{ table = 't' }]\nnode.b.note = 'has t of its own'");
}

void addActions() {
    const Rows rows{direct + "queue.q.node = 'b'\nclient.r.queue = 'q'\n"};
    const auto rule = [&](const QString& keys, const char* expected, const QString& more = {}) {
        rows("apply.b_a.include = [{ " + keys + " }]\n" + more, expected);
    };
    rule("table = 't', handler = 'INSERT INTO log VALUES (:old_ID, :new_mail, :operation)'", "");
    rule("table = 't', handler = 'SELECT :new_nope'", "b_a.include.0 handler_parameter_unknown");
    rule("handler = 'SELECT :nope'", "b_a.include.0 handler_parameter_unknown");
    rule("handler = 'COMMIT'", "b_a.include.0 handler_forbidden");
    rule("table = 't', handler = 'SELECT :old_shop'", "", "apply.b_a.origin_column = 'shop'");
    const char* sparing = "capture.a_c.supplemental_logging = 'key'";
    rule("table = 't', handler = 'SELECT :old_mail'", "b_a.include.0 needs_logging", sparing);
    rule("table = 't', operations = 'insert', handler = 'SELECT :new_mail'", "", sparing);
    rule("enqueue_to = 'a'", "b_a.include.0 foreign_queue");
    rule("execute = false", "b_a.include.0 rule_does_nothing?");
    rule("enqueue_to = 'q'", "b_a.include.0 payload_refused", "queue.q.payload = 'json'");
    rule("enqueue_to = 'q', operations = 'message'", "", "queue.q.payload = 'json'");
    rows("propagation.ab.include = [{ handler = 'SELECT 1' }]", "ab.include.0 only_in_apply");
    rows("node.b.queue.payload = 'text'", "ab.to payload_refused");

    const Rows shared{network("a>b c>b", "ac", "b") + "apply.b_a.instantiate = 'replace'\n",
                      "CREATE TABLE t(id INTEGER PRIMARY KEY); CREATE TABLE keyless(x)"};
    shared("apply.b_a.include = [{ handler = 'INSERT INTO log VALUES (:table)' }]", "");
    shared("apply.b_a.include = [{ enqueue_to = 'b', execute = false }]", "");
    shared("apply.b_a.include = [{ table = 't', handler = 'INSERT INTO t VALUES (:new_id)' }]",
           "b_a.instantiate replace_on_shared_table, b_a.origin_column same_ids?");
}

void addPrivileges() {
    const QString parts = direct + "function.f.steps = { function = 'g' }\nfunction.g.steps = { drop_column = 'n' }\n"
                                   "rule_set.s.rules = { transform = { function = 'f' } }\n"
                                   "queue.q.node = 'a'\nclient.r.queue = 'q'\n"
                                   "propagation.aq = { from = 'a', to = 'q' }\npropagation.ab.include = 's'\n";
    const Rows owned{parts + "node.a.queue.owner = 'op'\n"};
    owned("rule_set.s.owner = 'sec'", "ab.include may_not_execute", "\"op\"");
    owned("rule_set.s.owner = 'sec'\nrule_set.s.execute = ['op']", "");
    owned("function.g.owner = 'sec'\nfunction.g.execute = ['other']", "ab.include may_not_execute", "\"g\"");
    owned("function.g.owner = 'op'", "");
    owned("queue.q.owner = 'sec'", "aq.to may_not_enqueue");
    owned("queue.q.owner = 'sec'\nqueue.q.enqueue = ['op']", "");
    owned("node.b.queue.owner = 'sec'", "");
    Rows{parts}("rule_set.s.owner = 'sec'", "ab.include owner_needed");
}

} // namespace

class NetworkCheckTest : public QObject {
    Q_OBJECT

private slots:
    void findsEachMistake_data();
    void findsEachMistake();
    void givesARulesOwnLine();
    void copesWithAHundredNodes_data();
    void copesWithAHundredNodes();
};

void NetworkCheckTest::findsEachMistake_data() {
    for (const char* column : {"text", "schema", "expected", "words"}) {
        QTest::addColumn<QString>(column);
    }
    addWays();
    addNamesAndSchedules();
    addRules();
    addLogging();
    addHandlers();
    addActions();
    addPrivileges();
}

void NetworkCheckTest::findsEachMistake() {
    QFETCH(QString, text);
    QFETCH(QString, schema);
    QFETCH(QString, words);
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", schema.toStdString());
    if (text.contains("capture.c_c")) {
        test::createDatabase(scratch / "c.db", schema.toStdString());
    }
    if (text.contains("of its own")) {
        test::createDatabase(scratch / "b.db", schema.toStdString());
    }
    const Problems found = checkFile(parseTopology(text.toStdString(), scratch / "t.toml"));
    QTEST(digest(found), "expected");
    for (const Problem& problem : found) {
        const QString said = QString::fromStdString(describe(problem.notice));
        QVERIFY2(problem.line > 0 && said.contains(words) && !said.contains('%') && !remedyOf(problem.notice).empty(),
                 qPrintable(said));
    }
}

void NetworkCheckTest::givesARulesOwnLine() {
    const test::Scratch scratch;
    test::createDatabase(scratch / "a.db", shop);
    const QString text = "apply.b_a.include = [\n{ table = 'u' },\n{ table = 't', subset = 'x' },\n]\n" + direct;
    QCOMPARE(checkFile(parseTopology(text.toStdString(), scratch / "t.toml")).at(0).line, 3);
}

void NetworkCheckTest::copesWithAHundredNodes_data() {
    QTest::addColumn<int>("forward");
    QTest::addColumn<int>("stride");
    QTest::addColumn<bool>("sound");
    for (const Forward forward : {Forward::Queue, Forward::Apply}) {
        QTest::addRow("two-way line %d", static_cast<int>(forward)) << static_cast<int>(forward) << -1 << true;
        QTest::addRow("braid %d", static_cast<int>(forward)) << static_cast<int>(forward) << 2 << false;
    }
}

/// A braid has more ways than could ever be listed.
void NetworkCheckTest::copesWithAHundredNodes() {
    QFETCH(int, forward);
    QFETCH(int, stride);
    Topology topology;
    for (int i = 0; i < 100; ++i) {
        const std::string node = std::to_string(i);
        topology.nodes.push_back(
            {.name = node, .address = Address::ofFile(node), .forward = static_cast<Forward>(forward)});
        topology.captures.push_back({"c" + node, node});
        topology.applies.push_back({"a" + node, node});
        for (const int other : {i + 1, i + stride}) {
            if (other >= 0 && other < 100) {
                topology.propagations.push_back({node + ">" + std::to_string(other), node, std::to_string(other)});
            }
        }
    }
    const Problems found = checkStructure(topology);
    QTEST(!hasErrors(found), "sound");
    QVERIFY(found.size() <= 100);
}

REDOWEAVE_SUITE(NetworkCheckTest)
#include "NetworkCheckTest.moc"
