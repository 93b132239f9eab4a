#pragma once

#include "engine/features/compare/CompareProtocol.h"

#include <unordered_map>

namespace redoweave::comparing {

/// Receives an origin's LCRs after the route's rules, and adds each row to the checksums of its ComparedTable or
/// records it as in flight. Call expect() before each kind of input. Used by one thread.
class ChecksumSink final : public ChangeSink {
public:
    /// How the following LCRs are treated.
    enum class Input {
        State,    ///< The frozen source's definitions and rows, which are added.
        Undone,   ///< Changes that the source has and the target lacks. Subtracted, or else marked as in flight.
        InFlight, ///< Changes whose rows are left out of the comparison.
    };

    /// `target` must outlive the sink.
    ChecksumSink(std::vector<ComparedTable> tables, const NodeSpec& target);

    void expect(Input input);

    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void end() override {}

    /// A table that the State input did not define is reported as unsettled.
    [[nodiscard]] ScanResult result() const;
    [[nodiscard]] const std::set<std::size_t>& unsettled() const { return m_unsettled; }
    [[nodiscard]] RowStore& suspects() { return m_sums.suspects(); }
    /// In these rows, only the identifying values are sure to be known.
    [[nodiscard]] RowStore& inFlight() { return m_inFlight; }

private:
    /// The compared tables to which the rows of one shape belong.
    struct Fit {
        std::vector<std::size_t> tables;
        bool exact = true; ///< All of them have exactly the shape's columns, in order.
    };

    const Fit& fitOf(const TableShape& shape);
    [[nodiscard]] std::vector<std::size_t> tablesNamed(const std::string& table) const;
    [[nodiscard]] std::vector<std::size_t> tablesOf(const SchemaObject& object) const;
    /// Adds a row to a table's checksums, or subtracts it. Ignores a row outside the table's key range.
    void addRow(std::size_t tableIndex, const Row& row, std::int64_t count);
    void noteInFlight(std::size_t tableIndex, const TableShape& shape, const Row& row, const Row& before);

    const NodeSpec& m_target;
    RangeChecksums m_sums;
    Input m_input = Input::State;
    std::unordered_map<std::uint64_t, Fit> m_fits;
    std::pair<std::uint64_t, const Fit*> m_lastFit{0, nullptr};
    std::set<std::size_t> m_defined;
    std::set<std::size_t> m_unsettled;
    std::vector<std::string> m_definitions;
    std::vector<std::size_t> m_rangeColumns; ///< By table: the index of the column of its `keys`.
    std::map<std::size_t, std::size_t> m_lossy;
    RowHasher m_hasher;
    RowStore m_inFlight;
};

} // namespace redoweave::comparing
