#pragma once

#include "engine/database/sqlite/schema/Schema.h"

#include <functional>

namespace redoweave::sqlite {

/// What the applies of a source's node wrote during a gap, read from their journal in the image that ends the gap.
/// The image and the schema must outlive it.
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
    JournalReader(const Image& image, const Schema& schema, std::uint64_t from, std::uint64_t to);

    /// Whether it has every transaction up to mark `to`.
    [[nodiscard]] bool complete() const { return m_complete; }
    /// Its schema changes, in order.
    [[nodiscard]] const std::vector<Redefinition>& redefinitions() const { return m_redefinitions; }
    /// The table that the change at `index` leaves, as the later ones alter it. Null if they drop it.
    [[nodiscard]] const SchemaObject* outcomeOf(std::size_t index) const;

    /// Takes note of one of the gap's net schema changes, among which are the application's.
    void learn(const SchemaChange& net);
    /// Leaves out the rows of the tables that did not last.
    void visit(const Visitor& visitor) const;

private:
    struct Projection {
        const TableLayout* layout = nullptr;
        std::vector<std::optional<std::size_t>> sources; ///< For each of its columns.
    };

    void forEachEntry(
        const std::function<void(std::uint64_t mark, std::uint64_t previous, std::string_view record)>& visit) const;
    [[nodiscard]] Projection projectionOf(const TableShape& shape, std::size_t redefinitionsBefore) const;
    [[nodiscard]] bool creates(const std::string& table) const;

    const Image& m_image;
    const Schema& m_schema;
    std::uint64_t m_from;
    bool m_complete = true;
    std::vector<Redefinition> m_redefinitions;
    std::vector<SchemaChange> m_net;
};

} // namespace redoweave::sqlite
