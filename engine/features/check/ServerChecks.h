#pragma once

#include "engine/features/check/TableFlow.h"

/// The checks of PostgreSQL nodes. All but faultOfAddress() connect to the server, and block the caller's thread.
namespace redoweave::check {

struct ServerView {
    std::string identity;
    std::string id; ///< Equal for two nodes on the same database.
    int version = 0;
    bool encrypted = false;
    DatabaseSummary summary;
};

/// The fault of a connection string itself, if any: empty, unreadable, or holding a password.
std::optional<Notice> faultOfAddress(const std::string& address);

/// Reports the settings and grants that the node's captures and applies lack. Returns nothing if it cannot connect.
std::optional<ServerView> checkServer(const Topology& topology, const NodeSpec& node, Problems& found);

/// Checks the tables that reach each apply against its `column_types` and its database.
void checkArrivals(const RouteGraph& graph, const TableFlow& flow, const Summaries& summaries, Problems& found);

} // namespace redoweave::check
