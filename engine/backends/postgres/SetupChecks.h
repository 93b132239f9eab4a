#pragma once

#include "engine/backends/postgres/Publication.h"
#include "engine/spi/DatabaseSummary.h"

/// Checks that a server and a role are set up for a capture or an apply. Each problem comes as a notice with the SQL
/// that mends it. Nothing here changes the database. The checks block on the connection, which must be in no
/// transaction.
namespace redoweave::postgres {

DatabaseSummary summaryOf(const CatalogTables& tables);

/// The tables that a capture's own rules let through.
TableSelection selectionOf(const Topology& topology, const CaptureSpec& capture);

/// An id that is equal for two connections to one database, by whatever address.
std::string databaseId(Connection& connection);

std::vector<Notice> checkCaptureSetup(Connection& connection, const SlotResources& resources,
                                      const CatalogTables& tables, const TableSelection& selection);
std::vector<Notice> checkApplySetup(Connection& connection);
/// What would keep the apply from creating these tables, or from writing to them.
std::vector<Notice> checkTableSetup(Connection& connection, const ApplySpec& apply,
                                    const std::vector<SchemaObject>& tables);

} // namespace redoweave::postgres
