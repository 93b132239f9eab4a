#pragma once

#include "engine/base/Notice.h"
#include "engine/spi/BackendForm.h"
#include "engine/spi/Source.h"

namespace redoweave {

class Inspector;
class Mailbox;
class TargetReader;
struct TargetFactory;

/// What generic code may ask about a kind of database, in place of asking which kind it is.
struct Capabilities {
    bool isServer = false;         ///< Each statement costs a round trip.
    bool retainsLog = false;       ///< It keeps its log for a capture, however long that is stopped.
    bool locksDatabase = false;    ///< A writing transaction keeps all other writers out.
    bool hasSchemas = false;       ///< A table's name is qualified by its schema.
    bool hasCommonDialect = false; ///< It takes the LCRs' own dialect as it is: affinities and virtual tables.
    bool respellsValues = false;   ///< It finds a value under other spellings too, as 1.50 by 1.5.
};

using AddressSettings = std::map<std::string, std::string>;

/// The descriptor of a kind of database, through which all other code reaches its back end. Descriptors are constant,
/// so any thread may use them. The functions of an address do no I/O.
struct Backend {
    AddressKind kind;
    const char* label = ""; ///< The product's name, which is not translated.
    Capabilities capabilities;
    BackendForm form;

    /// The fault of a node's address itself, if any, such as that it is empty or holds a password.
    std::optional<Notice> (*validate)(const std::string& node, const std::string& address) = nullptr;
    /// Splits an address into settings, or gives nothing if it is unreadable. Null if an address has no parts.
    std::optional<AddressSettings> (*parse)(const std::string& address) = nullptr;
    std::string (*format)(const AddressSettings& settings) = nullptr; ///< The inverse of `parse`.
    std::vector<std::string> secrets; ///< The settings that a topology must not hold. The keychain keeps the first.
    /// Names the account of an address, in a way that is safe to show and to store. Required where there are secrets.
    std::string (*identify)(const std::string& address) = nullptr;

    // Each of these is null where the back end has no such part. The functions that call them describe them.
    SourceFactory (*source)(const Topology&, const CaptureSpec&) = nullptr;
    TargetFactory (*target)(const Topology&, const ApplySpec&) = nullptr;
    std::unique_ptr<TargetReader> (*reader)(const std::string& location, const ApplySpec&,
                                            const std::function<void()>& checkInterrupt) = nullptr;
    const Inspector* inspector = nullptr;
    TargetFactory (*mailboxTarget)(const std::filesystem::path& file, const ApplySpec& client) = nullptr;
    std::unique_ptr<Mailbox> (*mailbox)(const std::filesystem::path& file, const std::string& client) = nullptr;
};

/// The back ends of this build, in the order of addressKinds(). The registry in engine/backends defines it.
const std::vector<const Backend*>& backends();

/// For a relay's address, a descriptor with no capabilities and no parts.
const Backend& backendOf(const Address& address);

inline const Capabilities& capabilitiesOf(const NodeSpec& node) {
    return backendOf(node.address).capabilities;
}

/// The labels of the back ends for help texts.
std::vector<std::string> backendLabels();

/// One setting of an address. Empty if the address does not give it, or is unreadable.
std::string settingIn(const Address& address, const std::string& key);

/// The address without its secrets. An unreadable one becomes empty, since any part of it may be a password.
Address redacted(Address address);
Topology redacted(Topology topology);

/// Gives the password for a Backend::identify(), or nothing to leave the search to the client library. A back end calls
/// it before each connection, on the thread that connects.
using PasswordSource = std::function<std::optional<std::string>(const std::string& identity)>;

void setPasswordSource(PasswordSource source); ///< For the whole process. Null for none.
std::optional<std::string> passwordFor(const std::string& identity);

} // namespace redoweave
