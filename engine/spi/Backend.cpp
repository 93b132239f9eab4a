#include "engine/spi/Backend.h"

#include "engine/base/Error.h"
#include "engine/base/Lists.h"
#include "engine/base/notices/Servers.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/KnownTables.h"
#include "engine/spi/Mailbox.h"
#include "engine/spi/TargetReader.h"

#include <mutex>

namespace redoweave {
namespace {

struct PasswordRegistry {
    std::mutex mutex;
    PasswordSource source;
};

PasswordRegistry& passwordRegistry() {
    static PasswordRegistry one;
    return one;
}

/// A back end's factory, which `element` needs.
template <typename Factory>
Factory required(Factory factory, const std::string& element) {
    return factory != nullptr ? factory : throw Error(notices::backendLacks(element));
}

const Backend& backendAt(const Topology& topology, const std::string& node) {
    return backendOf(named(topology.nodes, node)->address);
}

} // namespace

const Backend& backendOf(const Address& address) {
    static const Backend none{};
    const auto* found = firstWhere(backends(), [&](const Backend* each) { return each->kind.key == address.kind; });
    return found != nullptr ? **found : none;
}

std::vector<std::string> backendLabels() {
    return mapEach(backends(), [](const Backend* one) { return std::string(one->label); });
}

std::string settingIn(const Address& address, const std::string& key) {
    const Backend& backend = backendOf(address);
    return backend.parse != nullptr ? backend.parse(address.text).value_or(AddressSettings())[key] : "";
}

Address redacted(Address address) {
    if (const Backend& backend = backendOf(address); !backend.secrets.empty()) {
        std::optional<AddressSettings> settings = backend.parse(address.text);
        const auto isSecret = [&](const auto& setting) { return contains(backend.secrets, setting.first); };
        if (!settings || std::erase_if(*settings, isSecret) > 0) {
            address.text = settings ? backend.format(*settings) : "";
        }
    }
    return address;
}

Topology redacted(Topology topology) {
    for (NodeSpec& node : topology.nodes) {
        node.address = redacted(node.address);
        for (Address& address : node.surplus) {
            address = redacted(address);
        }
    }
    return topology;
}

void setPasswordSource(PasswordSource source) {
    const std::scoped_lock lock(passwordRegistry().mutex);
    passwordRegistry().source = std::move(source);
}

std::optional<std::string> passwordFor(const std::string& identity) {
    std::unique_lock lock(passwordRegistry().mutex);
    const PasswordSource source = passwordRegistry().source;
    lock.unlock();
    return source ? source(identity) : std::nullopt;
}

SourceFactory sourceOf(const Topology& topology, const CaptureSpec& capture) {
    return required(backendAt(topology, capture.node).source, capture.name)(topology, capture);
}

TargetFactory targetOf(const Topology& topology, const ApplySpec& apply) {
    return required(backendAt(topology, apply.node).target, apply.name)(topology, apply);
}

std::unique_ptr<TargetReader> readerOf(const Topology& topology, const ApplySpec& apply,
                                       const std::function<void()>& checkInterrupt) {
    const NodeSpec& node = *named(topology.nodes, apply.node);
    return required(backendOf(node.address).reader, apply.name)(topology.locationOf(node), apply, checkInterrupt);
}

TargetFactory mailboxTarget(const std::filesystem::path& file, const ApplySpec& client) {
    return required(backendOf(Address::ofFile(file)).mailboxTarget, client.name)(file, client);
}

std::unique_ptr<Mailbox> openMailbox(const std::filesystem::path& file, const std::string& client) {
    return required(backendOf(Address::ofFile(file)).mailbox, client)(file, client);
}

const Inspector& inspectorOf(const Backend& backend) {
    static const Inspector none;
    return backend.inspector != nullptr ? *backend.inspector : none;
}

DatabaseSummary probe(const Topology& topology, const NodeSpec& node) {
    DatabaseSummary summary = inspectorOf(node).probe(topology.locationOf(node));
    addAncestries(summary, topology, node.name);
    return summary;
}

std::vector<SchemaObject> tablesOf(const Topology& topology, const std::string& node) {
    return probe(topology, *named(topology.nodes, node)).replicatedTables();
}

} // namespace redoweave
