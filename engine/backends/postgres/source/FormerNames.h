#pragma once

#include "engine/backends/postgres/CatalogTable.h"

#include <filesystem>

namespace redoweave::postgres {

/// The former names of tables, by OID, as far as they decide whether a capture takes a table. The stream says nothing
/// of a table that the capture's rules discard, so without these a rename would let it in. Used by the capture's
/// thread.
///
/// The names have a file of their own. It need not be atomic with the checkpoint: a name that is known early does no
/// harm.
class FormerNames {
public:
    using Wants = std::function<bool(const CatalogTable&)>;

    /// Loads the names from the capture's folder. `wants` decides by a table's name and ancestry. Throws Error.
    FormerNames(const std::filesystem::path& folder, Wants wants);

    void follow(const CatalogTables& tables); ///< Records the catalog's present names. Throws Error.
    /// As TableSelection::wants, with the table's former names in its ancestry.
    [[nodiscard]] bool wants(const CatalogTable& table) const;
    /// The table's recorded names but the present one, oldest first.
    [[nodiscard]] std::vector<std::string> of(const CatalogTable& table) const;

private:
    std::filesystem::path m_file;
    Wants m_wants;
    std::map<Oid, std::vector<std::string>> m_names; ///< Each list ends with the name that was seen last.
};

} // namespace redoweave::postgres
