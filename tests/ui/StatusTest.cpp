#include "engine/platform/File.h"
#include "engine/runtime/control/Server.h"
#include "engine/topology/StateFolder.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/theme/Wording.h"

#include <mutex>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;
using namespace std::chrono_literals;

namespace {

/// Stands in for the chain's engine, behind the real control socket. Its clock moves only when it is told to.
class Stage final : public Client {
public:
    explicit Stage(const Topology& topology) {
        createPrivateFolder(stateFolderOf(topology.file));
        m_server.emplace(stateFolderOf(topology.file), *this);
    }

    Snapshot snapshot() override {
        const std::lock_guard lock(m_mutex);
        return m_snapshot;
    }

    Answer execute(const Command& command) override {
        return visitCommand<Answer>(command, []<typename C>(const C& /*held*/) { return Answer(AnswerOf<C>()); });
    }

    void show(Duration elapsed, const ApplyStatus& apply) {
        const std::lock_guard lock(m_mutex);
        m_snapshot.running = true;
        m_snapshot.time = start + elapsed;
        m_snapshot.applies["target_apply"] = apply;
    }

    const Time start = Clock::system().now();

private:
    std::mutex m_mutex;
    Snapshot m_snapshot;
    std::optional<control::Server> m_server;
};

} // namespace

/// What the inspector works out from a snapshot.
class StatusTest : public QObject {
    Q_OBJECT

    static bool shows(const Desk& desk, const char* text) {
        return eventually([&] { return desk.visibleText().contains(text); });
    }

private slots:
    void retriesAreCountedAndTheNextIsTimed() {
        Desk desk;
        desk.openChain();
        Stage engine(desk.topology());
        ApplyStatus apply;
        apply.condition = {State::Retrying, std::nullopt, Retry{3, engine.start + 8s}};
        engine.show(500ms, apply);
        desk.show("target_apply", "switch");
        QVERIFY(shows(desk, "3 so far, the next in 8 s"));
        engine.show(9s, apply);
        QVERIFY(shows(desk, "3 so far, trying again now"));
    }

    void onlyLongWordsGetPlacesToBreak() {
        const auto marked = [](const QString& text) { return breakable(text).replace(QChar(0x200b), '|'); };
        QCOMPARE(marked("shop_to_relay is off"), "shop_to_relay is off");
        QCOMPARE(marked("Queue head_office_ledger_production is full"),
                 "Queue head_|office_|ledger_|production is full");
        QCOMPARE(marked(QString(32, 'n')), QString(16, 'n') + '|' + QString(16, 'n'));
    }

    void aQueueNamesTheWireThatIsOffTwoHopsAway() {
        Desk desk;
        desk.openChain();
        QVERIFY(desk.start());
        desk.workspace.setSwitch("relay_to_target", false);
        QTRY_COMPARE_WITH_TIMEOUT(desk.workspace.conditionOf("relay_to_target").state, State::Disabled, patience);
        runSql(desk.folder / "shop.db", "INSERT INTO item VALUES (3, 'cog')");
        desk.show("shop_capture", "switch");
        QVERIFY(shows(desk, "Held by\nrelay_to_target"));
    }

    void aCopyShowsItsTimeLeftOnceItHasMoved() {
        Desk desk;
        desk.openChain();
        Stage engine(desk.topology());
        const auto copy = [&](Duration elapsed, double fraction) {
            ApplyStatus apply;
            apply.copy = CopyProgress{.table = "item", .fraction = fraction};
            engine.show(elapsed, apply);
        };
        copy(0s, 0.25);
        desk.show("target_apply", "switch");
        QVERIFY(shows(desk, "25%  item"));
        QVERIFY(!desk.workspace.timeLeftOf("target_apply"));
        copy(20s, 0.5);
        QVERIFY(shows(desk, "About 40 s left"));

        // A copy that begins again is timed afresh.
        copy(30s, 0.375);
        QVERIFY(shows(desk, "38%  item"));
        copy(40s, 0.5);
        QVERIFY(shows(desk, "50%  item"));
        QCOMPARE(desk.workspace.timeLeftOf("target_apply").value_or(0), 40.0);
    }
};

REDOWEAVE_SUITE(StatusTest)
#include "StatusTest.moc"
