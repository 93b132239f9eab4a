#include "engine/runtime/Session.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/app/Bus.h"
#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <QCoreApplication>
#include <fmt/core.h>
#include <sched.h>

#include <list>
#include <thread>

namespace redoweave::bench {
namespace {

constexpr int shops = 1000;
constexpr int shopsPerProcess = 10;
constexpr int rowsPerShop = 5000;

std::string topologyOf(int port, const std::string& members) {
    return fmt::format(R"(bus = {{ url = 'tls://127.0.0.1:{}', operators = ['office'] }}
node.shop = {{ sqlite = 'shop.db', site = '{{member}}', members = [{}] }}
node.centre = {{ sqlite = 'centre.db', site = 'office' }}
capture.till.node = 'shop'
propagation.up = {{ from = 'shop', to = 'centre' }}
apply.books = {{ node = 'centre', origin_column = 'shop' }}
)",
                       port, members);
}

Workload workOf(int rows) {
    return {false, 100, false, rows, 10};
}

/// An enrolled fleet whose shops have a backlog behind wires that are off. The centre and the shop "one", which has as
/// many rows as all the others, are `redoweave-cli` with the whole topology. The others run in hostSites(), each with a
/// file that names no other shop.
class Fleet : public test::Sites {
public:
    Fleet() {
        std::string members = "'one'";
        for (int i = 0; i < shops; ++i) {
            members += fmt::format(", 's{}'", i);
        }
        require(enroll(topologyOf(m_port, members)).status == 0, "an enrolled fleet");
        m_bus.emplace(*this / "bus", m_port);
        Topology own = readTopology(*this / "one/t.toml").topology;
        QStringList folders;
        for (int i = 0; i < shops; ++i) {
            own.nodes.front().members = {fmt::format("s{}", i)};
            folders << (*this / own.nodes.front().members.front()).c_str();
            replaceFile(folders.back().toStdString() + "/t.toml", formatTopology(own));
        }
        m_one.emplace(*this / "one/shop.db", workOf(shops * rowsPerShop));
        start("office one");
        require(wait("one") == 0 && cli("one", "disable", {"up@one"}).status == 0, "a first copy");
        m_one->run();
        for (qsizetype first = 0; first < folders.size(); first += shopsPerProcess) {
            QProcess& host = m_hosts.emplace_back();
            host.setProcessChannelMode(QProcess::ForwardedErrorChannel);
            host.start(QCoreApplication::applicationFilePath(),
                       QStringList{"--host-sites"} + folders.mid(first, shopsPerProcess));
            require(host.waitForReadyRead(test::patience), "shops that start");
        }
    }
    ~Fleet() {
        for (QProcess& host : m_hosts) {
            host.kill();
            host.waitForFinished();
        }
    }
    Fleet(const Fleet&) = delete;
    Fleet& operator=(const Fleet&) = delete;

    /// The seconds from switching the wires of all hosted shops on, or else that of "one", until their rows are
    /// applied.
    double drain(bool hosted) {
        settleDisk(*this / "office");
        const Stopwatch watch;
        if (hosted) {
            std::ranges::for_each(m_hosts, &QProcess::closeWriteChannel);
        } else {
            attachToEngine(*this / "one/t.toml")->ask(command::SetEnabled{"up@one"});
        }
        awaitEnd(*this / "office/centre.db", m_ends += hosted ? shops : 1);
        return watch.seconds();
    }

    void requireEqual() const {
        std::uint64_t sum = 0;
        for (int i = -1; i < shops; ++i) {
            const std::string shop = i < 0 ? "one" : fmt::format("s{}", i);
            sum += digest(*this / shop / "shop.db", fmt::format("SELECT *, 'shop@{}' FROM t", shop));
        }
        require(sum == digest(*this / "office/centre.db", fmt::format("SELECT {}, shop FROM t", columnList)),
                "a centre that holds each shop's rows");
    }

