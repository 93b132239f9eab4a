#include "engine/runtime/Session.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "tests/ui/DrawnValues.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/theme/Dialogs.h"
#include "ui/window/ExtensionList.h"

#include <QAction>
#include <QApplication>
#include <QFileSystemModel>
#include <QLineEdit>
#include <QPushButton>

#include <sys/inotify.h>
#include <unistd.h>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// The window on a real engine.
class MonitorTest : public QObject {
    Q_OBJECT

    static constexpr const char* lastWire = "relay_to_target";

    static double charted(const Desk& desk, Metric metric, const std::string& wire) {
        for (const Plot* plot : desk.window.findChildren<Plot*>()) {
            if (const std::vector<double> values = drawnValues(*plot, toQt(wire));
                plot->content().metric == metric && !values.empty()) {
                return values.back();
            }
        }
        return -1;
    }

    static bool flip(const Desk& desk, bool on) {
        desk.click(desk.switchOf(lastWire));
        return desk.workspace.switchOf(lastWire) == SwitchState{on, true} && eventually([&] {
                   return desk.workspace.switchOf(lastWire) == SwitchState{on, false};
               });
    }

    static bool caughtUp(const Desk& desk, const char* target = "target.db") {
        return eventually([&] { return contents(desk.folder / target) == contents(desk.folder / "shop.db"); });
    }

    static bool stop(Desk& desk) {
        desk.trigger("stop");
        return eventually([&] { return desk.workspace.monitor().phase() == EnginePhase::Stopped; });
    }

private slots:
    void aSwitchMakesTheChartRiseAndFall() {
        Desk desk;
        desk.clickOn("viewPropagations");
        desk.drawChain();
        desk.willAnswer(toQt(desk.folder / "drawn.toml"));
        QVERIFY(desk.start());
        const int steps = desk.workspace.document().undoStack().count();

        QVERIFY(flip(desk, false));
        runSql(desk.folder / "shop.db", "INSERT INTO item(name) VALUES ('c'), ('d'), ('e')");
        QTRY_COMPARE_WITH_TIMEOUT(charted(desk, Metric::BacklogMessages, lastWire), 3.0, patience);
        QVERIFY(eventually([&] { return charted(desk, Metric::Lag, lastWire) > 0.3; }));
        QTRY_COMPARE_WITH_TIMEOUT(charted(desk, Metric::BacklogMessages, "shop_to_relay"), 0.0, patience);
        QCOMPARE(desk.canvas().mirror().badge(lastWire)->look().headline, "3");
        QCOMPARE(queryRows(desk.folder / "target.db", "SELECT count(*) FROM item"), QStringList("2"));

        QVERIFY(flip(desk, true));
        QVERIFY(eventually([&] { return charted(desk, Metric::Rate, lastWire) > 0; }));
        QVERIFY(caughtUp(desk));
        QTRY_COMPARE_WITH_TIMEOUT(charted(desk, Metric::BacklogMessages, lastWire), 0.0, patience);
        QCOMPARE(charted(desk, Metric::Lag, lastWire), 0.0);
        QCOMPARE(desk.workspace.document().undoStack().count(), steps);
    }

    void aSourceWithARollbackJournalNeedsNoQuestion() {
        Desk desk;
        runSql(desk.folder / "shop.db", "PRAGMA journal_mode=DELETE");
        desk.openChain("switch_to_wal = false\n");
        QVERIFY(desk.start());
        QCOMPARE(queryRows(desk.folder / "shop.db", "PRAGMA journal_mode"), QStringList("'delete'"));
    }

    void anExtensionThatCannotBeLoadedIsNotKept() {
        Desk desk;
        desk.trigger("extensions");
        auto* dialog = desk.window.findChild<ui::ExtensionList*>();
        dialog->add(desk.folder / "shop.db");
        QVERIFY(desk.find<QLabel>("extensionResult").text().contains("cannot be loaded"));
        QCOMPARE(desk.find<ui::TableView>("extensions").rows().rowCount(), 0);
        dialog->add((QCoreApplication::applicationDirPath() + "/libsample_extension.so").toStdString());
        QCOMPARE(desk.find<ui::TableView>("extensions").rows().rowCount(), 1);
        QCOMPARE(ui::loadChosenExtensions().size(), 0U);
        auto& list = desk.find<ui::TableView>("extensions");
        list.setCurrentIndex(list.model()->index(0, 0));
        desk.find<QPushButton>("removeExtension").click();
        QCOMPARE(desk.find<ui::TableView>("extensions").rows().rowCount(), 0);
    }

    void aSwitchFlippedWhileStartingReachesTheEngine() {
        Desk desk;
        desk.openChain();
        desk.workspace.monitor().start(desk.topology());
        QVERIFY(flip(desk, false));
        QCOMPARE(desk.workspace.conditionOf(lastWire).state, State::Disabled);
        QVERIFY(!desk.workspace.document().isModified());
    }

