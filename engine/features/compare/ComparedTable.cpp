#include "engine/features/compare/ComparedTable.h"

#include "engine/base/Bytes.h"

namespace redoweave::comparing {
namespace {

/// SplitMix64's finalizer: each input bit affects all output bits.
std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31U);
}

} // namespace

Value RowHasher::coerce(const ComparedTable& table, std::size_t column, const Value& value, std::string& bytes) {
    return value.type == ValueType::Text16 && table.utf16 ? value
                                                          : m_coercer.coerce(table.coercions[column], value, bytes);
}

std::uint64_t RowHasher::hashOver(const ComparedTable& table, const std::vector<std::size_t>& columns, const Row& row) {
    std::uint64_t hash = 0;
    for (const std::size_t column : columns) {
        const Value value = coerce(table, column, row[column], m_bytes);
        hash = mixed(hash + 0x9e3779b97f4a7c15ULL * (static_cast<std::uint64_t>(value.type) + 1));
        hash = value.bytes.empty()
                   ? mixed(hash ^ static_cast<std::uint64_t>(value.integer) ^ std::bit_cast<std::uint64_t>(value.real))
                   : hashOf(value.bytes, hash);
    }
    return hash;
}

RowHashes RowHasher::hashesOf(const ComparedTable& table, const Row& row) {
    const std::uint64_t whole = hashOver(table, table.compared, row);
    const std::uint64_t key = identifies(table.shape.key(), row) ? hashOver(table, table.shape.key(), row) : whole;
    return {key >> (64 - keyBits), whole};
}

bool RowHasher::alike(const ComparedTable& table, std::size_t column, const Value& left, const Value& right) {
    std::string bytes;
    return coerce(table, column, left, m_bytes) == coerce(table, column, right, bytes);
}

bool RowHasher::loses(Coercion coercion, const Value& value) {
    const Value stored = m_coercer.coerce(coercion, value, m_bytes);
    if (stored.type == value.type || value.type == ValueType::Text16) {
        return false;
    }
    const Coercion back = value.type == ValueType::Text   ? Coercion::TextAffinity
                          : value.type == ValueType::Real ? Coercion::RealAffinity
                                                          : Coercion::NumericAffinity;
    std::string bytes;
    return m_coercer.coerce(back, stored, bytes) != value;
}

} // namespace redoweave::comparing
