#include "tests/app/Bus.h"
#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <fmt/core.h>

#include <thread>

namespace redoweave::bench {
namespace {

constexpr int shops = 50;
constexpr Workload shopWork{false, 100, false, 20'000, 1000};

double replicateAcrossTwoSites(const Workload& work) {
    const test::NatsServer bus;
    test::Sites two("near far", fmt::format(R"(
bus.url = '{}'
node.source = {{ sqlite = 'source.db', site = 'near' }}
node.relay.site = 'far'
node.target = {{ sqlite = 'target.db', site = 'far' }}
capture.capture.node = 'source'
apply.apply.node = 'target'
propagation.first = {{ from = 'source', to = 'relay' }}
propagation.second = {{ from = 'relay', to = 'target' }}
)",
                                            bus.url()));
    Writer writer(two / "near/source.db", work);
    two.start("near far");
    require(two.wait("near") == 0, "a first copy");
    settleDisk(two / "near");
    const Stopwatch watch;
    writer.run();
    awaitEnd(two / "far/target.db");
    const double seconds = watch.seconds();
    require(digest(two / "near/source.db") == digest(two / "far/target.db"), "a target that equals its source");
    return seconds;
}

struct FleetFigures {
    std::vector<double> rowsPerSecond;
    std::vector<double> centreMegabytes;
    std::vector<double> shopMegabytes;
    std::vector<double> centreIdle;
    std::vector<double> shopIdle;
    std::vector<double> busIdle;
};

/// The shops' applications take turns, on one thread.
void runFleet(FleetFigures& figures) {
    const test::NatsServer bus;
    std::string topology = fmt::format("bus.url = '{}'\nnode.centre = {{ sqlite = 'centre.db', site = 'office' }}\n"
                                       "apply.apply = {{ node = 'centre', origin_column = 'shop' }}\n",
                                       bus.url());
    QString names = "office";
    for (int i = 0; i < shops; ++i) {
        topology += fmt::format("node.shop{0} = {{ sqlite = 'shop.db', site = 'till{0}' }}\n"
                                "capture.capture{0}.node = 'shop{0}'\n"
                                "propagation.wire{0} = {{ from = 'shop{0}', to = 'centre' }}\n",
                                i);
        names += QString(" till%1").arg(i);
    }
    test::Sites fleet(names, topology);
    const auto fileOf = [&](int shop) { return fleet / fmt::format("till{}/shop.db", shop); };
    std::vector<std::unique_ptr<Writer>> writers;
    writers.reserve(shops);
    for (int i = 0; i < shops; ++i) {
        writers.push_back(std::make_unique<Writer>(fileOf(i), shopWork));
    }
    fleet.start(names);
    require(fleet.wait("office") == 0, "every shop's first copy");
    settleDisk(fleet / "office");

    const Stopwatch watch;
    for (int done = 0; done < shopWork.rows; done += shopWork.rowsPerTransaction) {
        for (const std::unique_ptr<Writer>& writer : writers) {
            writer->transact(shopWork.rowsPerTransaction);
        }
    }
    for (const std::unique_ptr<Writer>& writer : writers) {
        writer->database().execute("INSERT INTO done VALUES (NULL)");
    }
    awaitEnd(fleet / "office/centre.db", shops);
    figures.rowsPerSecond.push_back(shops * shopWork.rows / watch.seconds());
    for (int i = 0; i < shops; ++i) {
        const std::string share = fmt::format("SELECT {} FROM t WHERE shop = 'shop{}'", columnList, i);
        require(digest(fileOf(i)) == digest(fleet / "office/centre.db", share), "a centre that holds each shop's rows");
    }

    const std::array processes{fleet.engine("office").process(), fleet.engine("till0").process(), bus.process()};
    figures.centreMegabytes.push_back(peakMegabytes(processes[0]));
    figures.shopMegabytes.push_back(peakMegabytes(processes[1]));
    std::this_thread::sleep_for(std::chrono::seconds(2));
    std::array<double, 3> before{};
    std::transform(processes.begin(), processes.end(), before.begin(), processorSeconds);
    const Stopwatch rest;
    std::this_thread::sleep_for(std::chrono::seconds(3));
    const std::array shares{&figures.centreIdle, &figures.shopIdle, &figures.busIdle};
    for (std::size_t i = 0; i < shares.size(); ++i) {
        shares.at(i)->push_back((processorSeconds(processes.at(i)) - before.at(i)) / rest.seconds() * 100);
    }
}

} // namespace

void sites(Session& session) {
    for (const Workload& work : {workload(false, 100, false), workload(true, 1, false), workload(true, 100, false)}) {
        if (!session.wants(work.name())) {
            continue;
        }
        std::vector<double> one;
        std::vector<double> two;
        const auto runOne = [&] {
            Replicated replicated(work);
            replicated.replica.start();
            one.push_back(replicated.run().endToEnd);
        };
        session.interleave({runOne, [&] { two.push_back(replicateAcrossTwoSites(work)); }});
        session.report("Two sites, to one process", work.name(), one / two, {0.7});
    }
    if (const std::string name = "50 sites"; session.wants(name)) {
        FleetFigures figures;
        session.interleave({[&] { runFleet(figures); }});
        session.report("Into one target, rows a second", name, figures.rowsPerSecond);
        session.report("  the centre's peak resident, MB", name, figures.centreMegabytes);
        session.report("  a shop's peak resident, MB", name, figures.shopMegabytes);
        session.report("  the idle centre, percent of a core", name, figures.centreIdle);
        session.report("  an idle shop, percent of a core", name, figures.shopIdle);
        session.report("  the idle bus, percent of a core", name, figures.busIdle);
    }
}

} // namespace redoweave::bench
