#include "engine/backends/postgres/Dialing.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/base/Error.h"
#include "engine/base/Lists.h"
#include "engine/spi/Backend.h"

#include <libpq-fe.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <mutex>
#include <sstream>
#include <thread>

namespace redoweave::postgres {
namespace {

std::int64_t hostCount(Settings settings) {
    const auto length = [](const std::string& list) { return std::ranges::count(list, ',') + 1; };
    return std::max(length(settings["host"]), length(settings["hostaddr"]));
}

/// The address's own settings, and our defaults for those that it leaves open.
Settings completed(Settings settings) {
    // A service's hosts are in a file that only libpq reads. They may be several.
    const bool service = settings.contains("service");
    Settings effective = service ? settings : withDefaults(settings);
    const bool list = hostCount(effective) > 1;
    if (list && effective["target_session_attrs"] == "any") {
        settings.try_emplace("target_session_attrs", "read-write");
    }
    settings.merge(Settings{{"connect_timeout", list || service ? "4" : "10"},
                            {"keepalives_idle", "20"},
                            {"keepalives_interval", "5"},
                            {"keepalives_count", "4"}});
    return settings;
}

/// The connect timeout for each host. libpq reads anything below 1 as no limit, which here is an hour.
std::chrono::seconds timeoutOf(const Settings& settings) {
    const std::int64_t limit = std::strtoll(settings.at("connect_timeout").c_str(), nullptr, 10);
    return std::chrono::seconds(limit > 0 ? std::clamp<std::int64_t>(limit, 2, 3600) : 3600);
}

/// Remembers which host of each list answered, so that a silent one costs its timeout once and not at every connection.
class LastHosts {
public:
    /// Stores the connection's lists of hosts, addresses and ports, each with the entry that answered in front.
    void note(const std::string& address, pg_conn* connection) {
        Settings used = settingsOf(connection);
        if (hostCount(used) == 1) {
            return;
        }
        Settings lists;
        for (const auto& [keyword, reached] :
             {std::pair("host", PQhost(connection)), std::pair("port", PQport(connection)),
              std::pair("hostaddr", PQhostaddr(connection))}) {
            if (used[keyword].find(',') != std::string::npos) {
                lists[keyword] = reached + ("," + used[keyword]);
            }
        }
        const std::scoped_lock lock(m_mutex);
        if (const auto [known, isNew] = m_lists.try_emplace(address, lists); !isNew) {
            // These lists already begin with the host that answered before, which is now replaced.
            for (auto& [keyword, list] : known->second) {
                list.replace(0, list.find(','), lists[keyword].substr(0, lists[keyword].find(',')));
            }
        }
    }

    Settings listsFor(const std::string& address) {
        const std::scoped_lock lock(m_mutex);
        return entryOrDefault(m_lists, address);
    }

private:
    std::mutex m_mutex;
    std::map<std::string, Settings> m_lists;
};

/// Blocks. Only libpq's blocking call applies connect_timeout to each host and address, and goes on to the next.
ConnectionHandle connectOrThrow(const Settings& settings, const std::string& identity) {
    const std::string full = addressOf(settings);
    const Steady::time_point start = Steady::now();
    ConnectionHandle handle(PQconnectdb(full.c_str()), PQfinish);
    if (PQstatus(handle.get()) == CONNECTION_OK) {
        return handle;
    }
    const bool alone = hostCount(settingsOf(handle.get())) == 1;
    if (alone && Steady::now() - start >= timeoutOf(settings) - 1s) { // libpq counts whole seconds.
        throw Error(notices::serverSilent(identity));
    }
    // A server that is starting or stopping turns everyone away, and says so to a ping. A list may be amid a failover.
    const bool refused = alone && PQping(full.c_str()) == PQPING_OK;
    throw Error((refused ? notices::connectionRefused
                         : notices::serverUnreachable)(identity, tidied(PQerrorMessage(handle.get()))));
}

} // namespace

ConnectionHandle dial(const std::string& address, const Settings& overrides, const std::function<void()>& interrupt) {
    static const auto lastHosts = std::make_shared<LastHosts>();
    const std::optional<Settings> own = settingsOf(address);
    if (!own || own->empty()) {
        throw Error(own ? notices::noServerChosen() : notices::addressUnreadable());
    }
    const std::string identity = identityOf(address);
    Settings settings = overrides;
    if (const std::optional<std::string> password = passwordFor(identity)) {
        settings["password"] = *password;
    }
    settings.merge(lastHosts->listsFor(address));
    settings.merge(completed(*own));
    settings["connect_timeout"] = std::to_string(timeoutOf(settings).count());

    // After an interrupt the thread runs on, and closes what it has opened. So it must own all that it uses.
    std::packaged_task<ConnectionHandle()> attempt([address, identity, settings, hosts = lastHosts] {
        ConnectionHandle handle = connectOrThrow(settings, identity);
        hosts->note(address, handle.get());
        return handle;
    });
    std::future<ConnectionHandle> outcome = attempt.get_future();
    std::thread(std::move(attempt)).detach();
    while (outcome.wait_for(50ms) != std::future_status::ready) {
        if (interrupt) {
            interrupt();
        }
    }
    return outcome.get();
}

Duration timeForSilentHosts(const std::string& address) {
    const Settings settings = completed(settingsOf(address).value_or(Settings()));
    return timeoutOf(settings) * (hostCount(withDefaults(settings)) - 1);
}

std::string tidied(const char* message) {
    std::istringstream lines(message != nullptr ? message : "");
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        // libpq indents its own advice, whose place a notice's remedy takes.
        const std::size_t start = line.starts_with('\t') ? std::string::npos : line.find_first_not_of(' ');
        if (start != std::string::npos) {
            text += (text.empty() ? "" : "; ") + line.substr(start, line.find_last_not_of(" .") + 1 - start);
        }
    }
    text.erase(std::unique(text.begin(), text.end(), [](char one, char next) { return one == ' ' && next == ' '; }),
               text.end());
    return text;
}

} // namespace redoweave::postgres
