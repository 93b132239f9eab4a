#include "engine/platform/File.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Scene.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QTreeWidget>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// Drawing and keeping a topology, with no engine.
class DesignTest : public QObject {
    Q_OBJECT

    static void choose(const Desk& desk, const QString& editor, int index) {
        emit desk.find<QComboBox>(editor).activated(index);
    }

private slots:
    void droppingAndWiringMakeAWholeTopology() {
        Desk desk;
        desk.drawChain();
        const Topology& drawn = desk.topology();
        QCOMPARE(drawn.nodes.size(), 3U);
        QCOMPARE(drawn.nodes[0].address, Address::ofFile((desk.folder / "shop.db").string()));
        QVERIFY(!drawn.nodes[1].hasDatabase());
        QCOMPARE(drawn.nodes[2].address, Address::ofFile("target.db"));
        QVERIFY(drawn.captures == std::vector<CaptureSpec>({{.name = "shop_capture", .node = "shop"}}));
        QVERIFY(drawn.applies == std::vector<ApplySpec>({{.name = "target_apply", .node = "target"}}));
        QVERIFY(drawn.propagations == std::vector<PropagationSpec>({{"shop_to_relay", "shop", "relay"},
                                                                    {"relay_to_target", "relay", "target"}}));
        QVERIFY((desk.pointOf("relay") - QPoint(490, 200)).manhattanLength() <= geometry::gridStep + 2);
        QVERIFY(desk.workspace.problems().empty());
    }

    void aWireGivesDroppedFilesTheirRoles() {
        Desk desk;
        desk.dropFile(desk.folder / "shop.db", {150, 200});
        desk.dropFile(desk.folder / "my copy.db", {600, 200});
        QVERIFY(desk.topology().captures.empty());
        desk.drag(desk.pointOf("my_copy", geometry::inPort), desk.pointOf("shop"));
        QCOMPARE(roleOf(desk.topology(), desk.topology().nodes[0]), Role::Source);
        QCOMPARE(roleOf(desk.topology(), desk.topology().nodes[1]), Role::Target);
    }

