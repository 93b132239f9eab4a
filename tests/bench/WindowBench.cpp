// What the window costs with 100 nodes and 200 live wires. It attaches, over the real control socket, to a stand-in
// for the engine whose figures all move. Times are the GUI thread's own CPU time, so other load does not count.

#include "engine/base/Sqlite.h"
#include "engine/features/history/MetricsHistory.h"
#include "engine/runtime/control/Server.h"
#include "engine/topology/StateFolder.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Theme.h"
#include "ui/window/MainWindow.h"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>
#include <QTemporaryDir>
#include <QToolButton>

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <fstream>
#include <unistd.h>

using namespace redoweave;

namespace {

constexpr int sources = 20;
constexpr int targets = 80;
constexpr int wiresOfSource = 10;
/// The window takes four snapshots a second.
constexpr Duration step = std::chrono::milliseconds(250);
constexpr std::uint64_t ticksInHour = std::chrono::hours(1) / step;
/// Zero stands for all of the topology. From 40% up, badges have their figures and wires their beads.
constexpr std::array zooms{0.0, 0.5, 1.0};

std::filesystem::path writeTopology(const std::filesystem::path& folder) {
    std::string text = "format = 1\n";
    for (int i = 0; i < sources + targets; ++i) {
        const std::string name = i < sources ? fmt::format("source{}", i) : fmt::format("target{}", i - sources);
        text += fmt::format("[node.{0}]\nsqlite = '{0}.db'\nposition = [{1}, {2}]\n[{3}.{0}_{3}]\nnode = '{0}'\n", name,
                            i < sources ? 0 : 900 + (i % 4) * 500, (i < sources ? i : (i - sources) / 4) * 140,
                            i < sources ? "capture" : "apply");
        if (i < sources) {
            sql::Database(folder / (name + ".db"), sql::Open::Create)
                .execute(fmt::format("CREATE TABLE t{}(id INTEGER PRIMARY KEY); PRAGMA journal_mode = WAL", i));
        }
    }
    for (int i = 0; i < sources * wiresOfSource; ++i) {
        const int from = i / wiresOfSource;
        text += fmt::format("[propagation.wire{}]\nfrom = 'source{}'\nto = 'target{}'\n", i, from,
                            (from * 4 + i % wiresOfSource) % targets);
    }
    replaceFile(folder / "bench.toml", text);
    return folder / "bench.toml";
}

/// One source, nine relays and 290 targets, laid out by the window.
std::filesystem::path writeTree(const std::filesystem::path& folder) {
    constexpr int relays = 9;
    std::string text = "format = 1\n[node.source0]\nsqlite = 'source0.db'\n[capture.mine]\nnode = 'source0'\n";
    sql::Database(folder / "source0.db", sql::Open::Create)
        .execute("CREATE TABLE t(id INTEGER PRIMARY KEY); PRAGMA journal_mode = WAL");
    for (int i = 0; i < 299; ++i) {
        text += fmt::format("[propagation.wire{0}]\nfrom = '{1}'\nto = 'node{0}'\n[node.node{0}]\n", i,
                            i < relays ? "source0" : fmt::format("node{}", i % relays));
        text += i < relays ? "" : fmt::format("sqlite = 'node{0}.db'\n[apply.node{0}_apply]\nnode = 'node{0}'\n", i);
    }
    replaceFile(folder / "tree.toml", text);
    return folder / "tree.toml";
}

/// Its clock moves by one step with each snapshot, however soon that is asked for.
class StandIn final : public Client {
public:
    explicit StandIn(Topology topology) : m_topology(std::move(topology)), m_history(stateFolderOf(m_topology.file)) {
        // It begins with an hour of history, however briefly it is run.
        for (constexpr std::uint64_t stride = 32; m_ticks < ticksInHour; m_ticks += stride - 1) {
            snapshot();
        }
    }

