#pragma once

#include "engine/rules/Protection.h"

namespace redoweave {

/// What a capture remembers so that a table stays the same table: each one's ancestry, and which of its columns are too
/// new to have been searched for hidden values. It is stored with the checkpoint, so it is always that of the last
/// transaction in the lane.
class TableIdentities {
public:
    /// A table with columns that the application may yet fill from hidden ones.
    struct Newcomer {
        std::vector<std::string> columns;
        bool empty = false; ///< It is a new table, and no row of it has been sent.
        /// How often a few rows are still worth a search of other tables. Many rows at once always are.
        std::uint64_t searchesLeft = 3;
    };

    TableIdentities() = default;
    explicit TableIdentities(ByteReader& in);
    void write(ByteWriter& out) const;
    [[nodiscard]] bool empty() const {
        return m_ancestries.empty() && m_newcomers.empty() && m_guards.empty() && m_dropped.empty();
    }
    /// Grows with each change.
    [[nodiscard]] std::uint64_t generation() const { return m_generation; }

    [[nodiscard]] const Ancestries& ancestries() const { return m_ancestries; }
    /// Null for a table that has none.
    [[nodiscard]] const Ancestry* ancestryOf(const std::string& table) const;
    [[nodiscard]] SchemaObject stamped(SchemaObject object) const;
    /// Takes a schema change of the source's, and returns it with the ancestries before and after it.
    SchemaChange follow(SchemaChange change, const Protection& protection);
    /// The tables that once had the name.
    [[nodiscard]] std::vector<std::string> formerBearersOf(const std::string& name) const;
    void forgetFormerName(const std::string& table, const std::string& name);
    /// Returns false where the object had it already.
    bool addBorrowing(const SchemaObject& object, const Borrowing& borrowing);

    /// Null for a table that is none.
    [[nodiscard]] const Newcomer* newcomer(const std::string& table) const;
    /// With no columns, it ceases to be one.
    void setNewcomer(const std::string& table, Newcomer newcomer);

    /// Notes the guards that match now. Returns those that have matched before, and do no longer.
    std::vector<Protection::Guard> lostAmong(const std::map<Protection::Guard, bool>& guards);

private:
    void alter(const SchemaChange& change, const Protection& protection);
    void succeed(const SchemaObject& table, const Protection& protection);
    void store(const std::string& key, Ancestry ancestry);

    Ancestries m_ancestries;
    std::map<std::string, Newcomer> m_newcomers;
    std::set<Protection::Guard> m_guards; ///< Those that have matched at some time.
    /// The columns of each dropped table of which rules hid some, until another takes its name.
    std::map<std::string, std::vector<std::string>> m_dropped;
    std::uint64_t m_generation = 0;
};

} // namespace redoweave
