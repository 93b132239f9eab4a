#include "app/demo/Demo.h"

#include "app/demo/Shop.h"
#include "engine/platform/File.h"
#include "engine/topology/file/TopologyFile.h"

#include <algorithm>
#include <cmath>

namespace redoweave {
namespace {

Topology demoTopology(const std::filesystem::path& file) {
    Topology topology{.file = file};
    topology.nodes = {
        {.name = "shop", .address = Address::ofFile("shop.db"), .position = CanvasPoint{0, 0}},
        {.name = "hub", .position = CanvasPoint{420, 0}},
        {.name = "reporting", .address = Address::ofFile("reporting.db"), .position = CanvasPoint{840, -110}},
        {.name = "warehouse", .address = Address::ofFile("warehouse.db"), .position = CanvasPoint{840, 110}},
    };
    // The demo may be left running for days, so it keeps delivered changes only briefly.
    topology.captures = {{.name = "shop_capture", .node = "shop", .retention = 10min}};
    topology.propagations = {{"shop_to_hub", "shop", "hub"},
                             {"hub_to_reporting", "hub", "reporting"},
                             {"hub_to_warehouse", "hub", "warehouse"}};
    topology.applies = {{"reporting_apply", "reporting"}, {"warehouse_apply", "warehouse"}};
    return topology;
}

/// Two slow waves, and a short rush every 13 seconds.
double rowsPerSecond(double time) {
    const double rush = std::fmod(time, 13.0) - 8;
    return 300 + 130 * std::sin(time / 3.5) + 50 * std::sin(time / 1.1) + 500 * std::exp(-2 * rush * rush);
}

void keepTrading(const std::stop_token& stop, shop::Shop& trader) {
    const auto start = Steady::now();
    double owed = 0; // Rows
    double before = 0;
    while (!stop.stop_requested()) {
        std::this_thread::sleep_for(20ms);
        const double now = std::chrono::duration<double>(Steady::now() - start).count();
        owed += rowsPerSecond(now) * std::min(now - before, 0.25); // No burst after a suspend.
        before = now;
        try {
            while (owed > 0) {
                owed -= trader.trade();
            }
        } catch (const Error&) {
            owed = 0; // The user has locked the database, or the disk is full. The shop tries again, as any would.
        }
    }
}

} // namespace

Demo::Demo(const std::filesystem::path& folder) : m_topologyFile(std::filesystem::absolute(folder) / "demo.toml") {
    createPrivateFolder(folder);
    auto trader = std::make_unique<shop::Shop>(folder / "shop.db");
    saveTopology(demoTopology(m_topologyFile));
    m_writer = std::jthread([owned = std::move(trader)](const std::stop_token& stop) { keepTrading(stop, *owned); });
}

void Demo::stopWriting() {
    m_writer = {};
}

} // namespace redoweave
