#pragma once

#include "tests/engine/backends/sqlite/Text.h"

#include <set>

namespace redoweave::test {

/// A database made of nothing but the LCRs that it was given. It throws std::logic_error at one that names a row which
/// it does not have, or that reports something which did not change.
class RowModel final : public ChangeSink {
public:
    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void end() override;

    /// As rowsIn() gives them.
    [[nodiscard]] Lines rows() const;
    [[nodiscard]] std::map<std::string, std::int64_t> sequences() const;

private:
    struct Table {
        Lines columns;
        std::multimap<std::string, Lines> rows; ///< Each as one text, and as its values.
        std::int64_t sequence = 0;
        // Of the open transaction:
        bool rekeyed = false; ///< Its rows are matched by a key that they no longer have.
        std::multimap<std::string, Lines> added;
        std::set<std::string> removed;
        std::set<std::string> keys;
    };

    Table& tableNamed(const std::string& name);
    void alter(const SchemaChange& change);

    std::map<std::string, Table> m_tables;
};

} // namespace redoweave::test
