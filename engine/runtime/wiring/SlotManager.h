#pragma once

#include "engine/api/EventLog.h"
#include "engine/base/Signal.h"
#include "engine/spi/Inspector.h"
#include "engine/topology/Topology.h"

#include <set>
#include <thread>

namespace redoweave {

/// Looks after what captures keep on servers that retain their log, such as replication slots, on a thread of its own
/// and whether or not the captures run. It measures each retained log through the back end's Inspector, and removes
/// what former captures have left. heldBytes() is thread-safe; adopt() is for one thread at a time.
class SlotManager {
public:
    /// `removes` is for a running engine. Without it, slots are only measured, and no server is changed.
    SlotManager(EventLog& events, bool removes) : m_events(events), m_removes(removes) {}

    /// Call after removed captures have stopped, and before new ones start. May wait some seconds for each server.
    void adopt(const Topology& topology);
    /// Nothing for a capture that has no slot, or whose server is out of reach.
    [[nodiscard]] std::optional<std::uint64_t> heldBytes(const std::string& capture) const;

private:
    struct Slot {
        const Backend* backend;
        std::filesystem::path folder; ///< The capture's state.
    };

    void run(const std::stop_token& stop);
    void measure();
    bool removeLeftovers();                ///< Returns whether any slot could not be dropped yet.
    Inspector::CheckInterrupt interrupt(); ///< Also starts the deadline of a call to a server.

    EventLog& m_events;
    bool m_removes;
    std::filesystem::path m_state;
    std::map<std::string, Slot> m_slots; ///< By capture.
    std::map<const Backend*, Inspector::LogMeter> m_meters;
    std::set<std::filesystem::path> m_reported;
    Steady::time_point m_deadline; ///< Of the server call in progress.

    mutable std::mutex m_mutex;
    std::map<std::string, std::uint64_t> m_held;
    Signal m_wake;
    std::stop_token m_stop; ///< The thread's, while it runs.
    std::jthread m_thread;
};

} // namespace redoweave
