#pragma once

#include "engine/spi/CutOverTarget.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// What a cut-over needs to know of the databases that lead to an apply. The constructor reads their schemas, and so
/// blocks and throws Error.
struct Origins {
    /// `topology` is expanded.
    Origins(const Topology& topology, const ApplySpec& apply);

    std::vector<std::string> captures;
    std::vector<const NodeSpec*> nodes;   ///< Of `reachable`, in the topology.
    std::vector<CutOverOrigin> reachable; ///< All but files at other sites.
    Findings findings;                    ///< The others, and what the rules leave out.

    /// The tables that the target should have, each once.
    [[nodiscard]] std::vector<SchemaObject> deliveredTables() const;
    /// The origins' present counters, by the tables' names at the target.
    [[nodiscard]] std::map<std::string, std::int64_t> counters() const;
};

} // namespace redoweave
