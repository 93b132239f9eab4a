#pragma once

#include "engine/database/Probe.h"
#include "engine/database/postgres/Publication.h"

/// What a server and a role must allow, each with the SQL that mends it. Nothing here changes anything.
namespace redoweave::postgres {

DatabaseSummary summaryOf(const Tables& tables);

/// The tables that a capture's own rules let through.
Selection selectionOf(const Topology& topology, const CaptureSpec& capture);

/// Equal for two connections to one database, by whatever address.
std::string databaseId(Connection& connection);

std::vector<Notice> needsOfCapture(Connection& connection, const Footprint& footprint, const Tables& tables,
                                   const Selection& selection);
std::vector<Notice> needsOfApply(Connection& connection);
/// To create these tables, or to write to them.
std::vector<Notice> needsOfTables(Connection& connection, const ApplySpec& apply,
                                  const std::vector<SchemaObject>& tables);

} // namespace redoweave::postgres
