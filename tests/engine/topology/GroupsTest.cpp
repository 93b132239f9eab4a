#include "engine/topology/Groups.h"

#include "engine/base/Error.h"
#include "engine/features/check/Check.h"
#include "engine/runtime/commands/TableLists.h"
#include "engine/runtime/status/GroupStatus.h"
#include "engine/runtime/wiring/Wiring.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Of eight lines. `more` may add to any element.
std::string shops(const std::string& more = {}, const std::string& members = "'a', 'ab', 'sale'") {
    return "node.shop.members = [" + members +
           "]\n"
           "node.shop.sqlite = '{member}.db'\n"
           "node.centre = { sqlite = 'centre.db', forward = 'none' }\n"
           "capture.till.node = 'shop'\n"
           "propagation.up.from = 'shop'\n"
           "propagation.up.to = 'centre'\n"
           "apply.books.node = 'centre'\n"
           "apply.books.origin_column = 'origin'\n" +
           more;
}

Topology written(const std::string& text) {
    const TopologyFile file = parseTopology(text, "/nowhere/t.toml");
    return file.problems.empty() ? file.topology : throw Error(file.problems.front().notice);
}

QString told(const Problems& problems) {
    std::vector<std::string> lines;
    for (const Problem& problem : problems) {
        lines.push_back(std::to_string(problem.line) + " " + problem.notice.element + " " + problem.notice.code + " " +
                        joined(problem.members, ","));
    }
    return QString::fromStdString(joined(lines, "; ")).replace(" ;", ";").trimmed();
}

} // namespace

class GroupsTest : public QObject {
    Q_OBJECT

private slots:
    void makesAllThatTouchesAGroupOnceForEachMember();
    void givesEachMemberItsOwnCopyOfSharedRules();
    void keepsTheShortFormInTheFile();
    void refusesWhatCannotBeExpanded_data();
    void refusesWhatCannotBeExpanded();
    void reportsAlikeProblemsOnceAndOthersApart();
    void changesNoOtherMemberWhenOneComesOrGoes();
    void sumsFiguresAndShowsTheWorstState();
    void triesRulesOnTablesThatAnotherSiteToldOf();
};

void GroupsTest::makesAllThatTouchesAGroupOnceForEachMember() {
    const Topology topology = expanded(
        written(shops("node.shop.site = 'at-{member}'\nnode.shop.directories.docs = '{member}/{member}'\n"
                      "node.desk = { members = ['ab', 'a'], postgres = 'dbname={member}' }\n"
                      "queue.side.node = 'shop'\nclient.reader.queue = 'side'\n"
                      "propagation.pair = { from = 'side', to = 'desk', include = [{ subset = 'shop = {member}' }] }\n"
                      "propagation.one = { from = 'shop@a', to = 'desk@ab' }\n"
                      "apply.books.exclude = [{ origin = 'shop' }]\n",
                      "'a', 'ab'")));
    QCOMPARE(joined(namesOf(topology.nodes)), "shop@a, shop@ab, centre, desk@ab, desk@a");
    QCOMPARE(joined(namesOf(topology.propagations)), "up@a, up@ab, pair@a, pair@ab, one");
    QCOMPARE(topology.nodes[1].address.text, "ab.db");
    QCOMPARE(topology.nodes[1].site, "at-ab");
    QCOMPARE(topology.nodes[1].directories.at("docs"), "ab/ab");
    QCOMPARE(topology.nodes[4].address.text, "dbname=a");
    QCOMPARE(topology.captures[1].node, "shop@ab");
    QCOMPARE(topology.clients[1].queue, "side@ab");
    const PropagationSpec& pair = topology.propagations[3];
    QCOMPARE(pair.from + " " + pair.to + " " + pair.rules.include->rules[0].subset, "side@ab desk@ab shop = ab");
    QCOMPARE(*topology.applies[0].rules.exclude->rules[0].origin, "shop@*");
    QCOMPARE(writtenName(topology.groups, "pair@ab"), "pair");
    QCOMPARE(writtenName(topology.groups, "pair@abc"), "pair@abc");
    QVERIFY(expanded(topology) == topology);
}

