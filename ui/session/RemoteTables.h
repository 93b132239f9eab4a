#pragma once

#include "engine/spi/DatabaseSummary.h"

namespace redoweave::ui {

/// Fetches and caches the table lists of databases on other sites. It blocks and is not thread-safe, so Checker uses it
/// only on its worker.
class RemoteTables {
public:
    /// Returns the table lists by node, asking through the local engine. `draft` must be expanded, and `site` is the
    /// local one. A site reports only the database that it runs, so a node whose database the draft changes is left
    /// out. One member answers for a group. An unreachable site's last answer is kept.
    std::map<std::string, DatabaseSummary> of(const Topology& draft, const std::string& site);

private:
    std::filesystem::path m_file;
    std::map<std::string, std::pair<NodeSpec, DatabaseSummary>> m_cached;
};

} // namespace redoweave::ui
