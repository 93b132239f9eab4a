#pragma once

#include "engine/inspect/compare/Differences.h"

namespace redoweave::comparing {

/// Gathers each side's rows in the smallest unequal ranges, and tells which of them differ. Used by one thread.
class Judge {
public:
    /// The reader and the differences must outlive it. `entangled` is as in Parties.
    Judge(TargetReader& reader, Differences& differences, bool entangled)
        : m_reader(reader), m_differences(differences), m_entangled(entangled) {}

    void addFound(const Entry& entry) { m_disputed.add(entry); }
    /// These two take rows as an origin has sent them, without hashes.
    void addExpected(std::size_t party, Entry entry);
    void addInFlight(const Entry& entry);

    /// Adds a sheet's differences. Returns how many keys it has left out as in flight.
    std::uint64_t decide(std::size_t sheet, const std::function<void()>& checkInterrupt);

private:
    /// The rows of one key that one side holds, by their hashes.
    using Holding = std::map<std::uint64_t, Entry>;

    StoredRow parsed(const Entry& entry);
    Holding expectedOf(const Holding& found, const std::vector<Holding>& origins);
    Holding blendOf(const Entry& found, const std::vector<Holding>& origins);
    void report(const Holding& expected, const Holding& found);

    TargetReader& m_reader;
    Differences& m_differences;
    bool m_entangled;
    RowHasher m_hasher;
    RowStore m_disputed; ///< The target is holder 0, and each party the one after its index.
    RowStore m_inFlight;
};

} // namespace redoweave::comparing