    void whenStoppedTheSwitchIsKeptInTheState() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        QVERIFY(stop(desk));
        QVERIFY(flip(desk, false));
        QVERIFY(!desk.workspace.document().isModified());
        QVERIFY(!attachOrOpenState(desk.topology())->snapshot().propagations.at(lastWire).enabled);
    }

    void editsWhileRunningWaitForApplyChanges() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        desk.drag(desk.pointOf("target"), desk.pointOf("target") - QPoint(0, 80));
        QVERIFY(!desk.action("apply").isEnabled());
        desk.dropRole(Role::Target, desk.pointOf("target") + QPoint(0, 160));
        desk.wire("relay", "target2");
        QVERIFY(desk.workspace.draftElements().contains("target2_apply"));
        QVERIFY(!exists(desk.folder / "target2.db"));
        desk.trigger("apply");
        QVERIFY(caughtUp(desk, "target2.db"));
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.draftChanges(), 0, patience);
    }

    void aDraftThatFailsTheCheckLeavesTheEngineRunning() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        desk.click(desk.pointOf("shop"));
        desk.type("shop.sqlite", "missing.db");
        desk.trigger("apply");
        QVERIFY(eventually([&] { return desk.visibleText().contains("cannot run until"); }));
        runSql(desk.folder / "shop.db", "DELETE FROM item WHERE id = 1");
        QVERIFY(caughtUp(desk));
    }

    void aMistakeInAnEditLeavesAFlowingWireAsItIs() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        desk.workspace.document().edit({}, [](Topology& draft) {
            named(draft.propagations, lastWire)->rules.include = RuleList{{Rule{.subset = "1 +"}}};
        });
        desk.workspace.document().select({lastWire});
        const auto look = [&] { return desk.canvas().mirror().badge(lastWire)->look(); };
        QVERIFY(eventually([&] {
            return look().mistaken && look().state == State::Running && desk.visibleText().contains("In your edits: ");
        }));
        QVERIFY(look().detail.word.startsWith("lag") && look().detail.tone == &Colors::muted);
        QVERIFY(!desk.visibleText().contains("Failed"));
    }

    void stateIsGuardedAgainstDiscarding() {
        Desk desk;
        desk.clickOn("viewPropagations");
        desk.openChain();
        QVERIFY(desk.start());
        QVERIFY(flip(desk, false));
        runSql(desk.folder / "shop.db", "DELETE FROM item");
        QTRY_COMPARE_WITH_TIMEOUT(charted(desk, Metric::BacklogMessages, lastWire), 2.0, patience);
        desk.workspace.document().select({lastWire});
        desk.trigger("delete");
        desk.willAnswer("Cancel");
        desk.trigger("apply");
        QVERIFY(desk.asked().value(0).contains("removed or moved: 2."));
        QVERIFY(desk.workspace.document().isModified());
    }

    void aQueuedErrorIsShownAndRetried() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        runSql(desk.folder / "target.db", "INSERT INTO item VALUES (3, 'in the way')");
        runSql(desk.folder / "shop.db", "INSERT INTO item VALUES (3, 'cog')");
        desk.click(desk.pointOf("target"));
        desk.press("Show the errors");
        QVERIFY(eventually([&] { return desk.visibleText().contains("table item"); }));
        runSql(desk.folder / "target.db", "DELETE FROM item WHERE id = 3");
        desk.press("Retry all");
        QVERIFY(caughtUp(desk));
        QVERIFY(eventually([&] { return desk.workspace.problems().empty(); }));
    }

    void copyingAgainRestoresMissingRows() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        runSql(desk.folder / "target.db", "DELETE FROM item WHERE id = 1");
        emit desk.workspace.fieldWanted("target_apply", "errors");
        desk.press("Copy again");
        QVERIFY(caughtUp(desk));
    }

    void aHeldCatchUpIsResumed() {
        Desk desk;
        desk.openChain("on_gap = 'hold'\n");
        QVERIFY(desk.start());
        QVERIFY(stop(desk));
        runSql(desk.folder / "shop.db",
               "DELETE FROM item WHERE id = 1; INSERT INTO item VALUES (3, 'cog'); PRAGMA wal_checkpoint(TRUNCATE)");
        desk.trigger("start");
        desk.click(desk.pointOf("shop"));
        desk.press("Resume without deletes");
        QTRY_COMPARE_WITH_TIMEOUT(queryRows(desk.folder / "target.db", "SELECT id FROM item ORDER BY id"),
                                  QStringList({"1", "2", "3"}), patience);
    }

    void itAttachesToAnotherEngineAndNoticesItsEnd() {
        Desk desk;
        desk.openChain();
        std::unique_ptr<Client> other = hostEngine(desk.topology());
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.monitor().phase(), EnginePhase::Attached, patience);
        QVERIFY(flip(desk, false));
        QVERIFY(!other->snapshot().propagations.at(lastWire).enabled);
        QVERIFY(!desk.action("start").isEnabled() && !desk.action("stop").isEnabled());
        other.reset();
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.monitor().phase(), EnginePhase::Stopped, patience);
    }

    void closingAsksWhetherToKeepReplicating() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        desk.willAnswer("Cancel");
        QVERIFY(!desk.window.close());
        QVERIFY(desk.asked().value(0).contains("Keep replicating"));
        desk.willAnswer("Stop replicating");
        QVERIFY(desk.window.close());
    }

    void theFileDialogNeverOpensAFile() {
        const Scratch folder;
        // Without an extension, only its content could tell its type.
        const std::filesystem::path file = folder / "ledger";
        createDatabase(file, "CREATE TABLE t(a)");
        const int watch = inotify_init1(IN_NONBLOCK);
        QVERIFY(inotify_add_watch(watch, file.c_str(), IN_OPEN) >= 0);
        bool listed = false;
        QTimer::singleShot(0, this, [&] {
            QWidget* dialog = QApplication::activeModalWidget();
            auto* files = dialog->findChild<QFileSystemModel*>();
            files->setNameFilters({});
            listed = eventually([&] { return files->rowCount(files->index(toQt(folder.path()))) == 1; });
            dialog->grab();
            dialog->close();
        });
        QVERIFY(!chooseFile(nullptr, {}, FileKind::Database, FileUse::ExistingOrNew, file));
        QVERIFY(listed);
        inotify_event opened{};
        QCOMPARE(read(watch, &opened, sizeof opened), -1);
        close(watch);
    }
};

REDOWEAVE_SUITE(MonitorTest)
#include "MonitorTest.moc"
