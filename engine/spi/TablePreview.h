#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// A table as an apply would create it.
struct TableDraft {
    std::vector<std::string> types; ///< For each of the arriving table's columns. Empty for one that is left out.
    std::vector<std::string> statements;
    std::vector<std::string> leftOut; ///< Each in a few words of SQL, such as "TRIGGER stamp".
};

/// What an apply's choices depend on, besides the table.
struct DraftTerms {
    const ApplySpec& apply;
    const std::vector<SchemaObject>& arriving; ///< All of the origin's objects, after the rules.
    bool alone = true;                         ///< The target has no other origin, and does not feed this one.
};

/// Works out what a first copy would make of one table, with no database. The table and the terms' references must
/// outlive it. Used by one thread. Throws Error.
class TablePreview {
public:
    virtual ~TablePreview() = default;

    /// Takes one of the table's rows, where values have a say in its types.
    virtual void see(const RowChange& /*insert*/) {}
    [[nodiscard]] virtual TableDraft draft() const = 0;
};

} // namespace redoweave
