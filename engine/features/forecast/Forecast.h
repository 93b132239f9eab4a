#pragma once

#include "engine/api/Snapshot.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Routes.h"

namespace redoweave {

/// The outlook of a propagation or an apply if changes keep arriving at their recent rate: when a queue fills, and how
/// long catching up takes. Times are seconds from the snapshot.
struct Forecast {
    /// The queue or disk that fills first, of those that keep messages for the element.
    struct Limit {
        std::string queue;
        bool disk = false;
        double seconds = 0; ///< The time until it is full, if the element takes nothing from now on.
        /// Set if it fills even while the element is enabled, because the windows are too few or the path too slow.
        std::optional<double> whileRunning;
    };

    /// The time until the element and the running stages downstream have caught up. Infinite if they never do.
    struct CatchUp {
        double seconds = 0; ///< If the element is enabled from now on. Includes the wait for its windows.
        double perHour = 0; ///< The seconds that each hour of a pause adds.
        bool firm = false;  ///< If false, the times are upper bounds: the path has not yet worked off a backlog.
        std::string slowest;
    };

    struct Point {
        double seconds = 0;
        double messages = 0;
    };

    Rate inflow;
    bool held = false; ///< The element takes nothing until someone acts.
    std::optional<Limit> limit;
    std::optional<CatchUp> catchUp;
    /// The corners of the backlog's curve if nobody acts. It ends at the limit, or where the speed is unknown.
    std::vector<Point> curve;
};

/// Computes forecasts from the rates and speeds in one snapshot, which may span sites. Immutable, so thread-safe.
class Forecaster {
public:
    explicit Forecaster(const Topology& topology);

    /// By propagation and apply. An element with too few measurements has no forecast.
    [[nodiscard]] std::map<std::string, Forecast> forecasts(const Snapshot& snapshot) const;

private:
    Topology m_topology;
    std::vector<Route> m_routes; ///< The routes of captured changes and of users' messages.
};

/// Reduces each group to its most urgent member's forecast, under the group's name: held first, then by limit.
std::map<std::string, Forecast> soonestOfEach(const Groups& groups, const std::map<std::string, Forecast>& forecasts);

} // namespace redoweave
