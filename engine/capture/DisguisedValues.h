#pragma once

#include "engine/base/Value.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace redoweave {

/// The bytes that `text` stands for in hexadecimal or in Base64, as far as it can be either.
std::vector<std::string> decodingsOf(std::string_view text);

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
