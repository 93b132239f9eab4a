#pragma once

#include "engine/backends/postgres/Connection.h"

namespace redoweave::postgres {

using ColumnsByTable = std::map<Oid, std::set<std::string>>;

/// What pg_dump prints inside the CREATE of a table, a sequence or a domain, and one that an apply has created may
/// lack: defaults and checks that need functions, collations, options, parents, and the names that the server makes up.
/// It is read from both catalogs at construction, which blocks and throws Error.
class TableDetails {
public:
    /// The types of the columns in `retyped` are left as they are.
    TableDetails(Connection& source, Connection& target, const ColumnsByTable& retyped);

    /// The statements that make the target's table, sequence or domain like the source's one with this OID, in order.
    [[nodiscard]] std::vector<std::string> alterationsOf(Oid relation) const;

private:
    std::map<Oid, std::vector<std::string>> m_alterations;
};

} // namespace redoweave::postgres
