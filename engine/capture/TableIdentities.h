#pragma once

#include "engine/rules/DownstreamRules.h"

namespace redoweave {

/// What a capture remembers so that rules can follow a table through renames and copies: each table's ancestry, and its
/// columns that are too new to have been searched for hidden values. It is stored with the checkpoint, so after a crash
/// it matches the last transaction in the lane. Not thread-safe.
class TableIdentities {
public:
    /// A table's new columns, which the application may yet fill from hidden ones.
    struct UnsearchedColumns {
        std::vector<std::string> columns;
        bool empty = false; ///< The table is new, and none of its rows has been sent.
        /// How many more small writes are worth a search of other tables. A large write always is.
        std::uint64_t searchesLeft = 3;
        /// The new columns whose first rows have been searched, and all of whose values are scanned for a while.
        std::vector<std::string> scanned;
        Time scannedUntil;
        bool wasNew = false; ///< The scanned columns came with the table.

        void beginScan(Time now);
    };

    TableIdentities() = default;
    explicit TableIdentities(ByteReader& in);
    void write(ByteWriter& out) const;
    [[nodiscard]] bool empty() const {
        return m_ancestries.empty() && m_unsearched.empty() && m_guards.empty() && m_dropped.empty();
    }
    /// Grows with each change.
    [[nodiscard]] std::uint64_t generation() const { return m_generation; }

    [[nodiscard]] const Ancestries& ancestries() const { return m_ancestries; }
    /// Null for a table that has no ancestry.
    [[nodiscard]] const Ancestry* ancestryOf(const std::string& table) const;
    [[nodiscard]] SchemaObject stamped(SchemaObject object) const;
    /// Records a schema change, and returns it stamped with the ancestries before and after it.
    SchemaChange follow(SchemaChange change, const DownstreamRules& downstream);
    void forgetFormerName(const std::string& table, const std::string& name);
    /// Returns false if the object had this borrowing already.
    bool addBorrowing(const SchemaObject& object, const Borrowing& borrowing);

    /// Null for a table that has no such columns.
    [[nodiscard]] const UnsearchedColumns* unsearched(const std::string& table) const;
    /// An entry with no columns of either kind is removed.
    void setUnsearched(const std::string& table, UnsearchedColumns unsearched);
    bool endScans(Time now); ///< Ends those whose time is up. Returns whether any goes on.

    /// Records the guards that match now. Returns those that once matched and no longer do.
    std::vector<DownstreamRules::Guard> lostAmong(const std::map<DownstreamRules::Guard, bool>& guards);

private:
    void alter(const SchemaChange& change, const DownstreamRules& downstream);
    void inheritFromDropped(const SchemaObject& table, const DownstreamRules& downstream);
    void store(const std::string& key, Ancestry ancestry);

    Ancestries m_ancestries;
    std::map<std::string, UnsearchedColumns> m_unsearched;
    std::set<DownstreamRules::Guard> m_guards; ///< Those that have matched at some time.
    /// The columns of each dropped table that had hidden ones, kept until another table takes its name.
    std::map<std::string, std::vector<std::string>> m_dropped;
    std::uint64_t m_generation = 0;
};

} // namespace redoweave
