#pragma once

#include "engine/runtime/Engine.h"
#include "engine/runtime/fleet/Onward.h"
#include "engine/runtime/fleet/Roster.h"

namespace redoweave {

/// One site's engine, made to stand for the whole topology: its snapshots have every site, and a command goes to the
/// site of its element.
class Fleet final : public Client {
public:
    struct Options {
        std::string site;
        bool running = false; ///< Otherwise it stays off the bus.
        bool acceptsDeploy = false;
    };

    /// The engine must outlive it.
    Fleet(Engine& engine, Options options);
    ~Fleet() override;

    /// Where this site has not been listening to the others, it waits until it has heard them: see Vigil.
    Snapshot snapshot() override;
    Answer execute(const Command& command) override;

private:
    /// What the site has on one bus.
    struct Post {
        Post(Fleet& fleet, const BusSpec& bus, bool relays);
        ~Post();

        Station station;
        Attendant attendant;
    };
    using Posts = std::vector<std::shared_ptr<Post>>;

    void adopt();
    void keepPosts();
    Posts posts() const;
    Beacon beacon();
    /// Has the stations listen, and says whether the roster is current.
    bool listen();
    void hear(Beacon beacon, Station& heardBy);
    std::optional<std::string> serve(const BusSpec& bus, const std::string& site, std::string_view request);
    Answer executeAt(const std::string& site, const Command& command);
    Answer executeHere(const Command& command);
    Answer executeForAnother(const Command& command);
    void refuseToStrandOthers(const Topology& next);
    Answer deploy(const command::Deploy& command);
    std::vector<QueuedError> gatherErrors(const Command& command);
    std::string relay(const std::string& site, std::string_view request);

    Engine& m_engine;
    Options m_options;
    std::uint64_t m_run;
    std::atomic<std::uint64_t> m_beacons = 0;
    EventLog m_unlogged{Clock::system()}; ///< A post's state is shown in its site's status instead.
    std::mutex m_deployMutex;
    Onward m_onward;

    mutable std::mutex m_mutex;
    Topology m_topology;
    std::string m_revision;
    Roster m_roster;
    std::optional<std::chrono::steady_clock::time_point> m_twinHeard;
    Posts m_posts;

    /// A command that changes the buses may have come in at a post, which cannot replace itself.
    Signal m_wake;
    std::atomic<bool> m_stopping = false;
    std::thread m_keeper;
};

} // namespace redoweave
