#pragma once

#include "engine/inspect/compare/Pacer.h"
#include "engine/inspect/compare/VerificationRecord.h"
#include "engine/model/Comparison.h"
#include "engine/model/EventLog.h"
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

    /// The topology and the applies may change only during a Pause, and adopt() must follow.
    Verifier(const Topology& topology, std::map<std::string, Apply>& applies, EventLog& events)
        : m_topology(topology), m_applies(applies), m_events(events), m_pacer(events.clock()) {}
    ~Verifier() { stop(); }
    Verifier(const Verifier&) = delete;
    Verifier& operator=(const Verifier&) = delete;

    /// Gives up the slice that is under way, waits for that, and lets none begin during its lifetime.
    class Pause {
    public:
        explicit Pause(Verifier& verifier);
        ~Pause();
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;

    private:
        Verifier& m_verifier;
    };

    /// Reads the records of the applies that are new to it, and forgets those that are gone.
    void adopt();
    /// Without this, it only shows the records, and adds users' comparisons to them.
    void start(Consult consult);
    void stop();

    /// Takes the outcome of a user's comparison, during which there must have been a Pause.
    void record(const std::string& apply, const comparing::Assessments& assessments, bool whole);
    /// Has an apply's doubtful tables compared again soon, after something that may have changed them.
    void hasten(const std::string& apply);
    void addTo(Snapshot& snapshot) const;

private:
    struct Entry {
        Duration every;
        std::filesystem::path file;
        comparing::VerificationRecord record;
        Verification summary;
        bool stored = false;
        std::optional<Notice> awaited; ///< Why a slice that is due cannot begin, where that is no failure.
        Time lastAttempt;
        Duration retryDelay{};   ///< From the last attempt.
        Duration recheckDelay{}; ///< Likewise. It grows while rechecks change nothing.
    };

    void run();
    /// Returns the apply whose turn it is, with its round begun.
    std::optional<std::string> choose();
    static bool isReady(Entry& entry, const std::string& name, Time now);
    void attempt(const std::string& name);
    void postpone(Entry& entry, const Notice& why);
    /// Makes a change to an entry's record visible and durable. Unlocks, so that no snapshot waits for the disk.
    void publish(const std::string& name, std::unique_lock<std::mutex>& lock);
    [[nodiscard]] Time now() const { return m_events.clock().now(); }

    const Topology& m_topology;
    std::map<std::string, Apply>& m_applies;
    EventLog& m_events;
    Consult m_consult;
    comparing::Pacer m_pacer;
    std::string m_lastChosen;

    std::mutex m_storeMutex; ///< Taken before m_mutex by whoever publishes, so that records are stored in order.
    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    std::map<std::string, Entry> m_entries;
    std::atomic<unsigned> m_pauses = 0;
    std::atomic<bool> m_stopping = false;
    bool m_busy = false; ///< The thread is using the topology and the applies.
    std::thread m_thread;
};

} // namespace redoweave
