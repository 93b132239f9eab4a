#pragma once

#include "engine/inspect/forecast/Forecast.h"

#include <QString>

namespace redoweave::ui {

/// The forecasts of the latest snapshot, worked out when one is first asked for.
class Outlook {
public:
    /// Null where there is too little to go on. It lasts until the next snapshot.
    const Forecast* of(const std::string& element, const Topology& topology, const Snapshot& snapshot);

private:
    Topology m_topology;
    Forecaster m_forecaster{m_topology};
    std::optional<std::pair<Time, bool>> m_snapshot; ///< Its time, and whether an engine ran.
    std::map<std::string, Forecast> m_forecasts;
};

/// What a switch would bring about or, where it is off, what is coming. Empty for null.
QString forecastText(const Forecast* forecast);

} // namespace redoweave::ui
