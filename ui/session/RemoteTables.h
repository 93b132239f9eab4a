#pragma once

#include "engine/database/Probe.h"

namespace redoweave::ui {

/// What other sites have told of their databases. One thread at a time.
class RemoteTables {
public:
    /// By node, of an expanded draft of which `site` is here. It asks through the engine that runs here, and so blocks.
    ///
    /// A site tells only of the database that it runs, so a node that the draft has given another is left out. One
    /// member speaks for a group. Of a site that is away, its last answer stands.
    std::map<std::string, DatabaseSummary> of(const Topology& draft, const std::string& site);

private:
    std::filesystem::path m_file;
    std::map<std::string, std::pair<NodeSpec, DatabaseSummary>> m_told;
};

} // namespace redoweave::ui
