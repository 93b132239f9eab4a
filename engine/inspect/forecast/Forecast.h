#pragma once

#include "engine/model/Snapshot.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Routes.h"

namespace redoweave {

/// What becomes of a propagation or an apply if changes keep coming as they have. Times are seconds from the snapshot.
struct Forecast {
    /// The first to fill of the queues that keep messages for it, and of their disks.
    struct Limit {
        std::string queue;
        bool disk = false;
        double seconds = 0; ///< If it takes nothing from now on.
        /// When it is reached in spite of the switch being on, because the windows are too few or the path too slow.
        std::optional<double> regardless;
    };

    /// Until all that runs behind it has caught up. Infinite where it never does.
    struct CatchUp {
        double seconds = 0; ///< With the switch on from now, and with the wait for its windows.
        double perHour = 0; ///< What each hour of a pause adds.
        bool firm = false;  ///< Otherwise these are upper bounds, since the path has not yet worked off a backlog.
        std::string slowest;
    };

    struct Point {
        double seconds = 0;
        double messages = 0;
    };

    Rate inflow;
    bool held = false; ///< It takes nothing until someone acts.
    std::optional<Limit> limit;
    std::optional<CatchUp> catchUp;
    /// The corners of its backlog's line if nobody acts. It ends at the limit, or where it is not known.
    std::vector<Point> course;
};

/// Works forecasts out from the rates in a snapshot, whichever sites those come from.
class Forecaster {
public:
    explicit Forecaster(const Topology& topology);

    /// By propagation and apply. One with too little to go on has none.
    [[nodiscard]] std::map<std::string, Forecast> forecasts(const Snapshot& snapshot) const;

private:
    Topology m_topology;
    std::vector<Route> m_routes; ///< Of captured changes and of users' messages.
};

/// Has the member whose limit comes first stand for each group, under the name that the file has for it.
std::map<std::string, Forecast> soonestOfEach(const Groups& groups, const std::map<std::string, Forecast>& forecasts);

} // namespace redoweave
