#pragma once

#include "engine/inspect/compare/Questions.h"

#include <unordered_map>

namespace redoweave::comparing {

/// Takes what comes out of the rules on a capture's way to the target, and files each row under its sheet.
class Sorter final : public ChangeSink {
public:
    /// What the LCRs that come next are.
    enum class Input {
        State,    ///< The tables' definitions and rows.
        Undone,   ///< Changes that the state holds and the target does not. They are taken out where that can be done.
        InFlight, ///< Changes whose rows are left out.
    };

    /// The target's node must outlive it.
    Sorter(std::vector<Sheet> sheets, const NodeSpec& target);

    void expect(Input input);

    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void end() override {}

    /// A sheet whose table the state did not have is unsettled.
    [[nodiscard]] Findings findings() const;
    [[nodiscard]] const std::set<std::size_t>& unsettled() const { return m_unsettled; }
    [[nodiscard]] RowStore& suspects() { return m_tally.suspects(); }
    /// Only the values that identify each row are sure to be known.
    [[nodiscard]] RowStore& inFlight() { return m_inFlight; }

private:
    /// How the rows of one shape fit the sheets.
    struct Fit {
        std::vector<std::size_t> sheets;
        bool exact = true; ///< They have just its columns, in order.
    };

    const Fit& fitOf(const TableShape& shape);
    [[nodiscard]] std::vector<std::size_t> sheetsNamed(const std::string& table) const;
    [[nodiscard]] std::vector<std::size_t> sheetsOf(const SchemaObject& object) const;
    /// Adds a row to its sheet, or takes it out, unless it lies outside the sheet's keys.
    void tally(std::size_t sheet, const Row& row, std::int64_t count);
    void noteInFlight(std::size_t sheet, const TableShape& shape, const Row& row, const Row& before);

    const NodeSpec& m_target;
    Tally m_tally;
    Input m_input = Input::State;
    std::unordered_map<std::uint64_t, Fit> m_fits;
    std::pair<std::uint64_t, const Fit*> m_lastFit{0, nullptr};
    std::set<std::size_t> m_defined;
    std::set<std::size_t> m_unsettled;
    std::vector<std::string> m_definitions;
    std::vector<std::size_t> m_rangeColumns; ///< Of each sheet.
    std::map<std::size_t, std::size_t> m_lossy;
    RowHasher m_hasher;
    RowStore m_inFlight;
};

} // namespace redoweave::comparing
