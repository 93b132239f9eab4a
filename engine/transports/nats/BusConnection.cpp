#include "engine/transports/nats/BusConnection.h"

#include "engine/base/Error.h"
#include "engine/topology/Sites.h"
#include "engine/transports/nats/NatsNotices.h"

#include <utility>

namespace redoweave::nats {
namespace {

constexpr Duration shortestTimeout = 5s;
constexpr Duration longestTimeout = 20s; ///< Also the longest that a silent server can delay a stop.

} // namespace

std::shared_ptr<BusConnection> BusConnection::of(const BusSpec& bus, const std::string& site) {
    static std::mutex mutex;
    static std::map<std::vector<std::string>, std::weak_ptr<BusConnection>> open;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<BusConnection>& known =
        open[{site, bus.url, bus.name, bus.credentials, bus.ca, bus.certificate, bus.key}];
    std::shared_ptr<BusConnection> connection = known.lock();
    if (!connection) {
        known = connection = std::make_shared<BusConnection>(bus, site);
    }
    return connection;
}

BusConnection::BusConnection(BusSpec bus, std::string site)
    : m_bus(std::move(bus)), m_site(std::move(site)), m_timeout(shortestTimeout),
      m_thread(std::bind_front(&BusConnection::run, this)) {}

BusConnection::~BusConnection() {
    m_thread.request_stop();
    if (const std::shared_ptr<BusSocket> open = socket()) {
        open->close(); // Ends the wait for a pong.
    }
}

void BusConnection::run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { m_wake->raise(); });
    for (Duration pause{0}; !stop.stop_requested();) {
        const Steady::time_point start = Steady::now();
        Notice failure = notices::busLost(shownUrl(m_bus));
        try {
            const auto opened = std::make_shared<BusSocket>(m_bus, m_site, m_timeout, m_wake);
            m_timeout =
                std::clamp(std::max(m_timeout * 3 / 4, 6 * opened->roundTrip()), shortestTimeout, longestTimeout);
            show(opened, std::nullopt);
            supervise(*opened, stop);
            pause = Steady::now() - start > 5s ? Duration(0) : std::max<Duration>(2 * pause, 50ms);
        } catch (const std::exception& exception) {
            failure = noticeOf(exception);
            m_timeout =
                Steady::now() - start > m_timeout * 9 / 10 ? std::min(2 * m_timeout, longestTimeout) : m_timeout;
            pause = std::max<Duration>(2 * pause, 50ms);
        }
        // Each refusal costs a handshake, and on a metered line that adds up.
        pause = std::min<Duration>(pause, notices::busRefused.matches(failure) ? 15s : 2s);
        show(nullptr, std::move(failure));
        for (const auto due = Steady::now() + pause; Steady::now() < due && !stop.stop_requested();) {
            m_wake->wait(std::chrono::ceil<Duration>(due - Steady::now()));
        }
    }
}

/// Returns once the socket is closed.
void BusConnection::supervise(BusSocket& socket, const std::stop_token& stop) {
    for (m_doubted = false; !socket.isClosed() && !stop.stop_requested();) {
        m_wake->wait(1min);
        if (!m_doubted.exchange(false)) {
            wakeWatchers();
        } else if (!socket.isAlive(m_timeout)) {
            m_timeout = std::min(2 * m_timeout, longestTimeout);
            break;
        }
    }
    socket.close();
}

void BusConnection::show(std::shared_ptr<BusSocket> socket, std::optional<Notice> trouble) {
    std::unique_lock lock(m_mutex);
    const bool changes = socket != m_socket || trouble != m_trouble;
    m_socket.swap(socket);
    m_trouble = std::move(trouble);
    lock.unlock();
    if (changes) {
        wakeWatchers();
    }
}

void BusConnection::wakeWatchers() {
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_watchers, [](const std::weak_ptr<Signal>& watcher) {
        const SignalPtr signal = watcher.lock();
        if (signal) {
            signal->raise();
        }
        return !signal;
    });
}

void BusConnection::watch(const SignalPtr& signal) {
    const std::scoped_lock lock(m_mutex);
    m_watchers.push_back(signal);
}

std::shared_ptr<BusSocket> BusConnection::socket() const {
    const std::scoped_lock lock(m_mutex);
    return m_socket;
}

std::optional<Notice> BusConnection::trouble() const {
    const std::scoped_lock lock(m_mutex);
    return m_trouble;
}

void BusConnection::doubt() {
    m_doubted = true;
    m_wake->raise();
}

void BusConnection::hurryHeartbeats() {
    ++m_hurries;
    wakeWatchers();
}

void BusConnection::noteHeard(const std::string& site, std::optional<Notice> mismatch) {
    const std::scoped_lock lock(m_mutex);
    Contact& contact = m_contacts[site];
    contact.heard = mismatch ? contact.heard : Steady::now();
    contact.mismatch = std::move(mismatch);
}

void BusConnection::notePartHeard(const std::string& site) {
    const std::scoped_lock lock(m_mutex);
    m_contacts[site].heardPart = Steady::now();
}

Contact BusConnection::contactWith(const std::string& site) const {
    const std::scoped_lock lock(m_mutex);
    return entryOrDefault(m_contacts, site);
}

} // namespace redoweave::nats
