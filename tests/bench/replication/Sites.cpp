#include "tests/app/Bus.h"
#include "tests/bench/replication/Replica.h"
#include "tests/bench/replication/Sections.h"

#include <fmt/core.h>

namespace redoweave::bench {
namespace {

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
    thousandSites(session);
}

} // namespace redoweave::bench
