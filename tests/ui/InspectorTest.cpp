#include "engine/features/preview/RuleCounts.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/theme/Wording.h"

#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QSpinBox>
#include <QTreeWidget>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// Rules, transformations, schedules, handlers and shared definitions, as the inspector sets them.
class InspectorTest : public QObject {
    Q_OBJECT

    static constexpr const char* wire = "relay_to_target";

    static void addTables(const Desk& desk) {
        runSql(desk.folder / "shop.db", "CREATE TABLE sale(id INTEGER PRIMARY KEY, country TEXT, total REAL);"
                                        "INSERT INTO sale VALUES (1, 'br', 5), (2, 'br', 50), (3, 'de', 70);"
                                        "CREATE TABLE scrap(line)");
    }

    /// Whether saving gives a file that means what `expected` does.
    static bool savesAs(const Desk& desk, const std::string& expected) {
        desk.trigger("save");
        const TopologyFile saved = readTopology(desk.topology().file);
        const TopologyFile wanted = parseTopology(expected, desk.topology().file);
        Topology found = saved.topology;
        forEachMember([&](auto list) {
            std::erase_if(found.*list, [&](const auto& one) { return !wanted.topology.hasName(one.name); });
        });
        for (NodeSpec& node : found.nodes) {
            node.position.reset();
        }
        if (found != wanted.topology) {
            qWarning("%s", formatTopology(found).c_str());
        }
        return saved.problems.empty() && wanted.problems.empty() && saved.topology == desk.topology() &&
               found == wanted.topology;
    }

    static QTreeWidget& checklist(Desk& desk, const std::string& stage, int tables) {
        desk.show(stage, "tables");
        auto& tree = desk.find<QTreeWidget>(toQt(stage + ".tables"));
        if (!eventually([&] { return tree.topLevelItemCount() == tables; })) {
            throw std::runtime_error("The checklist never had its tables");
        }
        return tree;
    }

