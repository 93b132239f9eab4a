#pragma once

#include "engine/backends/sqlite/schema/Schema.h"

#include <functional>

namespace redoweave::sqlite {

/// Reads what the applies of a source's node wrote during a gap, from the journal that JournalWriter keeps, in the
/// image that ends the gap. The image and the schema must outlive it. Used by the capture's thread.
class JournalReader {
public:
    struct Redefinition {
        SchemaChange change;
        TransactionHeader provenance;
    };
    /// Told of a transaction, and of each of its row changes in the shape that their table has at the end.
    struct Visitor {
        std::function<void(const TransactionHeader&)> begin;
        std::function<void(const RowChange&)> row;
    };

    /// Reads the transactions after the one with mark `from`.
    JournalReader(const DatabaseImage& image, const Schema& schema, std::uint64_t from, std::uint64_t to);

    /// Whether the journal has every transaction up to mark `to`, in a form that can be followed.
    [[nodiscard]] bool complete() const { return m_complete; }
    /// The applies' schema changes, in order.
    [[nodiscard]] const std::vector<Redefinition>& redefinitions() const { return m_redefinitions; }
    /// The table that redefinitions()[index] leaves, as the later changes alter it. Null if they drop it.
    [[nodiscard]] const SchemaObject* outcomeOf(std::size_t index) const;

    /// Records one of the gap's net schema changes, which include the application's. Call it for all before visit().
    void learn(const SchemaChange& net);
    /// Replays the journal, without the rows of tables that were dropped later.
    void visit(const Visitor& visitor) const;

private:
    struct Projection {
        const TableLayout* layout = nullptr;
        /// For each column of the layout, its index in the journal's row.
        std::vector<std::optional<std::size_t>> sources;
    };

    void forEachEntry(
        const std::function<void(std::uint64_t mark, std::uint64_t previous, std::string_view record)>& visit) const;
    [[nodiscard]] Projection projectionOf(const TableShape& shape, std::size_t redefinitionsBefore) const;
    [[nodiscard]] bool creates(const std::string& table) const;

    const DatabaseImage& m_image;
    const Schema& m_schema;
    std::uint64_t m_from;
    bool m_complete = true;
    std::vector<Redefinition> m_redefinitions;
    std::vector<SchemaChange> m_net;
};

} // namespace redoweave::sqlite
