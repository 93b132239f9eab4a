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
    /// A table that an apply created, perhaps after dropping one of that name.
    struct Creation {
        const SchemaObject* asLeft = nullptr; ///< As the applies' later changes have altered it.
        const TransactionHeader* provenance = nullptr;
    };

    /// Reads the transactions after the one with mark `from`.
    JournalReader(const DatabaseImage& image, const Schema& schema, std::uint64_t from, std::uint64_t to);

    /// Whether the journal has every transaction up to mark `to`, in a form that can be followed.
    [[nodiscard]] bool complete() const { return m_complete; }
    /// The applies' schema changes, in order.
    [[nodiscard]] const std::vector<Redefinition>& redefinitions() const { return m_redefinitions; }
    /// By their last names, and without those that an apply dropped again.
    [[nodiscard]] const std::map<std::string, Creation>& creations() const { return m_creations; }

    /// Replays the journal: each transaction, and each of its row changes in the shape that their table has at the end.
    /// `net` are the gap's net schema changes, the application's included. Rows of dropped tables are left out.
    void replay(const std::vector<SchemaChange>& net, const std::function<void(const TransactionHeader&)>& begin,
                const std::function<void(const RowChange&)>& add) const;

private:
    struct Projection {
        const TableLayout* layout = nullptr;
        /// For each column of the layout, its index in the journal's row.
        std::vector<std::optional<std::size_t>> sources;
    };

    void forEachEntry(
        const std::function<void(std::uint64_t mark, std::uint64_t previous, std::string_view record)>& visit) const;
    [[nodiscard]] Projection projectionOf(const TableShape& shape, std::size_t redefinitionsBefore,
                                          const std::vector<SchemaChange>& net) const;

    const DatabaseImage& m_image;
    const Schema& m_schema;
    std::uint64_t m_from;
    bool m_complete = true;
    std::vector<Redefinition> m_redefinitions;
    std::map<std::string, Creation> m_creations;
};

} // namespace redoweave::sqlite
