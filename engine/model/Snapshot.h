#pragma once

#include "engine/model/Verification.h"
#include "engine/support/Clock.h"
#include "engine/support/Notice.h"

#include <cstdint>
#include <map>
#include <optional>

namespace redoweave {

enum class State { Running, Copying, Disabled, Waiting, Paused, Retrying, Failed, Stopped };

/// The word that `status` prints.
const char* nameOf(State state);

/// How often in a row something has failed, and when it is tried next.
struct Retry {
    std::uint64_t count = 0;
    Time next;

    bool operator==(const Retry&) const = default;
};

/// A state, and why where that needs saying.
struct Condition {
    State state = State::Stopped;
    std::optional<Notice> notice;
    std::optional<Retry> retry;

    bool operator==(const Condition&) const = default;
};

/// What one subscriber has not yet taken.
struct Backlog {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    double lagSeconds = 0;
};

/// So much a second.
struct Rate {
    double messages = 0;
    double bytes = 0;
};

/// What a subscriber has shown that it can do.
struct Pace {
    double messages = 0; ///< In a second of work.
    bool firm = false;   ///< It was measured on a backlog. Otherwise it can do this much at least.
    Rate share{1, 1};    ///< How much of what it takes its rules let through.
};

struct CopyProgress {
    std::string table; ///< The one in hand; may be empty.
    std::uint64_t messages = 0;
    double fraction = 0; ///< From 0 to 1.
};

struct CaptureStatus {
    Condition condition;
    bool enabled = true;
    std::uint64_t scn = 0;
    std::uint64_t transactions = 0;
    std::uint64_t messages = 0;
    std::optional<CopyProgress> copy;
    std::optional<std::uint64_t> heldLogBytes; ///< How much of its log a server keeps for it.
    std::optional<Rate> rate;                  ///< Of its changes, lately. Absent where there is too little to go on.
    std::vector<Notice> alerts;                ///< For the protecting rules that have stopped matching.
};

struct QueueStatus {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    std::uint64_t spilled = 0; ///< Messages that are on disk only.
    std::uint64_t maxSize = 0;
    std::vector<std::string> heldBy;
    std::uint64_t memory = 0; ///< The bytes that it has in memory.
    std::optional<Rate> rate; ///< Of the messages that users enqueue on it, as for a capture.
    std::optional<std::uint64_t> diskFree;
};

/// A span in which a schedule lets messages go.
struct Window {
    Time opens;
    std::optional<Time> closes;

    bool operator==(const Window&) const = default;
};

struct ScheduleStatus {
    bool enabled = true;
    std::optional<Window> window; ///< The one that is open, or else the next. Absent when none is left.
};

struct PropagationStatus {
    Condition condition;
    bool enabled = true;
    Backlog backlog;
    std::uint64_t messages = 0;
    std::optional<Window> window; ///< As for a schedule. Also absent where it is always open.
    bool split = false;
    std::optional<Pace> pace;
};

struct OriginStatus {
    Condition condition;
    std::uint64_t scn = 0;
    std::optional<double> stalenessSeconds; ///< Absent until something has been applied.
    std::vector<std::string> lacking;       ///< Its tables of which edited rules admit more than has been copied.
    std::vector<std::string> excess; ///< Its tables of which the target holds what edited rules no longer deliver.
    std::vector<Notice> alerts;      ///< For those, and for the tables whose rows a rule holds back in doubt.
};

struct ApplyStatus {
    Condition condition;
    bool enabled = true;
    Backlog backlog;
    std::uint64_t messages = 0;
    std::uint64_t errors = 0;
    std::map<std::string, OriginStatus> origins;
    std::optional<CopyProgress> copy;
    std::uint64_t conflicts = 0; ///< Those resolved and on record.
    std::optional<Pace> pace;
    std::optional<Verification> verification; ///< Absent where it is switched off, or no capture leads to the apply.
};

struct ClientStatus {
    Condition condition;
    bool enabled = true;
    Backlog backlog;            ///< All that it has yet to dequeue from its queue.
    std::uint64_t messages = 0; ///< Those that it has dequeued.
    std::uint64_t errors = 0;
};

/// The name under which a queue's share for a split propagation is shown as a queue of its own.
inline std::string splitQueueName(const std::string& queue, const std::string& propagation) {
    return queue + "/" + propagation;
}

/// A change of state, or a remark such as a catch-up. It has a state, a notice or both.
struct Event {
    std::uint64_t number = 0; ///< Counts from 1 in each run of an engine.
    Time time;
    std::string element;
    std::optional<State> state;
    std::optional<Notice> notice;
};

struct SiteStatus {
    bool local = false;
    bool reachable = false;
    Time since;                    ///< When it was last heard, or else when this engine began to listen.
    std::string revision;          ///< Of the topology that it runs. Empty where that is not known.
    std::optional<Notice> trouble; ///< With the bus, for the local one. Otherwise why it cannot be heard.
    std::vector<Event> events;     ///< The latest few that were heard from another site, oldest first.
};

/// Everything that the engine shows, at one moment. Each map has every element of its kind, by name.
struct Snapshot {
    Time time;
    bool running = false; ///< False when it was read from the state of a stopped topology.
    std::map<std::string, CaptureStatus> captures;
    std::map<std::string, QueueStatus> queues;
    std::map<std::string, PropagationStatus> propagations;
    std::map<std::string, ApplyStatus> applies;
    std::vector<Event> events;                       ///< The latest few hundred, oldest first.
    std::map<std::string, ScheduleStatus> schedules; ///< The named ones.
    std::map<std::string, ClientStatus> clients;
    std::map<std::string, SiteStatus> sites; ///< Empty where all runs in one process.
    std::vector<Notice> alerts;              ///< The thresholds that are crossed now, each with its element.
};

} // namespace redoweave
