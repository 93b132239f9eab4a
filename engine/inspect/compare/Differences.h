#pragma once

#include "engine/inspect/compare/Plan.h"
#include "engine/model/Comparison.h"

namespace redoweave::comparing {

/// One row that differs, with its whole values.
struct Difference {
    std::uint64_t number = 0;
    std::size_t sheet = 0;
    RowDifference::Kind kind = RowDifference::Kind::Missing;
    StoredRow expected;
    StoredRow found;
    std::string differing; ///< For each column of a different row, 1 or 0.
};

/// The differences that a comparison has found, in bounded memory. One thread at a time may use it.
class Differences {
public:
    explicit Differences(std::vector<Subject> subjects);

    [[nodiscard]] const std::vector<Subject>& subjects() const { return m_subjects; }
    [[nodiscard]] std::uint64_t count() const { return m_count; }

    void add(const Difference& difference);
    /// After the last add(). Numbers them from 0, by sheet and key.
    void sort();

    /// One sheet's, in the order in which they can be mended: extra rows, different ones, missing ones. It stops where
    /// `visit` returns false.
    void forEach(std::size_t sheet, const std::function<bool(const Difference&)>& visit);
    [[nodiscard]] std::uint64_t countIn(std::size_t sheet);
    void markRepaired(std::size_t sheet, const std::set<std::uint64_t>& except);

    /// As many as fit one answer.
    std::vector<RowDifference> page(std::uint64_t from);

private:
    std::vector<Subject> m_subjects;
    sql::Database m_database = scratchDatabase();
    std::uint64_t m_count = 0;
    std::map<std::size_t, std::set<std::uint64_t>> m_repaired; ///< The sheets, each with the rows that are not.
};

} // namespace redoweave::comparing