    static void tick(const QTreeWidget& tree, const QString& table, bool on) {
        tree.findItems(table, Qt::MatchExactly).at(0)->setCheckState(0, on ? Qt::Checked : Qt::Unchecked);
        Desk::settle();
    }

private slots:
    void everyKeyOfARuleAndEveryStepIsSaved() {
        Desk desk;
        desk.openChain();
        desk.show(wire, "include.from");
        desk.add("relay_to_target.include");
        const QString rule = "relay_to_target.include.0.";
        for (const auto& [key, text] : {std::pair("table", "item"),
                                        {"schema", "main"},
                                        {"origin", "shop"},
                                        {"tag", "t*"},
                                        {"when", "new.id > 0"},
                                        {"subset", "id < 9"},
                                        {"note", "why"}}) {
            desk.type(rule + key, text);
        }
        desk.clickOn(rule + "operations.truncate");
        desk.clickOn(rule + "operations.message");
        const std::vector<std::vector<std::pair<const char*, const char*>>> steps{
            {{"names", R"(id, name, "a, b")"}},
            {{"name", "x"}},
            {{"name", "name"}, {"to", "title"}},
            {{"name", "region"}, {"type", "TEXT"}, {"value", "'eu'"}},
            {{"name", "title"}, {"value", "lower(title)"}},
            {{"name", "goods"}},
            {{"name", "s"}},
            {}};
        for (std::size_t kind = 0; kind < steps.size(); ++kind) {
            desk.add(rule + "transform", static_cast<int>(kind));
            for (const auto& [key, text] : steps[kind]) {
                desk.type(rule + QString("transform.%1.%2").arg(kind).arg(key), text);
            }
        }
        desk.add("relay_to_target.exclude");
        desk.clickOn("relay_to_target.exclude.0.untagged");
        desk.show("function", "name");
        desk.add("function.steps", 1);
        desk.type("function.steps.0.name", "secret");
        desk.type("function.note", "masks");
        desk.type("function.name", "mask");
        QVERIFY(savesAs(desk, R"toml(
            [propagation.relay_to_target]
            from = 'relay'
            to = 'target'
            exclude = [{ tag = '' }]
            [[propagation.relay_to_target.include]]
            schema = 'main'
            table = 'item'
            operations = ['insert', 'update', 'delete', 'ddl']
            origin = 'shop'
            tag = 't*'
            when = 'new.id > 0'
            subset = 'id < 9'
            note = 'why'
            transform = [{ keep_columns = ['id', 'name', 'a, b'] }, { drop_column = 'x' },
                { rename_column = ['name', 'title'] }, { add_column = 'region', type = 'TEXT', value = "'eu'" },
                { set_column = 'title', value = 'lower(title)' }, { rename_table = 'goods' },
                { rename_schema = 's' }, { function = 'mask' }]
            [function.mask]
            steps = [{ drop_column = 'secret' }]
            note = 'masks')toml"));
    }

    void everyKeyOfANodeAndItsPartsIsSaved() {
        Desk desk;
        desk.openChain();
        desk.show("target", "name");
        desk.choose("target.forward", "Apply forwarding");
        desk.type("target_apply.origin_column", "site");
        desk.add("target", 0);
        desk.find<QSpinBox>("target_queue.memory").setValue(5);
        desk.find<QSpinBox>("target_queue.max_size").setValue(3);
        desk.type("target_queue.note", "q");
        desk.show("target", "name");
        desk.add("target", 1);
        desk.choose("target_capture.queue", "target_queue");
        desk.add("target", 2);
        desk.clickOn("target_apply2.remove");
        desk.show("target_apply", "conflicts.add");
        desk.add("target_apply.conflicts");
        desk.add("target_apply.conflicts");
        desk.type("target_apply.conflicts.1.table", "item");
        desk.type("target_apply.conflicts.1.columns", "name, id");
        desk.choose("target_apply.conflicts.1.method", "Greatest wins");
        desk.type("target_apply.conflicts.1.by", "id");
        desk.clickOn("target_apply.conflicts.up");
        QCOMPARE(desk.topology().applies.size(), 1U);
        QVERIFY(savesAs(desk, R"(
            node.target = { sqlite = 'target.db', forward = 'apply' }
            queue.target_queue = { node = 'target', memory = '5MB', max_size = '3GB', note = 'q' }
            capture.target_capture = { node = 'target', queue = 'target_queue' }
            [apply.target_apply]
            node = 'target'
            origin_column = 'site'
            conflicts = [{ table = 'item', columns = ['name', 'id'], method = 'maximum', by = 'id' },
                         { table = '*', method = 'overwrite' }])"));
    }

    void everyKeyForMessagesIsSaved() {
        Desk desk;
        desk.openChain("[queue.out]\nnode = 'target'\n[client.reader]\nqueue = 'target'\n[function.f]\nsteps = []\n");
        desk.show("out", "name");
        desk.find<QSpinBox>("out.split_max_size").setValue(7);
        desk.find<QSpinBox>("out.retention").setValue(3);
        desk.show("f", "name");
        desk.type("f.owner", "ann");
        desk.type("f.execute", "bob");
        desk.show("reader", "name");
        desk.choose("reader.queue", "out");
        desk.add("reader.include");
        desk.type("reader.include.0.when", "payload = 'x'");
        QVERIFY(desk.window.findChild<QWidget*>("reader.include.0.handler") == nullptr);
        desk.show("target_apply", "include.from");
        desk.add("target_apply.include");
        desk.type("target_apply.include.0.enqueue_to", "out");
        desk.clickOn("target_apply.include.0.execute");
        desk.show("out", "name");
        desk.type("out.name", "sent");
        QVERIFY(savesAs(desk, R"(
            queue.sent = { node = 'target', split_max_size = '7GB', retention = '3d' }
            client.reader = { queue = 'sent', include = [{ when = "payload = 'x'" }] }
            function.f = { steps = [], owner = 'ann', execute = ['bob'] }
            apply.target_apply = { node = 'target', include = [{ enqueue_to = 'sent', execute = false }] })"));
    }

    void everyKeyOfAScheduleIsSaved() {
        Desk desk;
        desk.openChain();
        desk.show(wire, "schedule");
        desk.type("relay_to_target.schedule.start", "tonight");
        desk.type("relay_to_target.schedule.time_zone", "Mars/Olympus");
        QVERIFY(desk.visibleText().contains("Write a time as") && desk.visibleText().contains("no time zone Mars"));
        QVERIFY(!desk.workspace.document().isModified());
        desk.type("relay_to_target.schedule.start", "2091-01-01 22:30");
        desk.type("relay_to_target.schedule.time_zone", "Asia/Tokyo");
        for (const auto& [key, minutes] : {std::pair("schedule.duration", 60),
                                           {"schedule.every", 1440},
                                           {"schedule.latency", 2},
                                           {"warn_lag", 5},
                                           {"warn_backlog", 700}}) {
            desk.find<QSpinBox>(QString("relay_to_target.") + key).setValue(minutes);
        }
        Desk::settle();
        QVERIFY(desk.visibleText().contains("2 Jan 2091 22:30 – 23:30"));
        desk.choose("relay_to_target.schedule", "Share as a new schedule");
        desk.show("schedule", "name");
        desk.clickOn("schedule.enabled");
        desk.type("schedule.note", "n");
        desk.type("schedule.name", "late");
        QVERIFY(savesAs(desk, R"(
            [propagation.relay_to_target]
            from = 'relay'
            to = 'target'
            schedule = 'late'
            warn_lag = '5m'
            warn_backlog = 700
            [schedule.late]
            start = 2091-01-01T22:30:00
            duration = '1h'
            every = '1d'
            latency = '2m'
            time_zone = 'Asia/Tokyo'
            enabled = false
            note = 'n')"));
    }

    void thePresetForNightsOpensAtTenEachDay() {
        using namespace std::chrono_literals;
        Desk desk;
        desk.openChain();
        desk.show(wire, "schedule");
        desk.choose("relay_to_target.schedule.preset", "Nightly, 22:00 to 06:00");
        const Schedule schedule = desk.topology().propagations[1].schedule.own;
        QVERIFY(schedule.duration == 8h && schedule.every == 24h && !schedule.start->offset);
        QVERIFY(schedule.start->wall.time_since_epoch() % 24h == 22h && schedule.start->wall < Clock().now());
        QVERIFY(desk.visibleText().count("22:00 – 06:00") >= 3);
        desk.choose("relay_to_target.schedule.preset", "Always open");
        QVERIFY(desk.topology() == desk.workspace.document().saved());
    }

    void theChecklistEditsTheRulesAndShowsWhatArrives() {
        Desk desk;
        addTables(desk);
        desk.openChain();
        QTreeWidget& tree = checklist(desk, "shop_capture", 3);
        std::optional<QAbstractItemModelTester> tester(tree.model());
        QCOMPARE(tree.topLevelItem(2)->text(1), "No key");
        tick(tree, "scrap", false);
        QVERIFY(desk.topology().captures[0].rules == RuleSets({{}, RuleList{{{.table = "scrap"}}}}));
        tick(tree, "scrap", true);
        QVERIFY(desk.topology().captures[0].rules == RuleSets());
        desk.press("Untick all");
        tick(tree, "sale", true);
        tick(tree, "item", true);
        QVERIFY(desk.topology().captures[0].rules == RuleSets({RuleList{{{.table = "sale"}, {.table = "item"}}}}));
        tester.reset();
        tick(checklist(desk, wire, 2), "item", false);
        QCOMPARE(checklist(desk, "target_apply", 1).topLevelItem(0)->text(0), "sale");
        QVERIFY(desk.visibleText().contains("They come from shop (1)"));
    }

    void aTableThatComesBackKeepsItsMask() {
        Desk desk;
        addTables(desk);
        desk.openChain("include = [{ table = 'sale', transform = [{ drop_column = 'total' }] }]\n"
                       "exclude = [{ table = 'scr*' }]\n");
        const QTreeWidget& tree = checklist(desk, "shop_capture", 3);
        desk.press("Untick all");
        QCOMPARE(tree.topLevelItem(1)->checkState(0), Qt::Unchecked);
        tick(tree, "sale", true);
        tick(tree, "scrap", true);
        QVERIFY(desk.topology() == desk.workspace.document().saved());
        QCOMPARE(tree.topLevelItem(2)->checkState(0), Qt::Unchecked);
        QVERIFY(desk.visibleText().contains("Another rule decides about scrap"));
    }

    void aRuleCountsTheRowsThatReachIt() {
        Desk desk;
        addTables(desk);
        desk.openChain("include = [{ table = 'sale', subset = 'total > 10', transform = [{ rename_table = 's' }] }]\n");
        const auto shows = [&](const char* text) {
            return eventually([&] { return desk.visibleText().contains(text); });
        };
        desk.show(wire, "include.from");
        desk.add("relay_to_target.include");
        desk.type("relay_to_target.include.0.table", "s");
        QVERIFY(shows("Matching rows: 2"));
        desk.type("relay_to_target.include.0.subset", "country = 'br'");
        QVERIFY(shows("Matching rows: 1"));
        desk.type("relay_to_target.include.0.subset", "contry = 'br'");
        QVERIFY(eventually(
            [&] { return desk.visibleText().count("contry") > 1 && !desk.visibleText().contains("Matching rows"); }));

        int looks = 0;
        const RuleCounts cut =
            countMatches(inflowsOf(desk.topology(), "shop_capture"), {{.table = "sale"}}, [&] { return ++looks > 2; });
        QVERIFY(!cut.complete);
        QCOMPARE(cut.rules[0].rows, 2U);
    }

    void sharedDefinitionsFollowRenamesAndOutliveTheirRemoval() {
        Desk desk;
        desk.openChain("include = [{ origin = 'shop', transform = [{ function = 'f' }] }]\n"
                       "[function.f]\nsteps = [{ drop_column = 'name' }]\n");
        desk.show("shop_capture", "include.from");
        desk.choose("shop_capture.include.from", "Share as a new rule set");
        desk.show("target_apply", "include.from");
        desk.choose("target_apply.include.from", "rules");
        QVERIFY(desk.visibleText().contains("also affects shop_capture"));
        for (const auto& [from, to] : {std::pair("rules", "public"), {"shop", "till"}}) {
            desk.show(from, "name");
            desk.type(QString(from) + ".name", to);
        }
        QCOMPARE(desk.topology().applies[0].rules.include->ruleSet, "public");
        for (const char* shared : {"f", "public"}) {
            desk.show(shared, "name");
            desk.press("Remove");
        }
        const RuleSets expected{
            RuleList{{{.origin = "till", .transform = {{TransformStep::Kind::DropColumn, {"name"}}}}}}};
        QVERIFY(desk.topology().captures[0].rules == expected && desk.topology().applies[0].rules == expected);
        QVERIFY(desk.topology().ruleSets.empty() && desk.topology().functions.empty());
    }

    void enterOnAProblemOpensItsRule() {
        Desk desk;
        desk.openChain("include = [{ table = 'item' }, { table = 'itme' }]\n");
        QVERIFY(eventually([&] { return !desk.workspace.problems().empty(); }));
        QTreeWidget& list = desk.problemList();
        const QAbstractItemModelTester tester(list.model());
        list.setCurrentItem(list.topLevelItem(0));
        QTest::keyClick(&list, Qt::Key_Return);
        QCOMPARE(desk.find<QLineEdit>("shop_capture.include.1.table").text(), "itme");
        QVERIFY(desk.find<QLineEdit>("shop_capture.include.1.table").isVisible());
        desk.type("shop_capture.include.1.table", "item");
        desk.press("Remove the rule");
        QVERIFY(eventually([&] { return desk.workspace.problems().empty(); }));
        QCOMPARE(desk.topology().captures[0].rules.include->rules.size(), 1U);
    }

    void aFixTakesItsProblemAway_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("fix");
        const QString back = "[capture.c]\nnode = 'target'\n[propagation.back]\nfrom = 'target'\nto = "
                             "'shop'\n[apply.a]\nnode = 'shop'\n";
        QTest::newRow("nothing passes") << "include = []"
                                        << "Let all pass";
        QTest::newRow("mistyped") << "include = 'publik'\n[rule_set.public]\nrules = [{}]"
                                  << "Use public";
        QTest::newRow("not logged")
            << "supplemental_logging = 'key'\n[node.far]\nsqlite = 'far.db'\n[apply.a]\nnode = 'far'\n"
               "[propagation.p]\nfrom = 'shop'\nto = 'far'\ninclude = [{ table = 'item', subset = \"name > 'a'\" }]"
            << "Log all old values";
        QTest::newRow("replace on a cycle") << back + "instantiate = 'replace'"
                                            << "Only add what is missing";
        QTest::newRow("one-sided handler") << back + "conflicts = [{ table = 'item', method = 'maximum', by = 'name' }]"
                                           << "Use it at target_apply too";
        QTest::newRow("two routes") << "[node.far]\nsqlite = 'far.db'\n[apply.a]\nnode = 'far'\n[propagation.p]\nfrom "
                                       "= 'shop'\nto = 'far'\n[propagation.q]\nfrom = 'target'\nto = 'far'"
                                    << "Stop forwarding at target";
    }

    void aFixTakesItsProblemAway() {
        QFETCH(QString, keys);
        QFETCH(QString, fix);
        Desk desk;
        createDatabase(desk.folder / "target.db", "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT)");
        desk.openChain(keys.toStdString());
        desk.trigger("problems");
        const auto checked = [&] { return eventually([&] { return !desk.workspace.checker().isBusy(); }); };
        QVERIFY(checked());
        const Problems before = desk.workspace.checker().problems();
        desk.press(fix);
        QVERIFY(desk.workspace.document().isModified() && checked());
        const Problems after = desk.workspace.checker().problems();
        QVERIFY(!hasErrors(after));
        QVERIFY(std::any_of(before.begin(), before.end(),
                            [&](const Problem& one) { return std::count(after.begin(), after.end(), one) == 0; }));
    }

    void theConnectionTestGivesTheRemedy() {
        Desk desk;
        runSql(desk.folder / "shop.db", "PRAGMA journal_mode=DELETE; CREATE TABLE scrap(line)");
        desk.openChain();
        desk.show("shop", "name");
        desk.press("Test the connection");
        QVERIFY(eventually([&] { return desk.visibleText().contains("It opens. Tables: 2."); }));
        QVERIFY(desk.visibleText().contains("scrap"));
    }
};

REDOWEAVE_SUITE(InspectorTest)
#include "InspectorTest.moc"