    Snapshot snapshot() override {
        const std::uint64_t tick = ++m_ticks;
        Snapshot snapshot{m_start + step * static_cast<std::int64_t>(tick), true};
        const Condition running{State::Running};
        double phase = static_cast<double>(tick) / 9;
        const auto backlog = [&] {
            const auto messages = static_cast<std::uint64_t>(600 + 500 * std::sin(++phase));
            return Backlog{messages, messages * 90, static_cast<double>(messages) / 300};
        };
        const auto passed = [&] { return tick * 100 + static_cast<std::uint64_t>(40 + 40 * std::sin(phase * 5)); };
        for (const NodeSpec& node : m_topology.nodes) {
            const Backlog held = backlog();
            snapshot.queues[node.name] = {held.messages, held.bytes, 0, node.queue.maxSize, {}, held.bytes};
        }
        for (const CaptureSpec& capture : m_topology.captures) {
            snapshot.captures[capture.name] = {running, true, tick, tick, passed()};
            snapshot.captures[capture.name].rate = {400, 36'000};
        }
        for (const ApplySpec& apply : m_topology.applies) {
            snapshot.applies[apply.name] = {running, true, backlog(), passed()};
            snapshot.applies[apply.name].pace = {2000, true};
        }
        for (const PropagationSpec& wire : m_topology.propagations) {
            snapshot.propagations[wire.name] = {running, true, backlog(), passed()};
            snapshot.propagations[wire.name].pace = {1000, true};
            snapshot.queues[wire.from].heldBy.push_back(wire.name);
            snapshot.applies[wire.to + "_apply"].origins[wire.from] = {running, tick, backlog().lagSeconds};
        }
        for (std::uint64_t number = std::max<std::uint64_t>(2 * tick, 200) - 199; number <= 2 * tick; ++number) {
            snapshot.events.push_back(
                {number, m_start + step * static_cast<std::int64_t>(number / 2), "wire0", State::Running});
        }
        m_history.record(snapshot);
        return snapshot;
    }

    Answer execute(const Command& command) override {
        if (const auto* read = command.getIf<command::ReadHistory>()) {
            return Answer(m_history.read(read->from, read->to, read->points));
        }
        return {};
    }

    [[nodiscard]] double minutes() const { return seconds(step) * static_cast<double>(m_ticks - ticksInHour) / 60; }

private:
    Topology m_topology;
    Time m_start = Clock::system().now() - std::chrono::hours(1);
    std::atomic<std::uint64_t> m_ticks = 0;
    MetricsHistory m_history;
};

double cpuMilliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

double residentMegabytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

/// Runs the event loop, and gives its longest turn: the longest that a click would have waited.
double runUntil(const std::function<bool()>& done) {
    double longest = 0;
    while (!done()) {
        const double before = cpuMilliseconds();
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        longest = std::max(longest, cpuMilliseconds() - before);
    }
    return longest;
}

double runFor(int milliseconds) {
    QElapsedTimer timer;
    timer.start();
    return runUntil([&] { return timer.hasExpired(milliseconds); });
}

/// The median time to paint the whole window, just after a refresh so that nothing stale is reused.
double frameOf(QWidget& window, ui::Workspace& workspace) {
    std::vector<double> frames;
    const auto painting = QObject::connect(&workspace, &ui::Workspace::refreshed, [&] {
        const double before = cpuMilliseconds();
        window.repaint();
        frames.push_back(cpuMilliseconds() - before);
    });
    runUntil([&] { return frames.size() >= 15; });
    QObject::disconnect(painting);
    std::sort(frames.begin(), frames.end());
    return frames[frames.size() / 2];
}

/// Zooms in where the badges are thickest.
void zoomTo(const QWidget& window, double zoom) {
    auto& canvas = *window.findChild<ui::Canvas*>();
    canvas.fit();
    if (zoom > 0) {
        canvas.zoomBy(zoom / canvas.transform().m11());
        canvas.centerOn(canvas.mirror().badge(fmt::format("wire{}", sources * wiresOfSource / 2)));
    }
}

std::vector<double> framesOf(QWidget& window, ui::Workspace& workspace) {
    std::vector<double> frames;
    for (const double zoom : zooms) {
        zoomTo(window, zoom);
        frames.push_back(frameOf(window, workspace));
    }
    return frames;
}

/// Has snapshots come as fast as the window takes them, since every command is followed by one.
void hurryTo(double minutes, const StandIn& engine, ui::Monitor& monitor) {
    while (engine.minutes() < minutes) {
        bool done = false;
        monitor.execute(command::PlaceBarrier(), [&](const ui::JobResult<Answer>& /*outcome*/) { done = true; });
        runUntil([&] { return done; });
    }
}

bool report(const std::string& what, double value, double limit, const char* unit) {
    fmt::print("{:<52}{:8.2f}{}  {}\n", what, value, unit, value <= limit ? "ok" : fmt::format("OVER {}", limit));
    std::fflush(stdout);
    return value <= limit;
}

/// Drags the canvas to and fro for three seconds, while snapshots keep coming.
bool reportPanning(const QWidget& window) {
    bool good = true;
    QWidget* view = window.findChild<ui::Canvas*>()->viewport();
    const auto send = [view](QEvent::Type type, QPointF place) {
        QMouseEvent event(type, place, place, Qt::MiddleButton, Qt::MiddleButton, {});
        QCoreApplication::sendEvent(view, &event);
    };
    for (const double zoom : zooms) {
        zoomTo(window, zoom);
        runFor(1000);
        send(QEvent::MouseButtonPress, {400, 200});
        const double before = cpuMilliseconds();
        double frames = 0;
        QElapsedTimer timer;
        for (timer.start(); !timer.hasExpired(3000); ++frames) {
            send(QEvent::MouseMove, {400 + 300 * std::sin(frames / 20), 200 + 100 * std::sin(frames / 31)});
            view->repaint();
            QCoreApplication::processEvents();
        }
        send(QEvent::MouseButtonRelease, {400, 200});
        good =
            report(fmt::format("a frame of panning, {}", zoom > 0 ? fmt::format("zoom {:.0f}%", 100 * zoom) : "fitted"),
                   (cpuMilliseconds() - before) / frames, 1000.0 / 30, " ms") &&
            good;
    }
    return good;
}

bool reportStalls(const QWidget& window) {
    bool good = true;
    const auto watch = [&](const char* what) {
        const double before = cpuMilliseconds();
        const double longest = runFor(3000);
        const std::string label =
            fmt::format("longest stall, {} ({:.0f}% busy)", what, (cpuMilliseconds() - before) / 30);
        good = report(label, longest, 100, " ms") && good;
    };
    zoomTo(window, 0);
    watch("zoom to fit");
    for (const char* name : {"range3600", "viewStaleness", "viewQueues", "viewPropagations", "range60"}) {
        QTimer::singleShot(0, window.findChild<QToolButton*>(name), &QToolButton::click);
        watch(name);
    }
    for (const char* name : {"propagations", "events", "charts"}) {
        QTimer::singleShot(0, window.findChild<QAction*>(name), &QAction::trigger);
        watch(name);
    }
    zoomTo(window, 0.5);
    watch("zoom 50%");
    zoomTo(window, 1);
    watch("zoom 100%");
    return good;
}

} // namespace

int main(int argc, char** argv) {
    const bool attaches = argc == 3 && std::string_view(argv[1]) == "--attach";
    const bool pans = argc == 2 && std::string_view(argv[1]) == "--pan";
    const double minutes = argc == 2 && !pans ? std::strtod(argv[1], nullptr) : 60;
    if ((argc > 2 && !attaches) || !(minutes >= 1)) {
        fmt::print(stderr, "Usage: window_bench [MINUTES]      (60 unless given, and 1 at least)\n"
                           "       window_bench --pan          (pans a canvas of 300 nodes)\n"
                           "       window_bench --attach FILE  (ends with its first picture of that running engine)\n");
        return 2;
    }
    const QTemporaryDir folder;
    qputenv("XDG_CONFIG_HOME", folder.path().toLocal8Bit());
    qputenv("XDG_DATA_HOME", folder.path().toLocal8Bit());
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QCoreApplication::setOrganizationName("redoweave-bench");
    ui::applyScheme(ui::Scheme::Light);
    ui::Workspace workspace;
    ui::MainWindow window(workspace, {});
    window.resize(1440, 860);
    window.show();
    if (attaches) {
        window.open(argv[2], false);
        runUntil([&] { return workspace.monitor().isRunning(); });
        QCoreApplication::processEvents();
        window.repaint();
        std::_Exit(0); // Closing is no part of the time.
    }
    window.open(QString::fromStdString((pans ? writeTree : writeTopology)(folder.path().toStdString())), false);
    runUntil([&] { return !workspace.topology().nodes.empty(); });
    runFor(1000);
    const std::vector<double> stopped = framesOf(window, workspace);
    zoomTo(window, 0);

    const std::filesystem::path state = stateFolderOf(workspace.topology().file);
    createPrivateFolder(state);
    StandIn engine(workspace.topology());
    const control::Server server(state, engine);
    runUntil([&] { return workspace.monitor().isRunning(); });

    if (pans) {
        return reportPanning(window) ? 0 : 1;
    }

    // The window's own samples fill in three minutes, and its list of events in 500 snapshots.
    double settled = 0;
    for (int sixth = 1; sixth <= 6; ++sixth) {
        hurryTo(minutes * sixth / 6, engine, workspace.monitor());
        settled = sixth == 1 ? residentMegabytes() : settled;
        fmt::print("resident after {:.0f} min, fed faster than real time: {:.1f} MB\n", engine.minutes(),
                   residentMegabytes());
    }
    bool good = true;
    if (constexpr double fillingMinutes = 3; minutes / 6 >= fillingMinutes) {
        good = report("growth after the first sixth", 100 * (residentMegabytes() / settled - 1), 2, " %");
    } else {
        fmt::print("growth is not judged in a run of under {} minutes\n", 6 * fillingMinutes);
    }
    const std::vector<double> live = framesOf(window, workspace);
    for (std::size_t i = 0; i < zooms.size(); ++i) {
        const std::string view = zooms.at(i) > 0 ? fmt::format("zoom {:.0f}%", 100 * zooms.at(i)) : "fitted";
        good = report(fmt::format("frame, {}: live {:.1f} ms / stopped {:.1f} ms", view, live[i], stopped[i]),
                      live[i] / stopped[i], 2, "") &&
               good;
    }
    return reportStalls(window) && good ? 0 : 1;
}
