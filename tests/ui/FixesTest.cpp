#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/theme/Wording.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// The buttons that come with a problem.
class FixesTest : public QObject {
    Q_OBJECT

    static bool has(Desk& desk, const QString& code) {
        const Problems& problems = desk.workspace.problems();
        return std::any_of(problems.begin(), problems.end(),
                           [&](const Problem& one) { return toQt(one.notice.code) == code; });
    }

    static bool hasErrorCounts(const Desk& desk, std::uint64_t atTarget, std::uint64_t atFar) {
        const auto& applies = desk.workspace.snapshot().applies;
        return eventually(
            [&] { return applies.at("target_apply").errors == atTarget && applies.at("far_apply").errors == atFar; });
    }

    /// Keys that follow those of the chain's capture.
    static void add(const char* code, const QString& keys, const char* fix, const char* script = "") {
        QTest::addRow("%s: %s", code, fix) << code << keys << fix << script;
    }

    static QString farWire(const QString& from, const QString& keys = {}) {
        return "[node.far]\nsqlite = 'far.db'\n[apply.far_apply]\nnode = 'far'\n[propagation.p]\nto = 'far'\nfrom = '" +
               from + "'\n" + keys + "\n";
    }

    static QString middle(const QString& forward) {
        return "[node.mid]\nsqlite = 'mid.db'\nforward = '" + forward +
               "'\n[apply.m]\nnode = 'mid'\n[propagation.in]\nfrom = 'shop'\nto = 'mid'\n" + farWire("mid");
    }

    static void addRoutes() {
        const QString sibling =
            "[node.far]\nsqlite = 'far.db'\n[capture.c]\nnode = 'far'\n[propagation.up]\nfrom = 'far'\nto = 'relay'\n";
        add("forward_needs_both", middle("apply"), "Add what it lacks");
        add("forward_needs_both", middle("apply"), "Forward by queue");
        add("carries_nothing", middle("none"), "Forward by queue");
        add("relay_feeds_siblings",
            sibling + "[apply.a]\nnode = 'far'\n[apply.b]\nnode = 'shop'\n[propagation.down]\nfrom = 'relay'\nto = "
                      "'far'\n[propagation.back]\nfrom = 'relay'\nto = 'shop'",
            "It is meant");
        add("same_ids", sibling, "Add an origin column");
        add("replace_on_shared_table",
            sibling + "[node.all]\nsqlite = 'all.db'\n[apply.a]\nnode = 'all'\ninstantiate = "
                      "'replace'\n[propagation.p]\nfrom = 'relay'\nto = 'all'",
            "Only add what is missing");
        add("mistyped_name", farWire("Shop"), "Use shop");
    }

    static void addRules() {
        const char* search = "CREATE VIRTUAL TABLE found USING fts5(name, content='item')";
        add("passes_nothing", "include = []", "Let all pass");
        add("passes_nothing", "exclude = [{ table = '*' }]", "Remove the rule");
        add("rule_matches_nothing", "include = [{ operations = [] }, {}]", "Remove the rule");
        add("rule_shadowed", "include = 's'\n[rule_set.s]\nrules = [{}, { table = 'item' }]", "Remove the rule");
        add("rule_overruled", "include = [{ table = 'other' }, { table = 'item' }]\nexclude = [{ table = 'other' }]",
            "Remove the rule", "CREATE TABLE other(id INTEGER PRIMARY KEY)");
        add("virtual_table_leaks",
            "include = [{ table = 'item', transform = [{ set_column = 'name' }] }, { table = 'found' }, {}]",
            "Leave out found", search);
        add("virtual_table_left_out", "include = [{ transform = [{ set_column = 'name' }] }]", "Leave out found",
            search);
    }

private slots:
    void aFixTakesItsOwnProblemAwayInOneUndoStep_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("fix");
        QTest::addColumn<QString>("script");
        addRoutes();
        addRules();
        add("handler_on_key",
            "[apply.a]\nnode = 'far'\nconflicts = [{ table = 'item', method = 'discard', columns = ['ID', 'name'] "
            "}]\n[node.far]\nsqlite = 'far.db'\n[propagation.p]\nfrom = 'shop'\nto = 'far'",
            "Take ID out of its columns");
    }

    void aFixTakesItsOwnProblemAwayInOneUndoStep() {
        QFETCH(QString, code);
        QFETCH(QString, keys);
        QFETCH(QString, fix);
        QFETCH(QString, script);
        Desk desk;
        for (const char* file : {"mid.db", "far.db"}) {
            createDatabase(desk.folder / file, "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT)");
        }
        runSql(desk.folder / "shop.db", script.toStdString());
        desk.openChain(keys.toStdString());
        desk.trigger("problems");
        const auto checked = [&] {
            const bool done = eventually([&] { return !desk.workspace.checker().isBusy(); });
            Desk::settle();
            return done;
        };
        QVERIFY(checked() && has(desk, code));
        const Topology before = desk.topology();
        desk.press(fix);
        QVERIFY(checked() && !has(desk, code));
        QVERIFY(!hasErrors(desk.workspace.problems()));
        desk.trigger("undo");
        QVERIFY(desk.topology() == before);
    }

    void aMissingFileIsChosenFromItsProblem() {
        Desk desk;
        desk.openText("format = 1\n[node.shop]\nsqlite = 'gone.db'\n[capture.c]\nnode = 'shop'\n");
        desk.trigger("problems");
        desk.willAnswer(toQt(desk.folder / "shop.db"));
        desk.press("Choose a file…");
        QTRY_COMPARE_WITH_TIMEOUT(desk.topology().nodes[0].address.file(), "shop.db", patience);
    }

    void aHeldCatchUpIsResumedWithItsDeletes() {
        Watch desk("on_gap = 'hold'\n");
        QVERIFY(desk.stop());
        desk.atShop("DELETE FROM item WHERE id = 1; PRAGMA wal_checkpoint(TRUNCATE)");
        desk.trigger("start");
        desk.click(desk.pointOf("shop"));
        desk.press("Resume");
        QVERIFY(desk.caughtUp());
    }

    void deletingAllErrorsOfAnApplyLeavesThoseOfOthers() {
        Watch desk(farWire("relay").toStdString());
        QTRY_COMPARE_WITH_TIMEOUT(contents(desk.folder / "far.db"), contents(desk.folder / "shop.db"), patience);
        for (const char* file : {"target.db", "far.db"}) {
            runSql(desk.folder / file, "INSERT INTO item VALUES (3, 'in the way')");
        }
        desk.atShop("INSERT INTO item VALUES (3, 'cog')");
        QVERIFY(hasErrorCounts(desk, 1, 1));
        desk.show("target_apply", "switch");
        desk.willAnswer("Delete all");
        desk.press("Delete all");
        QVERIFY(hasErrorCounts(desk, 0, 1));
        QVERIFY(desk.targetRows().contains("in the way"));
    }
};

REDOWEAVE_SUITE(FixesTest)
#include "FixesTest.moc"
