#include "engine/transports/nats/ServerConfiguration.h"

#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "engine/transports/nats/JetStream.h"
#include "engine/transports/nats/Subjects.h"

#include <fmt/core.h>

namespace redoweave::nats {
namespace {

/// What the configuration says of one site. Its names are tokens, so none needs escaping.
struct Account {
    std::vector<std::string> publish;
    std::vector<std::string> subscribe;
    std::vector<std::string> exports;
    std::vector<std::string> imports;
    std::uint64_t storage = 0;
    std::size_t streams = 0;
};

std::string accountOf(const std::string& site) {
    return fmt::format("\"site-{}\"", tokenOf(site));
}

std::string listOf(const std::vector<std::string>& items) {
    return items.empty() ? "[]" : "[\n      " + joined(items, "\n      ") + "\n    ]";
}

std::string subjectsOf(const std::vector<std::string>& subjects) {
    return listOf(mapEach(subjects, [](const std::string& subject) { return '"' + subject + '"'; }));
}

std::map<std::string, Account> accountsOf(const BusPlan& plan) {
    std::map<std::string, Account> accounts;
    // `kind` is "stream" for messages that go from `owner` to `user`, and "service" for requests that go the other way.
    const auto share = [&](const char* kind, const std::string& subject, const std::string& owner,
                           const std::string& user) {
        if (plan.sites.contains(owner) && plan.sites.contains(user)) {
            accounts[owner].exports.push_back(
                fmt::format(R"({{ {}: "{}", accounts: [{}] }})", kind, subject, accountOf(user)));
            accounts[user].imports.push_back(
                fmt::format(R"({{ {}: {{ account: {}, subject: "{}" }} }})", kind, accountOf(owner), subject));
        }
    };
    std::set<std::string> names;
    for (const BusSpec& bus : plan.buses) {
        if (!names.insert(bus.name).second) {
            continue;
        }
        for (const auto& [name, site] : plan.sites) {
            accounts[name].publish.push_back(callSubject(bus, name, {}));
            accounts[name].subscribe.push_back(callSubject(bus, {}, name));
            for (const std::string& peer : site.peers) {
                share("stream", callSubject(bus, name, peer), name, peer);
            }
        }
    }
    for (const SiteLinkPlan& link : plan.links) {
        accounts[link.fromSite].publish.push_back(dataSubject(link));
        accounts[link.fromSite].subscribe.push_back(reportSubject(link));
        Account& receiver = accounts[link.toSite];
        appendAll(receiver.publish, concatenated({reportSubject(link)}, apiSubjectsOf(link)));
        receiver.storage += link.bus.buffer * static_cast<std::uint64_t>(link.bus.replicas);
        ++receiver.streams;
        share("service", dataSubject(link), link.toSite, link.fromSite);
        share("stream", reportSubject(link), link.toSite, link.fromSite);
    }
    return accounts;
}

} // namespace

std::pair<std::string, std::string> hostAndPortOf(std::string url) {
    url.erase(0, url.find("://") == std::string::npos ? 0 : url.find("://") + 3);
    url.erase(0, url.rfind('@') + 1);
    const std::size_t colon = url.ends_with(']') ? std::string::npos : url.rfind(':');
    std::string host = url.substr(0, colon);
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    return {host, colon == std::string::npos ? "4222" : url.substr(colon + 1)};
}

std::string serverConfigurationOf(const BusPlan& plan) {
    const auto [host, port] = hostAndPortOf(urlsOf(plan.buses.front()).front());
    const bool loopback = host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos;
    const std::string listen = loopback              ? host
                               : host == "localhost" ? "127.0.0.1"
                               : host == "::1"       ? "[::1]"
                                                     : "0.0.0.0";
    std::string text = fmt::format(
        R"(# Written by redoweave-cli enroll, which replaces it. Start the server in this folder: nats-server -c nats.conf
listen: "{}:{}"

# A site on a slow line needs longer than the defaults allow.
write_deadline: "60s"
authorization {{ timeout: 30 }}
tls {{ ca_file: "{}", cert_file: "{}", key_file: "{}", verify_and_map: true, timeout: 30 }}

# Each account has its own limit. The server's is set high, since a reload could not raise it.
jetstream {{ store_dir: "store", max_file_store: 1000000GB, max_memory_store: 1MB }}

accounts {{
)",
        listen, tokenOf(port), BusPlan::authorityFile, BusPlan::certificateFile, BusPlan::keyFile);
    std::map<std::string, Account> accounts = accountsOf(plan);
    for (const auto& [name, site] : plan.sites) {
        Account& account = accounts[name];
        account.subscribe.push_back(inboxOf(name) + ">");
        text += fmt::format("  {}: {{\n", accountOf(name));
        if (account.streams > 0) { // Twice what it needs, so that a stream can be made before the one it replaces goes.
            text += fmt::format("    jetstream: {{ max_file: {}, max_mem: 0, max_streams: {} }}\n", 2 * account.storage,
                                2 * account.streams);
        }
        text += fmt::format("    users: [{{ user: \"CN={}\", permissions: {{ publish: {}, subscribe: {} }} }}]\n"
                            "    exports: {}\n    imports: {}\n  }}\n",
                            site.identity, subjectsOf(account.publish), subjectsOf(account.subscribe),
                            listOf(account.exports), listOf(account.imports));
    }
    return text + "}\n";
}

} // namespace redoweave::nats
