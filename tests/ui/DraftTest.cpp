#include "engine/platform/File.h"
#include "engine/runtime/Session.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/session/DraftAutosave.h"

#include <QAction>
#include <QDir>
#include <QMenu>
#include <QMenuBar>
#include <QPushButton>
#include <QSpinBox>
#include <QStandardPaths>
#include <QToolButton>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// Edits on their way to the file and to a running engine.
class DraftTest : public QObject {
    Q_OBJECT

    static constexpr const char* wire = "relay_to_target";

    static bool shows(const Desk& desk, const char* text) {
        return eventually([&] { return desk.visibleText().contains(text); });
    }

    static bool caughtUp(const Desk& desk) {
        return eventually([&] { return contents(desk.folder / "target.db") == contents(desk.folder / "shop.db"); });
    }

    static void appendOutside(const Desk& desk, const std::string& text) {
        replaceFile(desk.topology().file, readFile(desk.topology().file) + text);
    }

    static QDir draftsFolder() {
        return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/drafts";
    }

private slots:
    void init() { draftsFolder().removeRecursively(); }

    void aChangeMadeOutsideIsTakenOverWhenNothingIsUnsaved() {
        Desk desk;
        desk.openChain();
        appendOutside(desk, "[node.spare]\n");
        QVERIFY(eventually([&] { return desk.topology().hasName("spare"); }));
        QVERIFY(!desk.workspace.document().isModified());

        appendOutside(desk, "[node.");
        QVERIFY(eventually([&] { return !desk.workspace.document().parseProblems().empty(); }));
        QCOMPARE(desk.topology().nodes.size(), 4U);
    }

    void aChangeMadeOutsideIsNeverOverwrittenUnasked() {
        Desk desk;
        const std::filesystem::path file = desk.openChain();
        desk.trigger("relay");
        appendOutside(desk, "[node.spare]\n");
        desk.willAnswer("Cancel");
        desk.trigger("save");
        QVERIFY(readTopology(file).topology.hasName("spare"));

        desk.press("Take the file's version");
        QVERIFY(desk.topology().hasName("spare") && !desk.topology().hasName("relay2"));
        desk.trigger("undo");
        appendOutside(desk, "[node.other]\n");
        desk.press("Keep mine");
        desk.trigger("save");
        QVERIFY(readTopology(file).topology.hasName("relay2") && !readTopology(file).topology.hasName("other"));
    }

    void unsavedWorkOutlivesItsWindow() {
        Topology drawn;
        {
            Desk first;
            first.drawChain();
            drawn = first.topology();
            QVERIFY(eventually([] { return !draftsFolder().entryList({"*.toml"}).isEmpty(); }));
            QVERIFY(!DraftAutosave::findLost());
        }
        {
            Desk second;
            second.window.files().offerLostDraft();
            second.press("Restore");
            QVERIFY(eventually([&] { return second.topology() == drawn; }));
            second.willAnswer("Discard");
            QVERIFY(second.window.close());
        }
        QVERIFY(!DraftAutosave::findLost());
    }

    void aNewWindowInAnotherLanguageGoesOnWithTheWork() {
        Desk desk;
        desk.openChain();
        desk.trigger("relay");
        std::optional<MainWindow> next;
        connect(&desk.window, &MainWindow::languageChanged, this, [&] {
            next.emplace(desk.workspace, DemoFactory());
            next->takeOverFrom(desk.window);
        });
        desk.trigger("language.zh_CN");
        installLanguage("en");
        QLocale::setDefault(QLocale::c());
        QVERIFY(next->menuBar()->actions().at(0)->text().startsWith("文件"));
        QCOMPARE(next->findChild<Canvas*>()->mirror().nodes().size(), 4U);
        QVERIFY(desk.workspace.document().isModified());
    }

    void widerRulesAreAppliedLiveAndOfferTheirCopy() {
        Desk desk;
        desk.openChain("include = [{ table = 'item', subset = 'id = 1' }]\n");
        desk.trigger("start");
        QTRY_COMPARE_WITH_TIMEOUT(queryRows(desk.folder / "target.db", "SELECT id FROM item"), QStringList("1"),
                                  patience);
        emit desk.workspace.fieldWanted("shop_capture", "include", 0);
        desk.type("shop_capture.include.0.subset", "id < 9");
        QTRY_VERIFY_WITH_TIMEOUT(desk.find<QToolButton>("draft").toolTip().contains("Restarts shop_capture"), patience);
        desk.trigger("apply");
        desk.show("target_apply", "switch");
        QVERIFY(eventually([&] { return desk.workspace.conditionOf("target_apply").notice.has_value(); }));
        Desk::settle();
        const auto buttons = desk.window.findChildren<QPushButton*>();
        QCOMPARE(std::count_if(buttons.begin(), buttons.end(),
                               [](const QPushButton* button) {
                                   return button->isVisible() && button->text() == "Copy what is missing";
                               }),
                 1);
        desk.press("Copy what is missing");
        QVERIFY(caughtUp(desk));
        QVERIFY(desk.asked().isEmpty());
    }

