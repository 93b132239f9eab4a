#pragma once

#include "engine/spi/Coercion.h"
#include "engine/spi/KeyRange.h"
#include "engine/spi/Target.h"

#include <array>

namespace redoweave {

/// The coercion of a SQLite column with this affinity.
inline Coercion coercionOf(Affinity affinity) {
    constexpr std::array byAffinity{Coercion::NumericAffinity, Coercion::TextAffinity, Coercion::AsIs,
                                    Coercion::RealAffinity, Coercion::NumericAffinity};
    return byAffinity.at(static_cast<std::size_t>(affinity));
}

/// A read-only snapshot of a target's rows and ApplyState, for comparisons. One thread at a time may use it. Any
/// function may block and throw Error. A table is given by the shape in which an origin's rows reach it.
class TargetReader {
public:
    struct Layout {
        std::vector<std::size_t> key;    ///< The substitute key, or else the shape's.
        std::vector<Coercion> coercions; ///< For each column of the shape.
        bool utf16 = false;              ///< Text is stored as UTF-16, so a lone surrogate stays as it is.
    };
    struct TableOwner {
        std::string origin;
        std::string capture; ///< Empty until a new copy has named the capture.
        std::string table;   ///< The table's name at the origin, if a rule has renamed it.
    };

    virtual ~TargetReader() = default;

    [[nodiscard]] virtual const ApplyState& applyState() const = 0;
    /// The origins whose changes have been applied to a table.
    virtual std::vector<TableOwner> ownersOf(const TableShape& table) = 0;
    /// Throws notices::tableMissing or notices::columnMissing.
    virtual Layout layoutOf(const TableShape& table, const std::string& origin) = 0;
    /// Whether a table has a column, be it generated or not.
    virtual bool hasColumn(const TableShape& table, const std::string& column) = 0;
    /// Visits the rows in `range`, whose column is named as in the shape. With an origin column, only `origin`'s rows.
    virtual void scan(const TableShape& table, const std::string& origin, const KeyRange& range,
                      const std::function<void(const Row&)>& visit) = 0;
    /// The key about `rows` rows after the start of `range`, and greater than the start. Absent if fewer rows are left,
    /// or no index gives them in key order.
    virtual std::optional<std::int64_t> keyAfter(const TableShape& table, const std::string& origin,
                                                 const KeyRange& range, std::uint64_t rows) = 0;
    /// A part of a transaction in the error queue. Null after the last.
    virtual ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) = 0;
    /// Whether another connection has to wait for this one's read.
    virtual bool keepsOthersWaiting() = 0;
    /// Ends the snapshot and releases its locks. Only applyState() and parsed() may follow.
    virtual void release() = 0;
    /// The row with its values of Coercion::Parsed and later ones as the target would give them back.
    virtual StoredRow parsed(const TableShape& table, const std::string& origin, const StoredRow& row) = 0;
};

/// Opens a snapshot of an apply's target. `checkInterrupt` is called while it waits for a server, and may throw.
std::unique_ptr<TargetReader> readerOf(const Topology& topology, const ApplySpec& apply,
                                       const std::function<void()>& checkInterrupt);

} // namespace redoweave
