#pragma once

#include "engine/api/EventLog.h"
#include "engine/features/compare/CompareCommands.h"
#include "engine/features/compare/Pacer.h"
#include "engine/features/compare/VerificationRecord.h"
#include "engine/topology/Topology.h"

#include <atomic>
#include <condition_variable>
#include <thread>

namespace redoweave {

class Apply;

/// Compares each apply's target with its origins in the background: see docs/verification.md. Thread-safe.
///
/// One thread serves all of an engine's applies. Those that are due take turns, a slice each, and a rest follows every
/// slice. So the cost does not grow with the number of applies, and a large target does not hold up a small one.
class Verifier {
public:
    using Consult = std::function<CaptureAnswer(const command::ConsultCapture&)>;

    /// The arguments must outlive the verifier. The topology and the applies may change only during a Pause, and
    /// adopt() must follow.
    Verifier(const Topology& topology, std::map<std::string, Apply>& applies, EventLog& events)
        : m_topology(topology), m_applies(applies), m_events(events), m_pacer(events.clock()) {}
    ~Verifier() { stop(); }

    /// Cancels the running slice, waits until it has ended, and lets no slice begin during the Pause's lifetime.
    class Pause {
    public:
        explicit Pause(Verifier& verifier);
        ~Pause();
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;

    private:
        Verifier& m_verifier;
    };

    /// Loads the records of new applies, and drops those of removed ones.
    void adopt();
    /// Starts the thread. Without it, the verifier only reports the records and adds users' comparisons to them.
    void start(Consult consult);
    void stop();

    /// Stores the outcome of a user's comparison. A Pause must have been held throughout that comparison.
    void record(const std::string& apply, const comparing::Assessments& assessments, bool whole);
    /// Resets the recheck delay of an apply's faulty, skipped and provisional tables, which may just have changed.
    void recheckSoon(const std::string& apply);
    void addTo(Snapshot& snapshot) const;

private:
    struct Entry {
        Duration every;
        std::filesystem::path file;
        comparing::VerificationRecord record;
        Verification summary;
        bool stored = false;
        std::optional<Notice> awaited; ///< Why a slice that is due cannot begin, if the cause is no failure.
        Time lastAttempt;
        Duration retryDelay{};   ///< Counted from `lastAttempt`.
        Duration recheckDelay{}; ///< Counted from `lastAttempt`. Doubles with each recheck.
    };

    void run();
    /// Picks the next due apply, round robin, and begins its round. Requires m_mutex.
    std::optional<std::string> choose();
    static bool isReady(Entry& entry, const std::string& name, Time now);
    void attempt(const std::string& name);
    void postpone(Entry& entry, const Notice& why);
    /// Updates an entry's summary and stores its record. Releases `lock` first, so that no snapshot waits for the disk.
    void publish(const std::string& name, std::unique_lock<std::mutex>& lock);
    [[nodiscard]] Time now() const { return m_events.clock().now(); }

    const Topology& m_topology;
    std::map<std::string, Apply>& m_applies;
    EventLog& m_events;
    Consult m_consult;
    comparing::Pacer m_pacer;
    std::string m_lastChosen;

    std::mutex m_storeMutex; ///< Locked before m_mutex around publish(), so that records are stored in order.
    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    std::map<std::string, Entry> m_entries;
    std::atomic<unsigned> m_pauses = 0;
    std::atomic<bool> m_stopping = false;
    bool m_busy = false; ///< The thread is using the topology and the applies.
    std::thread m_thread;
};

} // namespace redoweave
