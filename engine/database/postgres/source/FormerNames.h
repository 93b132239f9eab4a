#pragma once

#include "engine/database/postgres/Table.h"

#include <filesystem>

namespace redoweave::postgres {

/// The names that tables have had, by their OIDs, as far as they decide whether a capture takes a table. The stream
/// says nothing of a table that the capture's rules discard, so without these a rename would let it in.
///
/// It has a file of its own. That needs no step with the checkpoint, since a name that is known early does no harm.
class FormerNames {
public:
    using Wants = std::function<bool(const Table&)>;

    /// `wants` goes by a table's name and ancestry. Throws Error.
    FormerNames(const std::filesystem::path& folder, Wants wants);

    /// Takes the catalog's present names. Throws Error.
    void follow(const Tables& tables);
    /// As Selection::wants, for any name that the table has had.
    [[nodiscard]] bool wants(const Table& table) const;
    /// All that it knows of but the present one, oldest first.
    [[nodiscard]] std::vector<std::string> of(const Table& table) const;

private:
    std::filesystem::path m_file;
    Wants m_wants;
    std::map<Oid, std::vector<std::string>> m_names; ///< The last is the one that was seen last.
};

} // namespace redoweave::postgres
