#pragma once

#include "engine/base/Error.h"
#include "engine/base/PooledTask.h"
#include "engine/runtime/fleet/PeerRegistry.h"
#include "engine/runtime/fleet/SiteMessenger.h"

namespace redoweave {

/// Asks other sites for their status while someone here wants it, and tells this site's to those that ask. An operator
/// that has asked lately is also told of each new event. A site that nobody watches sends nothing. Thread-safe. Call
/// adopt() first.
class StatusExchange {
public:
    /// `own` gives this site's snapshot, and may block. The messenger must outlive this object, and be closed first.
    StatusExchange(std::string site, SiteMessenger& messenger, std::function<Snapshot()> own);

    void adopt(const Topology& topology, std::shared_ptr<const SiteAccess> access, std::string revision);

    /// Asks the sites that are due, without waiting. Returns whether what is known is current, as it is once calls have
    /// kept coming.
    bool watch();
    /// Blocks until what is known is current, which takes a round trip unless someone has just been watching.
    void awaitCurrent();
    /// Adds this site's entry, and the other sites with their elements, to the local engine's snapshot.
    void complete(Snapshot& snapshot);

    /// Blocks until a site is known to run, and returns its run. Throws Error if it is silent.
    std::uint64_t reach(const std::string& site);
    /// For a caller that waits for a site's answer. Throws Error once it has fallen silent or begun another run.
    void requireRun(const std::string& site, std::uint64_t run);

    /// Sends a site this one's status now, as far as it may see it. Blocks.
    void tell(const std::string& site);
    /// The messenger's handlers for the two kinds of message.
    void answer(const std::string& from, const SiteMessage& request);
    void record(const std::string& from, const SiteMessage& status);

private:
    /// A site that has asked for this one's status.
    struct Watcher {
        Steady::time_point asked;
        std::uint64_t lastEvent = 0; ///< That it has been told.
    };

    /// Asks those of the sites whose status is older than `age`.
    void ask(const std::vector<std::string>& sites, Duration age);
    /// Blocks until each has answered or is silent.
    void askAndWait(std::vector<std::string> sites);
    [[nodiscard]] Error silenceOf(const std::string& site);
    Duration tellNews();

    std::string m_site;
    SiteMessenger& m_messenger;
    std::function<Snapshot()> m_own;
    std::uint64_t m_run;
    std::mutex m_snapshotMutex; ///< Makes the numbers of the statuses follow the order of their snapshots.
    std::uint64_t m_statuses = 0;

    std::mutex m_mutex;
    std::condition_variable m_heard;
    std::shared_ptr<const SiteAccess> m_access;
    std::string m_revision;
    PeerRegistry m_peers;
    std::optional<Steady::time_point> m_watchedSince; ///< Without a break, up to m_watchedAt.
    Steady::time_point m_watchedAt;
    Steady::time_point m_roundAt; ///< When this site last asked itself, and hurried its heartbeats.
    std::optional<Steady::time_point> m_duplicateHeard;
    std::map<std::string, Watcher> m_watchers;
    PooledTask m_news;
};

} // namespace redoweave
