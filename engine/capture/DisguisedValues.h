#pragma once

#include "engine/base/Value.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace redoweave {

/// The bytes that a value may stand for: a blob's own, or those of text in hexadecimal or Base64 after any "scheme$".
std::vector<std::string> decodingsOf(const Value& value);

/// An identifier's MD5, SHA-1 and SHA-256 hashes in hexadecimal, to be known beside it. None for any other value.
std::vector<std::string> usualHashesOf(const Value& hidden);

/// Values that may be hidden ones in disguise: encoded, or hashed by MD5, SHA-1 or SHA-2 with no salt. Anybody can read
/// the first, and can find a number or an address from the second by trying all.
class DisguisedValues {
public:
    /// Adds a value that a new place has been given, under a label of the caller's.
    void add(const Value& value, const std::string& label);
    /// The labels of those that disguise `hidden`. It computes only the hashes that are as long as one of them.
    [[nodiscard]] std::set<std::string> disguising(const Value& hidden) const;

private:
    std::map<std::size_t, std::multimap<std::string, std::string>> m_labels; ///< By length, and by the bytes.
};

} // namespace redoweave