    void aWireThatWillNotDoSaysWhy_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("why");
        QTest::newRow("twice") << "shop"
                               << "relay"
                               << "already sends";
        QTest::newRow("second route") << "shop"
                                      << "target"
                                      << "by two routes";
    }

    void aWireThatWillNotDoSaysWhy() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, why);
        Desk desk;
        desk.drawChain();
        desk.wire(from.toStdString(), to.toStdString());
        QCOMPARE(desk.topology().propagations.size(), 2U);
        QVERIFY(desk.visibleText().contains(why));
    }

    void eachGestureIsOneUndoStep() {
        Desk desk;
        const std::vector<std::function<void()>> gestures{
            [&] {
                desk.dropRole(Role::Source, {150, 200});
            },
            [&] {
                desk.dropRole(Role::Target, {600, 200});
            },
            [&] { desk.wire("source", "target"); },
            [&] { desk.click(desk.switchOf("source_to_target")); },
            [&] { desk.drag(desk.pointOf("target"), desk.pointOf("target") + QPoint(60, 120)); },
            [&] { desk.type("target.name", "report"); },
            [&] { desk.trigger("arrange"); },
            [&] { desk.trigger("delete"); }};
        std::vector<Topology> steps{desk.topology()};
        for (const auto& gesture : gestures) {
            gesture();
            Desk::settle();
            QVERIFY2(desk.topology() != steps.back(), QByteArray::number(steps.size()));
            steps.push_back(desk.topology());
        }
        QVERIFY(steps.back().propagations.empty() && steps.back().applies.empty());
        for (auto step = steps.rbegin() + 1; step != steps.rend(); ++step) {
            desk.trigger("undo");
            QVERIFY(desk.topology() == *step);
            QCOMPARE(desk.canvas().mirror().nodes().size(), step->nodes.size());
        }
        for (auto step = steps.begin() + 1; step != steps.end(); ++step) {
            desk.trigger("redo");
            QVERIFY(desk.topology() == *step);
        }
    }

    void theKeyboardAloneBuildsAChain() {
        Desk desk;
        for (const Qt::Key key : {Qt::Key_1, Qt::Key_2, Qt::Key_3, Qt::Key_A, Qt::Key_L}) {
            QTest::keyClick(&desk.canvas(), key, Qt::ControlModifier);
            Desk::settle();
        }
        QCOMPARE(desk.topology().propagations.size(), 2U);
        QCOMPARE(desk.topology().propagations[1].name, "relay_to_target");
        desk.trigger("selectNext");
        desk.trigger("selectNext");
        desk.trigger("flip");
        QVERIFY(!desk.topology().propagations[1].enabled);
    }

    void aRubberBandSelectsAndTheViewZoomsAtTheCursor() {
        Desk desk;
        desk.drawChain();
        desk.drag({10, 100}, desk.pointOf("relay"));
        QVERIFY(desk.workspace.document().selection() == Names({"shop", "relay", "shop_to_relay"}));

        const QPoint cursor = desk.pointOf("target");
        QWheelEvent wheel(cursor, cursor, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(desk.canvas().viewport(), &wheel);
        QVERIFY(desk.canvas().transform().m11() > 1.4);
        QVERIFY((desk.pointOf("target") - cursor).manhattanLength() <= 2);
        desk.drag({20, 20}, {70, 50}, Qt::MiddleButton);
        QVERIFY((desk.pointOf("target") - cursor - QPoint(50, 30)).manhattanLength() <= 2);
    }

    void noBadgeCoversANode() {
        Desk desk;
        desk.openChain();
        desk.drag(desk.pointOf("relay"), desk.pointOf("shop", {200, 0}));
        desk.dropRole(Role::Relay, desk.switchOf("relay_to_target"));
        for (const auto& [name, card] : desk.canvas().mirror().nodes()) {
            for (const char* wire : {"shop_to_relay", "relay_to_target"}) {
                const QRectF badge = geometry::badge.translated(desk.canvas().mirror().badge(wire)->pos());
                QVERIFY(!badge.intersects(geometry::card.translated(card->pos())));
            }
        }
    }

    void nodesWithoutAUsablePositionAreLaidOut() {
        Desk desk;
        desk.openText("format = 1\n[node.c]\n[node.b]\n[node.a]\nposition = [0, 1e9]\n[node.d]\nposition = [0, 0]\n"
                      "[propagation.ab]\nfrom = 'a'\nto = 'b'\n[propagation.bc]\nfrom = 'b'\nto = 'c'\n");
        QVERIFY(desk.pointOf("a").x() < desk.pointOf("b").x() && desk.pointOf("b").x() < desk.pointOf("c").x());
        QVERIFY(desk.topology().nodes[3].position == CanvasPoint());
        QVERIFY(desk.pointOf("a", geometry::card.topLeft()).y() > desk.pointOf("d", geometry::card.bottomLeft()).y());
        QVERIFY(desk.canvas().viewport()->rect().contains(desk.pointOf("a")));
    }

    void theInspectorSetsEveryKey() {
        Desk desk;
        desk.openChain("switch_to_wal = false\n[queue.extra]\nnode = 'shop'\nmemory = '1MB'\n");
        desk.click(desk.pointOf("shop"));
        desk.type("shop.sqlite", "./shop.db");
        desk.type("shop.note", "the till");
        desk.find<QSpinBox>("shop.memory").setValue(8);
        desk.find<QSpinBox>("shop.max_size").setValue(2);
        desk.find<QSpinBox>("shop_capture.retention").setValue(3);
        desk.find<QCheckBox>("shop_capture.switch_to_wal").click();
        choose(desk, "shop_capture.supplemental_logging", 1);
        choose(desk, "shop_capture.on_gap", 2);
        choose(desk, "shop_capture.queue", 1);
        desk.type("shop_capture.note", "c");
        desk.workspace.document().select({"shop_to_relay"});
        choose(desk, "shop_to_relay.from", 3);
        desk.find<QCheckBox>("shop_to_relay.enabled").click();
        desk.type("shop_to_relay.note", "p");
        desk.click(desk.pointOf("target"));
        choose(desk, "target_apply.instantiate", 2);
        choose(desk, "target_apply.on_error", 1);
        desk.find<QCheckBox>("target_apply.allow_duplicate_rows").click();
        desk.type("target_apply.note", "a");
        desk.show("target_apply", "keys");
        const auto& tables = desk.find<QTreeWidget>("target_apply.tables");
        QTRY_COMPARE_WITH_TIMEOUT(tables.topLevelItemCount(), 1, patience);
        tables.topLevelItem(0)->setExpanded(true);
        const QRect row = tables.visualItemRect(tables.topLevelItem(0)->child(1));
        QTest::mouseClick(tables.viewport(), Qt::LeftButton, {}, {tables.columnWidth(0) + 30, row.center().y()});
        desk.trigger("save");

        const Topology saved = readTopology(desk.topology().file).topology;
        QVERIFY(saved == desk.topology());
        QVERIFY(
            saved.nodes[0] ==
            NodeSpec(
                {"shop", Address::ofFile("./shop.db"), {8U << 20U, 2U << 30U}, saved.nodes[0].position, "the till"}));
        QCOMPARE(saved.queues[0].limits.memory, 1U << 20U);
        QVERIFY(saved.captures[0] == CaptureSpec({"shop_capture", "shop", "extra", true, SupplementalLogging::Key,
                                                  std::chrono::hours(72), OnGap::Hold, "c"}));
        QVERIFY(saved.propagations[0] == PropagationSpec({"shop_to_relay", "extra", "relay", false, "p"}));
        QVERIFY(
            saved.applies[0] ==
            ApplySpec(
                {"target_apply", "target", "", Instantiate::None, OnError::Continue, true, {{"item", {"name"}}}, "a"}));
        QVERIFY(desk.canvas().mirror().badge("shop_to_relay")->isVisible());
    }

    void aTakenNameIsRefusedAndTextStaysPlain() {
        Desk desk;
        desk.openChain();
        desk.click(desk.pointOf("relay"));
        desk.type("relay.name", "shop");
        QVERIFY(desk.visibleText().contains("already named shop"));
        desk.type("relay.name", "<b>hub");
        QCOMPARE(desk.topology().propagations[0].to, "<b>hub");
        QVERIFY(desk.canvas().mirror().node("<b>hub")->toolTip().contains("&lt;b&gt;hub"));
        for (const QLabel* label : desk.window.findChildren<QLabel*>()) {
            QCOMPARE(label->textFormat(), Qt::PlainText);
        }
    }

    void savingElsewhereKeepsTheDatabasesInPlace() {
        Desk desk;
        desk.openChain();
        QVERIFY(!desk.window.isWindowModified());
        desk.trigger("relay");
        QVERIFY(desk.window.isWindowModified());
        std::filesystem::create_directory(desk.folder / "other");
        desk.willAnswer(toQt(desk.folder / "other/moved"));
        desk.trigger("saveAs");
        desk.trigger("undo");
        QCOMPARE(desk.topology().file, desk.folder / "other/moved.toml");
        QCOMPARE(desk.topology().databaseOf(desk.topology().nodes[0]), desk.folder / "shop.db");
        QCOMPARE(FileFlow::recentFiles().value(0), toQt(desk.topology().file));
    }

    void aNewTargetAvoidsAFileThatExists() {
        Desk desk;
        createDatabase(desk.folder / "target.db", "CREATE TABLE precious(a)");
        desk.drawChain();
        desk.willAnswer(toQt(desk.folder / "new.toml"));
        desk.trigger("save");
        QCOMPARE(desk.topology().nodes[0].address, Address::ofFile("shop.db"));
        QCOMPARE(desk.topology().nodes[2].address, Address::ofFile("target-2.db"));
    }

    void unsavedWorkAsksFirst() {
        Desk desk;
        desk.drawChain();
        desk.willAnswer("Cancel");
        QVERIFY(!desk.window.close());
        desk.willAnswer("Discard");
        desk.trigger("new");
        QVERIFY(eventually([&] { return desk.topology().nodes.empty(); }));
        QCOMPARE(desk.asked().size(), 2);
    }

    void aFileWithAMistakeOpensAndIsNotSilentlyOverwritten() {
        Desk desk;
        const std::filesystem::path file = desk.openChain("retension = '2d'\n");
        const std::string original = readFile(file);
        QCOMPARE(desk.topology().nodes.size(), 3U);
        QCOMPARE(desk.workspace.problems().at(0).notice.code, "mistyped_key");
        desk.trigger("start");
        QCOMPARE(desk.workspace.monitor().phase(), EnginePhase::Stopped);
        QVERIFY(desk.visibleText().contains("could not be read"));

        desk.willAnswer("Cancel");
        desk.trigger("save");
        QCOMPARE(readFile(file), original);
        desk.willAnswer("Save");
        desk.trigger("save");
        QCOMPARE(readFile(file.string() + ".bak"), original);
        QVERIFY(readTopology(file).problems.empty());
    }

    void aDatabaseOpenedAsATopologyIsNeverSavedOver() {
        Desk desk;
        const QStringList before = contents(desk.folder / "shop.db");
        desk.window.open(toQt(desk.folder / "shop.db"), false);
        QVERIFY(eventually([&] { return desk.visibleText().contains("is not a topology file"); }));
        desk.trigger("relay");
        desk.willAnswer(toQt(desk.folder / "new.toml"));
        desk.trigger("save");
        QCOMPARE(desk.topology().file, desk.folder / "new.toml");
        QCOMPARE(contents(desk.folder / "shop.db"), before);
    }

    void everyActionHasItsOwnShortcut() {
        const Desk desk;
        QStringList seen;
        for (const QAction* action : desk.action("new").parent()->findChildren<QAction*>()) {
            const QString keys = action->shortcut().toString();
            QVERIFY2(!keys.isEmpty() && !seen.contains(keys), qPrintable(action->text()));
            seen << keys;
        }
        QVERIFY(seen.contains("F5"));
    }
};

REDOWEAVE_SUITE(DesignTest)
#include "DesignTest.moc"
