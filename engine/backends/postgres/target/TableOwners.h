#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace redoweave::postgres {

/// Which origins write one table of a target, and where their columns differ from the table's because they change their
/// schemas one by one. A plain value, which Bookkeeping stores.
struct TableOwners {
    /// One origin can fill a table from several sources: by several captures, or by tables that rules give one name.
    struct TableSource {
        std::string origin;
        std::string capture;
        std::string originName; ///< The table's name at the origin. Empty where no rule has renamed it.

        auto operator<=>(const TableSource&) const = default;
    };

    std::string name;     ///< The table's name, before it was cut to the server's limit.
    bool created = false; ///< An apply created the table, and not the user.
    std::set<TableSource> sources;
    /// By origin and its name for a column: the table's name for it, or nothing where the origin has dropped it.
    std::map<std::pair<std::string, std::string>, std::string> columns;

    /// Whether the origin has dropped the table, and it was left at the target.
    [[nodiscard]] bool isOrphaned() const { return !name.empty() && sources.empty(); }
    /// The owning origins besides `origin` and those in `except`.
    [[nodiscard]] std::vector<std::string> others(const std::string& origin,
                                                  const std::set<std::string>& except = {}) const;
    /// Another source of the same origin, named for people. Empty without one.
    [[nodiscard]] std::string sibling(const TableSource& source) const;
    [[nodiscard]] std::string nameOf(const std::string& origin, const std::string& column) const;
    [[nodiscard]] bool hasDropped(const std::string& origin, const std::string& column) const;
    /// Records that `origin` has renamed the table's column. The other origins, which have yet to follow, get an alias.
    void renamed(const std::string& origin, const std::string& from, const std::string& to);

    [[nodiscard]] std::string encoded() const;
    static TableOwners decoded(std::string_view record);
};

} // namespace redoweave::postgres
