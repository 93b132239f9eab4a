#pragma once

#include "engine/database/Keeping.h"
#include "engine/database/KeyRange.h"
#include "engine/database/Target.h"

#include <array>

namespace redoweave {

/// What a SQLite column of this affinity makes of its values.
inline Keeping keepingOf(Affinity affinity) {
    constexpr std::array byAffinity{Keeping::NumericAffinity, Keeping::TextAffinity, Keeping::AsIs,
                                    Keeping::RealAffinity, Keeping::NumericAffinity};
    return byAffinity.at(static_cast<std::size_t>(affinity));
}

/// A target's rows and its ledger, as they both were at one moment. It changes nothing. One thread at a time may use
/// it, and all of it throws Error.
///
/// A table is given by the shape in which an origin's rows reach it.
class TargetReader {
public:
    struct Layout {
        std::vector<std::size_t> key; ///< The substitute key, or else the shape's.
        std::vector<Keeping> keeping; ///< For each column of the shape.
        bool utf16 = false;           ///< Text is stored as UTF-16, so a lone surrogate stays as it is.
    };
    struct Filler {
        std::string origin;
        std::string capture; ///< Empty while a new copy has yet to name it.
        std::string table;   ///< At the origin, where a rule has renamed it.
    };

    virtual ~TargetReader() = default;

    [[nodiscard]] virtual const Ledger& ledger() const = 0;
    /// Whose changes have been applied to a table.
    virtual std::vector<Filler> fillersOf(const TableShape& table) = 0;
    /// Throws notices::tableMissing or notices::columnMissing.
    virtual Layout layoutOf(const TableShape& table, const std::string& origin) = 0;
    /// Whether a table has a column, be it generated or not.
    virtual bool hasColumn(const TableShape& table, const std::string& column) = 0;
    /// With an origin column, only that origin's rows. The range's column is named as in the shape.
    virtual void scan(const TableShape& table, const std::string& origin, const KeyRange& range,
                      const std::function<void(const Row&)>& visit) = 0;
    /// The key that lies about `rows` rows after the beginning of a range, and is greater than that. Absent where fewer
    /// rows are left, or no index gives them in that order.
    virtual std::optional<std::int64_t> keyAfter(const TableShape& table, const std::string& origin,
                                                 const KeyRange& range, std::uint64_t rows) = 0;
    /// A part of a transaction in the error queue. Null after the last.
    virtual ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) = 0;
    /// Whether another connection has to wait for this one's read.
    virtual bool keepsOthersWaiting() = 0;
    /// Lets go of that moment, and of its locks. Only ledger() and parsed() may follow.
    virtual void release() = 0;
    /// The row with its values of Keeping::Parsed as the target would give them back.
    virtual StoredRow parsed(const TableShape& table, const std::string& origin, const StoredRow& row) = 0;
};

/// `checkInterrupt` is called while it waits for a server, and may throw.
std::unique_ptr<TargetReader> readerOf(const Topology& topology, const ApplySpec& apply,
                                       const std::function<void()>& checkInterrupt);

} // namespace redoweave
