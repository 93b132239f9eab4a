#include "engine/inspect/compare/Sheet.h"

#include "engine/support/Bytes.h"

namespace redoweave::comparing {
namespace {

/// SplitMix64's, in which each bit of the input reaches all of the output.
std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31U);
}

} // namespace

Value RowHasher::kept(const Sheet& sheet, std::size_t column, const Value& value, std::string& bytes) {
    return value.type == ValueType::Text16 && sheet.utf16 ? value : m_keeper.kept(sheet.keeping[column], value, bytes);
}

std::uint64_t RowHasher::hashOver(const Sheet& sheet, const std::vector<std::size_t>& columns, const Row& row) {
    std::uint64_t hash = 0;
    for (const std::size_t column : columns) {
        const Value value = kept(sheet, column, row[column], m_bytes);
        hash = mixed(hash + 0x9e3779b97f4a7c15ULL * (static_cast<std::uint64_t>(value.type) + 1));
        hash = value.bytes.empty()
                   ? mixed(hash ^ static_cast<std::uint64_t>(value.integer) ^ std::bit_cast<std::uint64_t>(value.real))
                   : hashOf(value.bytes, hash);
    }
    return hash;
}

RowHashes RowHasher::hashesOf(const Sheet& sheet, const Row& row) {
    const std::uint64_t whole = hashOver(sheet, sheet.compared, row);
    const std::uint64_t key = identifies(sheet.shape.key(), row) ? hashOver(sheet, sheet.shape.key(), row) : whole;
    return {key >> (64 - keyBits), whole};
}

bool RowHasher::alike(const Sheet& sheet, std::size_t column, const Value& left, const Value& right) {
    std::string bytes;
    return kept(sheet, column, left, m_bytes) == kept(sheet, column, right, bytes);
}

bool RowHasher::loses(Keeping keeping, const Value& value) {
    const Value stored = m_keeper.kept(keeping, value, m_bytes);
    if (stored.type == value.type || value.type == ValueType::Text16) {
        return false;
    }
    const Keeping back = value.type == ValueType::Text   ? Keeping::TextAffinity
                         : value.type == ValueType::Real ? Keeping::RealAffinity
                                                         : Keeping::NumericAffinity;
    std::string bytes;
    return m_keeper.kept(back, stored, bytes) != value;
}

} // namespace redoweave::comparing
