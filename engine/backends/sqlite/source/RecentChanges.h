#pragma once

#include "engine/base/Bytes.h"
#include "engine/model/Lcr.h"

#include <set>

namespace redoweave::sqlite {

/// Hashes of the last 16 rows that were changed, and of the columns that the application updates, stored with the
/// checkpoint. Restoring a backup undoes the newest changes, which ordinary work seldom does, so RestoreEvidence tells
/// the two apart by them. Used by the capture's thread.
class RecentChanges {
public:
    static constexpr std::size_t capacity = 16;
    static constexpr std::uint64_t absent = 0; ///< The hash of a row that does not exist.

    struct RowHistory {
        std::uint64_t identity = 0;
        std::uint64_t first = absent;    ///< Before the first change that is remembered.
        std::uint64_t previous = absent; ///< Before the last.
        std::uint64_t current = absent;
        bool recurs = false; ///< The application itself has taken the row back to earlier values.
    };

    /// A sink that passes changes on to `next`, and records the first four row changes of each transaction.
    class Recorder final : public ChangeSink {
    public:
        Recorder(RecentChanges& recent, ChangeSink& next) : m_recent(recent), m_next(next) {}

        void begin(const TransactionHeader& header) override;
        void add(const RowChange& change) override;
        void add(const SchemaChange& change) override;
        void add(const CounterChange& change) override { m_next.add(change); }
        void end() override { m_next.end(); }

    private:
        RecentChanges& m_recent;
        ChangeSink& m_next;
        int m_recorded = 0;
    };

    friend void members(auto& io, RecentChanges& recent) {
        code(io, recent.m_rows);
        ByteReader::failIf(recent.m_rows.size() > capacity);
    }

    /// Oldest first.
    [[nodiscard]] const std::vector<RowHistory>& rows() const { return m_rows; }

    /// How many values an update overwrites in columns that the application has not been seen to update.
    [[nodiscard]] std::ptrdiff_t unusualOverwrites(const RowChange& change) const;

    static std::uint64_t identityOf(const RowChange& change);
    static std::uint64_t hashOfRow(const Row& row);

    std::set<std::uint16_t> updatedColumns; ///< Ten bits of the hash of each, which bounds the set's size.

private:
    void noteRow(const RowChange& change);

    std::vector<RowHistory> m_rows;
};

} // namespace redoweave::sqlite