    void theListOfChangesIsWholeInASmallWindow() {
        Desk desk;
        desk.window.resize(1280, 720);
        desk.openChain();
        QVERIFY(desk.start());
        desk.workspace.document().select({wire});
        desk.trigger("delete");
        desk.trigger("fanOut");
        auto& list = desk.find<QToolButton>("draft");
        QVERIFY(list.isVisible() && !list.text().isEmpty());
        QVERIFY(list.sizeHint().width() <= list.width());
        emit list.menu()->aboutToShow();
        QList<QAction*> entries = list.menu()->actions();
        entries.removeIf([](const QAction* entry) { return entry->isSeparator(); });
        QCOMPARE(entries.size(), desk.workspace.draftChanges());
        QCOMPARE(entries.front()->text(), "Removes relay_to_target");
        QCOMPARE(entries.back()->text(), "Adds target3_apply");
        entries.back()->trigger();
        QCOMPARE(desk.workspace.document().selection(), Names{"target3"});
    }

    void movingAnApplyWithABacklogAsksFirst() {
        Desk desk;
        createDatabase(desk.folder / "far.db", "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT)");
        desk.openChain("[node.far]\nsqlite = 'far.db'\n[propagation.p]\nfrom = 'relay'\nto = 'far'\n");
        QVERIFY(desk.start());
        desk.workspace.setSwitch("target_apply", false);
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.conditionOf("target_apply").state, State::Disabled, patience);
        runSql(desk.folder / "shop.db", "INSERT INTO item(name) VALUES ('c'), ('d')");
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.snapshot().applies.at("target_apply").backlog.messages, 2U, patience);
        desk.show("target_apply", "node");
        desk.choose("target_apply.node", "far");
        desk.willAnswer("Discard");
        desk.trigger("apply");
        QVERIFY(desk.asked().value(0).contains("moved: 2."));
        desk.workspace.setSwitch("target_apply", true);
        QTRY_COMPARE_WITH_TIMEOUT(contents(desk.folder / "far.db"), contents(desk.folder / "shop.db"), patience);
    }

    void anAttachedEngineTakesTheDraftAndIsFoundAgain() {
        Desk desk;
        desk.openChain();
        std::unique_ptr<Client> other = hostEngine(desk.topology());
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.monitor().phase(), EnginePhase::Attached, patience);
        QVERIFY(caughtUp(desk));
        desk.show(wire, "schedule");
        desk.type("relay_to_target.schedule.start", "2091-01-01");
        desk.trigger("apply");
        const auto look = [&] { return desk.canvas().mirror().badge(wire)->look(); };
        QTRY_COMPARE_WITH_TIMEOUT(look().state, State::Waiting, patience);
        QVERIFY(look().scheduled && !look().ruled);
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.draftChanges(), 0, patience);

        other.reset();
        QVERIFY(shows(desk, "Waiting for it to run again"));
        other = hostEngine(desk.topology());
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.monitor().phase(), EnginePhase::Attached, patience);
    }

    void anAttachedWindowKnowsThatTheEngineRunsAnOlderFile() {
        Desk desk;
        desk.openChain();
        Topology older = desk.topology();
        named(older.propagations, wire)->rules.exclude = RuleList{{Rule{.table = "secret"}}};
        const std::unique_ptr<Client> other = hostEngine(older);
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.monitor().phase(), EnginePhase::Attached, patience);
        QTRY_VERIFY_WITH_TIMEOUT(desk.workspace.draftElements().contains(wire), patience);
        other->ask(command::Reload());
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.draftChanges(), 0, patience);
    }

    void aBacklogBeyondItsLimitMarksTheWire() {
        Desk desk;
        desk.openChain();
        desk.show(wire, "warn_backlog");
        desk.find<QSpinBox>("relay_to_target.warn_backlog").setValue(1);
        QVERIFY(desk.start());
        desk.trigger("flip");
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.conditionOf(wire).state, State::Disabled, patience);
        for (const WarningLevel warningLevel : {WarningLevel::Warning, WarningLevel::Error}) {
            runSql(desk.folder / "shop.db", "INSERT INTO item(name) VALUES ('c'), ('d')");
            QTRY_COMPARE_WITH_TIMEOUT(desk.canvas().mirror().badge(wire)->look().warningLevel, warningLevel, patience);
        }
    }

    void resumingLeavesOffWhatWasOffBeforeThePause() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        const auto settles = [&](const char* name, bool on) {
            return eventually([&] { return desk.workspace.switchOf(name) == SwitchState{on, false}; });
        };
        desk.workspace.setSwitch(wire, false);
        desk.trigger("pause");
        QVERIFY(settles("shop_to_relay", false));
        QCOMPARE(desk.action("pause").iconText(), "Resume all");
        desk.trigger("pause");
        QVERIFY(settles("shop_to_relay", true) && settles(wire, false));
    }
};

REDOWEAVE_SUITE(DraftTest)
#include "DraftTest.moc"
