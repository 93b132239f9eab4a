#include "engine/platform/File.h"
#include "engine/runtime/Session.h"
#include "tests/support/Signalling.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Palette.h"
#include "ui/session/BackgroundEngine.h"
#include "ui/theme/Wording.h"

#include <QProcess>

#include <csignal>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

namespace {

/// The real program on an X server of its own, with no window manager, worked through xdotool.
class Screen {
public:
    explicit Screen(const QStringList& arguments) {
        m_server.start("Xvfb", {"-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x860x24"});
        while (!m_server.canReadLine() && m_server.waitForReadyRead(patience)) {
        }
        if (!m_server.canReadLine()) {
            throw std::runtime_error("Xvfb did not start");
        }
        m_environment.insert("DISPLAY", ":" + m_server.readLine().trimmed());
        m_environment.insert("QT_QPA_PLATFORM", "xcb");
        m_environment.insert("TMPDIR", toQt(temporary.path()));
        m_program.setProcessEnvironment(m_environment);
        m_program.setProcessChannelMode(QProcess::ForwardedChannels);
        m_program.start(REDOWEAVE_PROGRAM, arguments);
    }

    ~Screen() {
        for (QProcess* process : {&m_program, &m_server}) {
            process->terminate();
            process->waitForFinished(patience);
        }
    }

    QString xdotool(const QStringList& arguments) const {
        QProcess tool;
        tool.setProcessEnvironment(m_environment);
        tool.start("xdotool", arguments);
        if (!tool.waitForFinished(patience)) {
            throw std::runtime_error("xdotool did not run");
        }
        return tool.readAllStandardOutput().trimmed();
    }

    /// Waits for a window whose title matches, and gives it the keyboard.
    bool focus(const QString& title) const {
        QString window;
        return eventually([&] {
            window = xdotool({"search", "--onlyvisible", "--name", title}).section('\n', 0, 0);
            return !window.isEmpty() && xdotool({"windowfocus", window, "getwindowfocus"}) == window;
        });
    }

    void point(QPoint place) const { xdotool({"mousemove", QString::number(place.x()), QString::number(place.y())}); }

    void click(QPoint place) const {
        point(place);
        xdotool({"click", "1"});
    }

    void drag(QPoint from, QPoint to, const std::function<void()>& lift = {}) const {
        point(from);
        xdotool({"mousedown", "1"});
        if (lift) {
            lift();
        }
        point((from + to) / 2);
        point(to);
        xdotool({"mouseup", "1"});
    }

    /// A drag and drop begins only after several moves. While it lasts, its picture is a window of its own.
    bool carry(QPoint from, QPoint to) const {
        bool lifted = false;
        drag(from, to, [&] {
            lifted = eventually([&, step = std::make_shared<int>()] {
                point(from + QPoint(15 + ++*step % 2 * 10, 0));
                return windowCount() > 1;
            });
        });
        return lifted && eventually([&] { return windowCount() == 1; });
    }

    /// Answers a file dialog, and waits until the main window is alone again. It is not enough that the dialog has
    /// gone: its completer's popup closes after it, and until then holds a pointer grab that takes any click.
    bool enterPath(const QString& title, const QString& path) const {
        if (!focus(title)) {
            return false;
        }
        xdotool({"key", "ctrl+a", "type", path});
        xdotool({"key", "Return"});
        return eventually([&] { return windowCount() == 1; });
    }

    /// The exit status after a signal, or -1 when it did not end in order.
    int end(int signal) {
        if (!sendSignal(m_program, signal)) {
            return -1;
        }
        return m_program.waitForFinished(patience) && m_program.exitStatus() == QProcess::NormalExit
                   ? m_program.exitCode()
                   : -1;
    }

    bool hasEnded() { return m_program.waitForFinished(patience) && m_program.exitCode() == 0; }

    Scratch temporary;

private:
    /// How many windows show, popups included. xdotool lists the root too, and nothing at all if a window is destroyed
    /// while it searches: the count is then 0.
    qsizetype windowCount() const { return xdotool({"search", "--onlyvisible", "--name", ".*"}).count('\n'); }

    QProcessEnvironment m_environment = QProcessEnvironment::systemEnvironment();
    QProcess m_server;
    QProcess m_program;
};

} // namespace

