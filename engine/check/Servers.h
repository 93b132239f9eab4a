#pragma once

#include "engine/check/Flow.h"

/// What is wrong with PostgreSQL nodes.
namespace redoweave::check {

struct ServerView {
    std::string identity;
    std::string id; ///< Equal for two nodes on one database.
    int version = 0;
    bool encrypted = false;
    DatabaseSummary summary;
};

/// What is wrong with a connection string itself, if anything.
std::optional<Notice> faultOfAddress(const std::string& address);

/// Connects, and reports what the node's captures and applies lack there. Nothing where it cannot connect.
std::optional<ServerView> checkServer(const Topology& topology, const NodeSpec& node, Problems& found);

/// The tables that come to each apply, beside its `column_types` and its database.
void checkArrivals(const Network& network, const Flow& flow, const Summaries& summaries, Problems& found);

} // namespace redoweave::check
