#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/spi/CutOverTarget.h"

namespace redoweave::postgres {

/// A cut-over's origin that is a PostgreSQL database too, and how the rules treat its tables. Used by one thread.
struct ServerOrigin {
    /// Connects, and throws Error. `origin` must outlive this object.
    ServerOrigin(const CutOverOrigin& origin, const Interrupt& interrupt);

    const CutOverOrigin& spec;
    Connection connection;
    /// The quoted and qualified names of the tables and partitions that do not arrive with their names and columns.
    std::vector<std::string> leftOut;
    Findings findings;           ///< About those tables.
    std::vector<Oid> unlogged;   ///< The unlogged tables that the rules let through unchanged.
    bool hidesSomething = false; ///< The rules keep back a table, a row or a value.
};

} // namespace redoweave::postgres
