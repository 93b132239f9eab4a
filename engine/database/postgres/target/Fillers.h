#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace redoweave::postgres {

/// Which origins fill one table of a target, and where their columns differ from the table's because they change their
/// schemas one by one.
struct Fillers {
    /// One origin can fill a table from several sources: by several captures, or by tables that rules give one name.
    struct Source {
        std::string origin;
        std::string capture;
        std::string originName;

        auto operator<=>(const Source&) const = default;
    };

    std::string name;     ///< The table's, before it was cut to the server's length.
    bool created = false; ///< By an apply, and not by the user.
    std::set<Source> sources;
    /// By origin and its name for a column: the table's name for it, or nothing where the origin has dropped it.
    std::map<std::pair<std::string, std::string>, std::string> columns;

    /// Whether its origin has dropped it, and it was left at the target.
    [[nodiscard]] bool isLeft() const { return !name.empty() && sources.empty(); }
    /// The origins besides this one and `except`.
    [[nodiscard]] std::vector<std::string> others(const std::string& origin,
                                                  const std::set<std::string>& except = {}) const;
    /// Another source of the same origin, named for people. Empty without one.
    [[nodiscard]] std::string sibling(const Source& source) const;
    [[nodiscard]] std::string nameOf(const std::string& origin, const std::string& column) const;
    [[nodiscard]] bool hasDropped(const std::string& origin, const std::string& column) const;
    /// The table's column has been renamed, and the origins besides this one have yet to follow.
    void renamed(const std::string& origin, const std::string& from, const std::string& to);

    [[nodiscard]] std::string encoded() const;
    static Fillers decoded(std::string_view record);
};

} // namespace redoweave::postgres