void GroupsTest::givesEachMemberItsOwnCopyOfSharedRules() {
    const Topology source = written(shops("propagation.up.include = 'stamped'\ncapture.till.include = 'plain'\n"
                                          "rule_set.plain.rules = [{ table = 't' }]\n"
                                          "rule_set.stamped.rules = [{ transform = [{ function = 'outer' }] }]\n"
                                          "function.outer.steps = [{ function = 'inner' }]\n"
                                          "function.inner.steps = [{ rename_table = 't_{member}' }]\n",
                                          "'a', 'ab'"));
    const Topology topology = expanded(source);
    QCOMPARE(joined(namesOf(topology.ruleSets)), "plain, stamped@a, stamped@ab");
    QCOMPARE(joined(namesOf(topology.functions)), "inner@a, outer@a, inner@ab, outer@ab");
    QCOMPARE(topology.propagations[1].rules.include->ruleSet, "stamped@ab");
    QCOMPARE(topology.functions[2].steps[0].names[0], "t_ab");
    QCOMPARE(told(checkStructure(source)), "");
}

void GroupsTest::keepsTheShortFormInTheFile() {
    const Topology topology = written(shops("node.shop.site = '{member}'\n"));
    QVERIFY(written(formatTopology(topology)) == topology);
    QCOMPARE(joined(sitesOf(topology)), "a, ab, sale");
    QCOMPARE(revisionOf(topology), revisionOf(expanded(topology)));
}

void GroupsTest::refusesWhatCannotBeExpanded_data() {
    QTest::addColumn<QString>("more");
    QTest::addColumn<QString>("members");
    QTest::addColumn<QString>("problems");
    for (const char* name : {"''", "'../x'", "'a b'", "'a@b'", "'*'", "\"o'hara\""}) {
        QTest::newRow(name) << "" << name << "1 shop member_name_wrong";
    }
    QTest::newRow("twice") << ""
                           << "'a',\n'A'"
                           << "2 shop member_twice";
    QTest::newRow("none") << ""
                          << ""
                          << "2 shop no_members";
    QTest::newRow("unpaired") << "node.hub.members = ['a']\npropagation.on = { from = 'shop', to = 'hub' }"
                              << "'a', 'b'"
                              << "10 on members_differ";
    QTest::newRow("one name") << "schedule.till = {}"
                              << "'a'"
                              << "9 till duplicate_name";
    QTest::newRow("outside") << "apply.books.include = [{ table = '{member}' }]"
                             << "'北京'"
                             << "9 books placeholder_is_text";
    QTest::newRow("in each") << "capture.till.include = 'nothing'"
                             << "'a', 'b'"
                             << "9 till unknown_rule_set a,b";
    QTest::newRow("calls itself") << "capture.till.include = [{ transform = [{ function = 'f' }] }]\n"
                                     "function.f.steps = [{ drop_column = '{member}' }, { function = 'f' }]"
                                  << "'a', 'b'"
                                  << "10 f function_calls_itself a,b";
}

void GroupsTest::refusesWhatCannotBeExpanded() {
    QFETCH(QString, more);
    QFETCH(QString, members);
    QFETCH(QString, problems);
    const TopologyFile file = parseTopology(shops(more.toStdString(), members.toStdString()), "t.toml");
    Problems found = checkStructure(file.topology);
    file.locate(found);
    QCOMPARE(told(found), problems);
}

void GroupsTest::reportsAlikeProblemsOnceAndOthersApart() {
    const Scratch scratch;
    const TopologyFile file = parseTopology(shops({}, "'a', 'ab', 'sale', 'db', 'folder'"), scratch / "t.toml");
    createDatabase(scratch / "sale.db", "CREATE TABLE t(id INTEGER PRIMARY KEY)");
    std::filesystem::create_directory(scratch / "folder.db");
    QCOMPARE(told(checkFile(file)), "2 shop database_missing a,ab,db; 2 shop database_is_folder folder");
}