    [[nodiscard]] std::int64_t busProcess() const { return m_bus.value().process(); }

private:
    int m_port = test::reservePort();
    std::optional<test::NatsServer> m_bus;
    std::optional<Writer> m_one;
    std::list<QProcess> m_hosts;
    int m_ends = 0;
};

struct Figures {
    std::vector<double> all;
    std::vector<double> one;
    std::array<std::vector<double>, 3> idle; ///< Of the centre, the bus and a shop, as is `peak`.
    std::array<std::vector<double>, 3> peak;
    std::vector<double> status;
    std::vector<double> window;
};

void measure(Figures& figures) {
    Fleet fleet;
    figures.one.push_back(fleet.drain(false));
    figures.all.push_back(fleet.drain(true));
    const Stopwatch settling; // The lanes' files are stored and trimmed within 30 s.
    fleet.requireEqual();
    std::this_thread::sleep_for(std::chrono::duration<double>(35 - settling.seconds()));

    const std::array processes{fleet.engine("office").process(), fleet.busProcess(), fleet.engine("one").process()};
    std::array<double, 3> before{};
    std::ranges::transform(processes, before.begin(), processorSeconds);
    const Stopwatch rest;
    std::this_thread::sleep_for(45s); // Each shop sends one heartbeat in this time.
    for (std::size_t i = 0; i < processes.size(); ++i) {
        figures.idle.at(i).push_back((processorSeconds(processes.at(i)) - before.at(i)) / rest.seconds() * 100);
    }

    const Stopwatch watch;
    const test::Outcome shown = fleet.cli("office", "status");
    figures.status.push_back(watch.seconds());
    require(shown.status == 0 && !shown.out.contains("unreachable"), "a status in which every site is reachable");
    std::this_thread::sleep_for(5s); // So that the window does not profit from that status.
    figures.window.push_back(runProgram(QCoreApplication::applicationDirPath() + "/window_bench",
                                        {"--attach", (fleet / "office/t.toml").c_str()}));
    for (std::size_t i = 0; i < processes.size(); ++i) {
        figures.peak.at(i).push_back(peakMegabytes(processes.at(i)));
    }
}

} // namespace

/// The shops stand in for machines of their own, so they give way to the centre and the bus. Each switches its capture
/// off once it has mined its backlog, since a thousand captures that only poll their logs would fill two cores.
void hostSites(const std::vector<std::string>& folders) {
    const sched_param unused{};
    require(::sched_setscheduler(0, SCHED_IDLE, &unused) == 0, "shops that give way");
    std::list<Writer> writers;
    std::map<std::string, std::unique_ptr<Client>> engines;
    for (const std::filesystem::path folder : folders) {
        writers.emplace_back(folder / "shop.db", workOf(rowsPerShop));
        engines[folder.filename()] = hostEngine(readTopology(folder / "t.toml").topology,
                                                {.site = folder.filename(), .scope = SnapshotScope::OwnSite});
    }
    const auto switchOffOnce = [&](const std::string& element, const auto& isDone) {
        for (const auto& [shop, engine] : engines) {
            await("a shop that gets on", [&, &own = *engine] { return isDone(own.snapshot()); });
            engine->ask(command::SetEnabled{fmt::format("{}@{}", element, shop), false});
        }
    };
    switchOffOnce("up", [](const Snapshot& own) {
        return own.propagations.begin()->second.messages > 0 && own.queues.begin()->second.messages == 0;
    });
    std::ranges::for_each(writers, [](Writer& writer) { writer.run(); });
    switchOffOnce("till", [](const Snapshot& own) { return own.queues.begin()->second.messages > rowsPerShop; });
    fmt::print("Running\n");
    std::fflush(stdout);
    std::getchar();
    for (const auto& [shop, engine] : engines) {
        engine->ask(command::SetEnabled{"up@" + shop});
    }
    for (;; std::this_thread::sleep_for(1h)) {
    }
}

void thousandSites(Session& session) {
    const std::string name = "1000 sites";
    if (!session.wants(name)) {
        return;
    }
    Figures figures;
    session.interleave({[&] { measure(figures); }});
    session.report("Into one target, rows a second", name, double{shops} * rowsPerShop / figures.all);
    session.report("  to the same rows from one site", name, figures.one / figures.all, {0.7});
    session.report("  the idle centre, percent of a core", name, figures.idle[0], {.most = 15});
    session.report("  the idle bus, percent of a core", name, figures.idle[1], {.most = 15});
    session.report("  an idle shop, percent of a core", name, figures.idle[2]);
    session.report("  the centre's peak resident, MB", name, figures.peak[0], {.most = 1000});
    session.report("  the bus's peak resident, MB", name, figures.peak[1]);
    session.report("  a shop's peak resident, MB", name, figures.peak[2]);
    session.report("  status at the centre, seconds", name, figures.status, {.most = 3});
    session.report("  the window's first picture, seconds", name, figures.window, {.most = 3});
}

} // namespace redoweave::bench
