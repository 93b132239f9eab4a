#pragma once

#include "engine/backends/postgres/target/LongValueIndexes.h"
#include "engine/backends/postgres/target/SchemaWriter.h"
#include "engine/backends/postgres/target/TableWriter.h"

namespace redoweave::postgres {

/// Alters a table that an apply has created from SQLite's definition, so that it takes whatever SQLite does: any value
/// in any column, NULL in a key, and indexed values of any length. Used by the apply's thread, in an open transaction.
/// The writer must outlive it.
class RoomMaker {
public:
    enum class Outcome {
        Unchanged,
        Altered,
        Respelt, ///< A column has become text, and its older values are spelt as the server prints them.
    };

    explicit RoomMaker(TableWriter& writer) : m_writer(writer), m_settled(writer.shape().columns().size()) {}

    /// Whether makeRoom() may have something to do for a new row. It asks the server nothing. `first` says that the row
    /// belongs to the copy that has created the table, whose values also decide between types that would both do.
    [[nodiscard]] bool mayLackRoom(const Row& row, bool first) const;
    /// Makes one alteration, if the row needs one. No set may be on its way.
    Outcome makeRoom(const RowChange& change, bool first, const SchemaWriter::Context& context);

private:
    [[nodiscard]] bool isMisfit(std::size_t column, const Value& value, bool first) const;
    [[nodiscard]] bool lacksKey(const Row& row) const;
    /// An index that has no room for the row, and the column of its longest value.
    [[nodiscard]] std::optional<std::pair<PlainIndex, std::string>> overfullIndex(const Row& row) const;
    Outcome retype(const RowChange& change, std::size_t column, const SchemaWriter::Context& context);
    bool loosenKey(Connection& connection);

    TableWriter& m_writer;
    std::vector<bool> m_settled; ///< The columns whose types no value changes any more.
    bool m_keyIsLoose = false;
    std::optional<std::vector<PlainIndex>> m_indexes;
};

} // namespace redoweave::postgres