void GroupsTest::changesNoOtherMemberWhenOneComesOrGoes() {
    const std::string back = "capture.pricing.node = 'centre'\napply.shelf.node = 'shop'\n"
                             "propagation.down = { from = 'centre', to = 'shop' }\n";
    for (const std::string& name :
         changedElements(written(shops(back, "'a', 'b'")), written(shops(back, "'c', 'a'")))) {
        QVERIFY2(!name.ends_with("@a"), name.c_str());
    }
    QCOMPARE(joined(changedElements(written(shops({}, "'a', 'b'")), written(shops({}, "'b'")))),
             "books, shop@a, till@a, up@a");
    QCOMPARE(joined(changedElements(written(shops({}, "'a', 'b'")), written(shops({}, "'b', 'a'")))), "");
}

void GroupsTest::sumsFiguresAndShowsTheWorstState() {
    const Groups groups = groupsOf(written(shops()));
    Snapshot snapshot;
    snapshot.propagations["up@a"] = {{State::Disabled}, false, {5, 50, 9}, 100};
    snapshot.propagations["up@ab"] = {{State::Running}, true, {1, 10, 2}, 20};
    snapshot.propagations["up@sale"] = {{State::Running}, true, {}, 3};
    snapshot.captures["till@a"] = {};
    snapshot.applies["books"].origins = {{"shop@a", {{State::Running}, 1, 7}}, {"shop@ab", {{State::Failed}, 2, 3}}};

    const Snapshot few = collapsed(snapshot, groups);
    QCOMPARE(few.propagations.size(), 1U);
    const PropagationStatus& up = few.propagations.at("up");
    QVERIFY(up.enabled && up.condition.state == State::Running);
    QVERIFY(up.messages == 123 && up.backlog.messages == 6 && up.backlog.bytes == 60 && up.backlog.lagSeconds == 9);
    const OriginStatus& origin = few.applies.at("books").origins.at("shop");
    QVERIFY(origin.condition.state == State::Failed && origin.stalenessSeconds == 7);
    QVERIFY(few.captures.contains("till@a")); // One of three is no sum.

    snapshot.propagations["up@sale"].condition.state = State::Retrying;
    QCOMPARE(collapsed(snapshot, groups).propagations.at("up").condition.state, State::Retrying);
    snapshot.propagations["up@ab"] = snapshot.propagations["up@sale"] = snapshot.propagations["up@a"];
    QCOMPARE(collapsed(snapshot, groups).propagations.at("up").condition.state, State::Disabled);
    QVERIFY(!collapsed(snapshot, groups).propagations.at("up").enabled);
}

void GroupsTest::triesRulesOnTablesThatAnotherSiteToldOf() {
    const Scratch scratch;
    Topology topology = written(shops("node.shop.site = '{member}'\nbus.url = 'nats://127.0.0.1:1'\n"
                                      "propagation.up.include = [{ table = 't', subset = 'absent = 1' }]\n",
                                      "'a'"));
    topology.file = scratch / "t.toml";
    topology.nodes[1].site = "office";
    createDatabase(scratch / "a.db", "CREATE TABLE t(id INTEGER PRIMARY KEY, v); CREATE VIEW w AS SELECT 1");
    std::vector<std::string> answer = listTables(expanded(topology), "shop@a");
    const DatabaseSummary summary = decodeTableList(answer);
    QCOMPARE(joined(summary.tables.at(0).columns), "id, v");
    QCOMPARE(summary.others.at(0).name, "w");

    QCOMPARE(told(checkDatabases(topology, "office")), "");
    const Problems found = checkDatabases(topology, "office", {{"shop@a", summary}});
    QVERIFY2(hasErrors(found) && found.front().notice.element == "up", qPrintable(told(found)));

    answer.front()[20] = answer.front()[20] == '0' ? '1' : '0';
    QVERIFY_THROWS_EXCEPTION(Error, decodeTableList(answer));
}

REDOWEAVE_SUITE(GroupsTest)
#include "GroupsTest.moc"
