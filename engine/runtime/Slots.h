#pragma once

#include "engine/database/postgres/Connection.h"
#include "engine/model/EventLog.h"
#include "engine/support/Signal.h"
#include "engine/topology/Topology.h"

#include <atomic>
#include <set>
#include <thread>

namespace redoweave {

/// Looks after replication slots apart from their captures: it measures the log that each holds, also while its capture
/// stands still, and removes those of captures that have left the topology. It also keeps their publications from
/// harming the application: see Safeguard.h. Thread-safe.
class Slots {
public:
    /// Only a running engine `removes`, or changes anything else.
    Slots(EventLog& events, bool removes) : m_events(events), m_removes(removes) {}
    ~Slots() { stop(); }
    Slots(const Slots&) = delete;
    Slots& operator=(const Slots&) = delete;

    /// Call it when the captures that are gone have stopped, and before new ones start.
    void adopt(const Topology& topology);
    /// Nothing for a capture that has no slot, or whose server is out of reach.
    [[nodiscard]] std::optional<std::uint64_t> heldBytes(const std::string& capture) const;

private:
    void stop();
    void run();
    void measure();
    /// Returns whether any is left.
    bool removeLeftovers();
    postgres::Interrupt interrupt();

    EventLog& m_events;
    bool m_removes;
    std::filesystem::path m_state;
    std::map<std::string, std::filesystem::path> m_folders;    ///< Of the topology's captures on PostgreSQL.
    std::map<std::string, postgres::Connection> m_connections; ///< By address.
    std::set<std::filesystem::path> m_reported;
    std::chrono::steady_clock::time_point m_deadline; ///< Of the look that is under way.

    mutable std::mutex m_mutex;
    std::map<std::string, std::uint64_t> m_held;
    Signal m_wake;
    std::atomic<bool> m_stopping = false;
    std::thread m_thread;
};

} // namespace redoweave
