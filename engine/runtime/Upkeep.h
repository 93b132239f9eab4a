#pragma once

#include "engine/runtime/Network.h"

#include <functional>
#include <shared_mutex>
#include <thread>

namespace redoweave {

/// The thread that has the lanes store their positions and free their space, a few times a second.
class Upkeep {
public:
    /// What else the thread does.
    struct Chores {
        std::function<void()> eachRound;  ///< With the network locked.
        std::function<void()> eachSecond; ///< With nothing locked.
    };

    /// `networkMutex` is held alone by whoever rewires.
    Upkeep(Network& network, std::shared_mutex& networkMutex, EventLog& events)
        : m_network(network), m_networkMutex(networkMutex), m_events(events) {}
    /// Has the lanes store what is left, so that a clean stop forgets no count.
    ~Upkeep();
    Upkeep(const Upkeep&) = delete;
    Upkeep& operator=(const Upkeep&) = delete;

    void start(Chores chores);
    /// Returns whether there is more to do. Others call it only while the thread has not been started.
    bool maintain(Lane& lane);
    /// For whoever rewires: a trouble is reported anew afterwards.
    void forgetTroubles() { m_troubles.clear(); }

private:
    void run();
    bool maintainLanes();
    void report(const Lane& lane, const std::exception& exception);

    Network& m_network;
    std::shared_mutex& m_networkMutex;
    EventLog& m_events;
    Chores m_chores;
    std::set<const Lane*> m_troubles;
    Signal m_wake;
    std::atomic<bool> m_stopping = false;
    std::thread m_thread;
};

} // namespace redoweave
