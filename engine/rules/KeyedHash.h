#pragma once

#include "engine/base/Value.h"
#include "engine/topology/Topology.h"

/// The function `keyed_hash(VALUE, 'KEY')` of rules. KEY is a fingerprint that names a secret key's file, so a topology
/// holds no secret, and no other key can take that one's place unnoticed.
namespace redoweave {

/// Maps equal values to equal ones, of a type that their column can hold. Thread-safe.
class HashKey {
public:
    /// Reads the key's file. Throws Error where it is missing, open to others, or holds another key.
    explicit HashKey(const std::string& id);

    /// Stores a new random key, and returns its id. Throws Error.
    static std::string create();
    static std::filesystem::path fileOf(const std::string& id);

    /// The result may point into `bytes`.
    Value hash(const Value& value, std::string& bytes) const;

private:
    [[nodiscard]] std::string digest(std::string_view message) const;
    [[nodiscard]] std::int64_t shuffled(std::int64_t number) const;

    std::string m_secret;
};

std::string keyedHashOf(const std::string& column, const std::string& id);
/// The ids of the keys that an expression uses, or an element's rules.
std::vector<std::string> hashKeysIn(const std::string& expression);
std::vector<std::string> hashKeysIn(const Topology& topology, const std::string& element, const RuleSets& sets);

} // namespace redoweave
