#include "engine/runtime/fleet/SiteMessenger.h"

#include "engine/base/Error.h"
#include "engine/base/MemberCoding.h"
#include "engine/spi/Transport.h"

#include <utility>

namespace redoweave {

void members(auto& io, SiteMessage& message) {
    code(io, UpTo{message.kind, SiteMessage::Kind::Answer}, Fixed{message.run}, message.number, message.body);
}

void SiteMessenger::adopt(std::shared_ptr<const SiteAccess> access) {
    std::vector<std::pair<BusSpec, std::shared_ptr<Bus>>> buses;
    // Declared after `buses`: a Bus waits for its listener when it is destroyed, and the listener takes the mutex.
    const std::scoped_lock lock(m_mutex);
    for (const BusSpec& spec : m_workers ? access->busesOf(m_site) : std::vector<BusSpec>()) {
        if (const auto* kept = firstWhere(m_buses, [&](const auto& bus) { return bus.first == spec; })) {
            buses.push_back(*kept);
        } else if (const Transport* transport = findTransport(spec)) {
            buses.emplace_back(
                spec, transport->connect(spec, m_site, std::bind_front(&SiteMessenger::receive, this, spec.url)));
        }
    }
    m_buses.swap(buses);
    m_access = std::move(access);
}

void SiteMessenger::close() {
    m_stop.request_stop();
    std::unique_lock lock(m_mutex);
    std::unique_ptr<WorkQueue> workers = std::move(m_workers);
    lock.unlock();
    workers.reset();
    lock.lock();
    const auto buses = std::exchange(m_buses, {});
    lock.unlock();
}

SiteMessenger::Way SiteMessenger::wayTo(const std::string& site) const {
    const std::scoped_lock lock(m_mutex);
    if (const auto own = m_serving.find(std::this_thread::get_id());
        own != m_serving.end() && own->second.first == site) {
        return own->second.second;
    }
    const std::optional<SiteAccess::Hop> hop = m_access ? m_access->hop(m_site, site) : std::nullopt;
    const auto* bus = firstWhere(m_buses, [&](const auto& each) { return hop && each.first.url == hop->url; });
    return bus != nullptr ? Way{bus->second, hop->site} : Way();
}

/// The two names are empty where they are those of the bus's subject, as they are unless a site relays the message.
bool SiteMessenger::send(const std::string& site, const SiteMessage& message) {
    const Way way = wayTo(site);
    ByteWriter out;
    code(out, std::string(), way.next == site ? std::string() : site, message);
    return way.bus && way.bus->send(way.next, out.view(), m_stop.get_token());
}

void SiteMessenger::receive(const std::string& url, const std::string& neighbour, std::string bytes) {
    std::string from;
    std::string to;
    SiteMessage message;
    ByteReader in(bytes);
    code(in, from, to, message);
    bytes = {};

    std::unique_lock lock(m_mutex);
    if (!m_access || (!from.empty() && !m_access->relays(neighbour, from, m_site))) {
        return;
    }
    from = from.empty() ? neighbour : from;
    const bool passesOn = !to.empty() && m_access->relays(m_site, to, neighbour) &&
                          (m_access->sees(from, to) || m_access->sees(to, from));
    lock.unlock();

    if (passesOn) {
        work(neighbour, [this, from, to, passed = std::move(message)] {
            if (const Way way = wayTo(to); way.bus) {
                ByteWriter out;
                code(out, from, way.next == to ? std::string() : to, passed);
                way.bus->send(way.next, out.view(), m_stop.get_token());
            }
        });
    } else if (!to.empty()) {
        return;
    } else if (message.kind == SiteMessage::Kind::Status || message.kind == SiteMessage::Kind::Answer) {
        m_handlers.onReply(from, std::move(message));
    } else {
        work(neighbour, [this, url, neighbour, from, request = std::move(message)] {
            std::unique_lock serving(m_mutex);
            const auto* bus = firstWhere(m_buses, [&](const auto& each) { return each.first.url == url; });
            const Way back{bus != nullptr ? bus->second : nullptr, neighbour}; // Outlives its copy in the map.
            m_serving[std::this_thread::get_id()] = {from, back};
            serving.unlock();
            m_handlers.onRequest(from, request);
            const std::scoped_lock served(m_mutex);
            m_serving.erase(std::this_thread::get_id());
        });
    }
}

/// What a neighbour sends beyond its share is dropped, so that it cannot fill the memory. An operator or a relay may
/// speak to all sites at once.
void SiteMessenger::work(const std::string& neighbour, std::function<void()> job) {
    const std::scoped_lock lock(m_mutex);
    const bool trusted =
        m_access->isOperator(neighbour) || m_access->busesOf(neighbour).size() > 1 || m_buses.size() > 1;
    if (!m_workers || m_jobs[neighbour] >= 64 + (trusted ? 2 * m_access->sites().size() : 0)) {
        return;
    }
    ++m_jobs[neighbour];
    m_workers->post([this, neighbour, task = std::move(job)] {
        task();
        const std::scoped_lock done(m_mutex);
        if (--m_jobs[neighbour] == 0) {
            m_jobs.erase(neighbour);
        }
    });
}

void SiteMessenger::post(std::function<void()> job) {
    work(m_site, std::move(job));
}

std::vector<std::shared_ptr<Bus>> SiteMessenger::buses() const {
    const std::scoped_lock lock(m_mutex);
    return mapEach(m_buses, [](const auto& bus) { return bus.second; });
}

std::optional<Notice> SiteMessenger::trouble() const {
    for (const std::shared_ptr<Bus>& bus : buses()) {
        if (std::optional<Notice> trouble = bus->trouble()) {
            return trouble;
        }
    }
    return std::nullopt;
}

void SiteMessenger::hurryHeartbeats() const {
    std::ranges::for_each(buses(), &Bus::hurryHeartbeats);
}

Contact SiteMessenger::contactWith(const std::string& site) const {
    const Way way = wayTo(site);
    const Contact contact = way.bus ? way.bus->contactWith(way.next) : Contact();
    return way.next == site ? contact : Contact{.heardPart = contact.heardPart};
}

void SiteMessenger::doubt(const std::string& site) const {
    if (const Way way = wayTo(site); way.bus) {
        way.bus->doubt();
    }
}

} // namespace redoweave
