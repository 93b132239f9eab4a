#pragma once

#include <string>
#include <vector>

namespace redoweave {

/// What the topology layer knows of a back end.
struct AddressKind {
    const char* key = ""; ///< The node's TOML key that takes the address.
    bool isFile = false;  ///< The address is the path of a database file, relative to the topology's folder.
};

/// The kinds of the back ends in this build, in the order of their keys in a saved file. Thread-safe. The registry in
/// engine/backends defines it.
const std::vector<AddressKind>& addressKinds();

/// Where a node's database is.
struct Address {
    std::string kind; ///< An AddressKind's key. Empty for a relay.
    std::string text; ///< As typed. Empty while none has been chosen.

    static Address ofFile(std::string path); ///< Of the first kind whose address is a file.
    [[nodiscard]] bool isFile() const;
    [[nodiscard]] std::string file() const { return isFile() ? text : std::string(); }

    bool operator==(const Address&) const = default;
};

} // namespace redoweave