class ProgramTest : public QObject {
    Q_OBJECT

private slots:
    void aUserDrawsStartsAndSwitchesWithTheMouse() {
        // The same drawing in a window of the same size tells where everything is.
        Desk twin;
        twin.drawChain();
        const auto onScreen = [&](QPoint place) { return twin.canvas().viewport()->mapTo(&twin.window, place); };
        const auto* palette = twin.window.findChild<Palette*>("nodes");
        const QTemporaryDir folder;
        const std::filesystem::path shop = folder.filePath("shop.db").toStdString();
        const std::filesystem::path target = folder.filePath("target.db").toStdString();
        const std::filesystem::path file = folder.filePath("drawn.toml").toStdString();
        createDatabase(shop, "CREATE TABLE item(id INTEGER PRIMARY KEY); INSERT INTO item VALUES (1)");

        Screen screen({});
        QVERIFY(screen.focus("Redoweave"));
        screen.xdotool({"key", "ctrl+n"});
        QVERIFY(screen.focus("Untitled"));
        int row = 0;
        for (const char* node : {"shop", "relay", "target"}) {
            const QPoint entry = palette->visualItemRect(palette->item(row++)).center();
            QVERIFY(screen.carry(palette->viewport()->mapTo(&twin.window, entry), onScreen(twin.pointOf(node))));
        }
        screen.drag(onScreen(twin.pointOf("shop", geometry::outPort)), onScreen(twin.pointOf("relay")));
        screen.drag(onScreen(twin.pointOf("relay", geometry::outPort)), onScreen(twin.pointOf("target")));
        screen.point(onScreen(twin.pointOf("shop")));
        screen.xdotool({"click", "--repeat", "2", "--delay", "30", "1"});
        QVERIFY(screen.enterPath("Choose the database", toQt(shop)));
        const auto& start = twin.find<QWidget>("startButton");
        screen.click(start.mapTo(&twin.window, start.rect().center()));
        QVERIFY(screen.enterPath("Save the topology", toQt(file)));
        QTRY_COMPARE_WITH_TIMEOUT(contents(target), contents(shop), patience);

        std::unique_ptr<Client> engine;
        QVERIFY(eventually([&] { return (engine = attachToEngine(file)) != nullptr; }));
        const auto wire = [&] { return engine->snapshot().propagations.at("relay_to_target"); };
        screen.click(onScreen(twin.switchOf("relay_to_target")));
        QTRY_VERIFY_WITH_TIMEOUT(!wire().enabled, patience);
        runSql(shop, "INSERT INTO item VALUES (2), (3)");
        QTRY_COMPARE_WITH_TIMEOUT(wire().backlog.messages, 2U, patience);
        QVERIFY(contents(target) != contents(shop));
        screen.click(onScreen(twin.switchOf("relay_to_target")));
        QTRY_COMPARE_WITH_TIMEOUT(contents(target), contents(shop), patience);
        QCOMPARE(screen.end(SIGTERM), 0);
    }

    void aClosedWindowHandsOverToAnEngineThatTheNextOneStops() {
        Desk next;
        const std::filesystem::path file = next.openChain();
        const auto cleanUp = qScopeGuard([&] { BackgroundEngine::stop(file); });
        const auto caughtUp = [&] { return contents(next.folder / "target.db") == contents(next.folder / "shop.db"); };
        {
            Screen screen({toQt(file), "--start"});
            QVERIFY(screen.focus("chain.toml") && eventually(caughtUp));
            replaceFile(file, readFile(file) + "exclude = [{ table = 'item' }]\n"); // It is never activated.
            screen.xdotool({"key", "ctrl+q"});
            QVERIFY(screen.focus("^Redoweave$"));
            screen.xdotool({"key", "Return"});
            QVERIFY(screen.hasEnded());
        }
        runSql(next.folder / "shop.db", "INSERT INTO item VALUES (3, 'cog')");
        QVERIFY(eventually([&] { return caughtUp() && next.workspace.monitor().isInBackground(); }));
        next.trigger("stop");
        QTRY_COMPARE_WITH_TIMEOUT(next.workspace.monitor().phase(), EnginePhase::Stopped, patience);
        QVERIFY(!attachToEngine(file) && !next.workspace.monitor().hasLostEngine());
    }

    void theDemoRunsInChineseAndLeavesNothingBehind() {
        Screen screen({"--demo", "--lang", "zh_CN"});
        QVERIFY(screen.focus("演示.*Redoweave"));
        const std::filesystem::path folder = std::filesystem::directory_iterator(screen.temporary.path())->path();
        std::unique_ptr<Client> engine;
        QVERIFY(eventually([&] { return (engine = attachToEngine(folder / "demo.toml")) != nullptr; }));
        QTRY_VERIFY_WITH_TIMEOUT(engine->snapshot().applies.begin()->second.messages > 0, patience);
        QCOMPARE(screen.end(SIGINT), 0);
        QVERIFY(!exists(folder));
    }

    void wrongUsageIsRefused_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::newRow("unknown option") << QStringList{"--stat"};
        QTest::newRow("unknown language") << QStringList{"--lang", "xx"};
        QTest::newRow("nothing to start") << QStringList{"--start"};
        QTest::newRow("a file and the demo") << QStringList{"a.toml", "--demo"};
    }

    void wrongUsageIsRefused() {
        QFETCH(QStringList, arguments);
        QProcess program;
        program.start(REDOWEAVE_PROGRAM, arguments);
        QVERIFY(program.waitForFinished(patience));
        QCOMPARE(program.exitCode(), 2);
        QVERIFY(program.readAllStandardError().contains("redoweave: "));
    }
};

REDOWEAVE_SUITE(ProgramTest)
#include "ProgramTest.moc"
