#include "engine/transports/nats/Subjects.h"

#include "engine/base/Bytes.h"

#include <cctype>
#include <charconv>
#include <fmt/core.h>

namespace redoweave::nats {
namespace {

std::string subjectOf(const BusSpec& bus, std::string_view kind, const std::vector<std::string>& names) {
    std::string subject = fmt::format("redoweave.{}.{}", tokenOf(bus.name), kind);
    for (const std::string& name : names) {
        subject += "." + (name.empty() ? "*" : tokenOf(name));
    }
    return subject;
}

} // namespace

std::string tokenOf(std::string_view name) {
    std::string token;
    for (const char c : name) {
        const auto byte = static_cast<unsigned char>(c);
        token += (byte < 0x80 && std::isalnum(byte) != 0) || c == '_' || c == '-' ? std::string(1, c)
                                                                                  : fmt::format("={:02x}", byte);
    }
    return token;
}

std::string dataSubject(const SiteLinkPlan& link) {
    return subjectOf(link.bus, "data", link.names());
}

std::string reportSubject(const SiteLinkPlan& link) {
    return subjectOf(link.bus, "back", link.names());
}

/// A stream's name may have no dots, and the server uses it as a file name.
std::string streamOf(const SiteLinkPlan& link) {
    std::string subject = dataSubject(link);
    const std::uint64_t hash = hashOf(subject);
    std::replace(subject.begin(), subject.end(), '.', '-');
    return fmt::format("{}-{:08x}", subject.substr(0, 100), hash >> 32U);
}

std::string callSubject(const BusSpec& bus, const std::string& from, const std::string& to) {
    return subjectOf(bus, "call", {from, to});
}

std::string callerIn(std::string_view subject) {
    subject = subject.substr(0, subject.rfind('.'));
    const std::string_view token = subject.substr(subject.rfind('.') + 1);
    std::string name;
    for (std::size_t i = 0; i < token.size(); ++i) {
        auto byte = static_cast<unsigned char>(token[i]);
        if (byte == '=' && i + 2 < token.size()) {
            std::from_chars(token.data() + i + 1, token.data() + i + 3, byte, 16);
            i += 2;
        }
        name += static_cast<char>(byte);
    }
    return tokenOf(name) == token ? name : "";
}

std::string inboxOf(const std::string& site) {
    return "_INBOX." + tokenOf(site) + ".";
}

} // namespace redoweave::nats
