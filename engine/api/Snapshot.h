#pragma once

#include "engine/api/Command.h"
#include "engine/api/Verification.h"
#include "engine/base/Clock.h"
#include "engine/base/Notice.h"
#include "engine/topology/Schedule.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>

namespace redoweave {

enum class State { Running, Copying, Disabled, Waiting, Paused, Retrying, Failed, Stopped };

/// The word that `status` prints.
inline const char* nameOf(State state) {
    constexpr std::array names{"running", "copying", "disabled", "waiting", "paused", "retrying", "failed", "stopped"};
    return names.at(static_cast<std::size_t>(state));
}

/// How many times in a row a step has failed, and when it is tried next.
struct Retry {
    std::uint64_t count = 0;
    Time next;

    bool operator==(const Retry&) const = default;
    void fields(auto& field) { field("count", count)("next", next); }
};

/// An element's state, with the reason and the retry schedule where there are any.
struct Condition {
    State state = State::Stopped;
    std::optional<Notice> notice;
    std::optional<Retry> retry;

    bool operator==(const Condition&) const = default;
    void fields(auto& field) { field("state", state)("notice", notice)("retry", retry); }
};

/// What one subscriber has not yet taken.
struct Backlog {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    double lagSeconds = 0;

    void fields(auto& field) { field("messages", messages)("bytes", bytes)("lag", lagSeconds); }
};

/// What has yet to reach a point from its origins, end to end. It is not sent: addDeliveries() works it out.
struct Delivery {
    Backlog backlog;
    State state = State::Running; ///< That of `holder`.
    std::string holder;           ///< The element on the way whose state is the most pressing. Empty if all run.
};

/// Messages and bytes per second.
struct Rate {
    double messages = 0;
    double bytes = 0;

    void fields(auto& field) { field("messages", messages)("bytes", bytes); }
};

/// A subscriber's measured capacity, for forecasts.
struct Pace {
    double messages = 0; ///< Per second of busy time.
    bool firm = false;   ///< Measured on a backlog. Otherwise `messages` is only a lower bound.
    Rate share{1, 1};    ///< The fractions of its input that the subscriber's rules let through.

    void fields(auto& field) { field("messages", messages)("firm", firm)("share", share); }
};

struct CopyProgress {
    std::string table; ///< The table being copied; may be empty.
    std::uint64_t messages = 0;
    double fraction = 0; ///< From 0 to 1.

    void fields(auto& field) { field("table", table)("messages", messages)("fraction", fraction); }
};

struct CaptureStatus {
    Condition condition;
    bool enabled = true;
    std::uint64_t scn = 0;
    std::uint64_t transactions = 0;
    std::uint64_t messages = 0;
    std::optional<CopyProgress> copy;
    std::optional<std::uint64_t> heldLogBytes; ///< The WAL that a server retains for the capture.
    std::optional<Rate> rate;                  ///< Of recent changes. Absent while there are too few samples.
    std::vector<Notice> alerts;                ///< For the protecting rules that have stopped matching.

    void fields(auto& field) {
        field("condition", condition)("enabled", enabled)("scn", scn)("transactions", transactions);
        field("messages", messages)("copy", copy)("held_log", heldLogBytes)("rate", rate)("alerts", alerts);
    }
};

struct QueueStatus {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    std::uint64_t spilled = 0; ///< Messages that are on disk only.
    std::uint64_t maxSize = 0;
    std::vector<std::string> heldBy;
    std::uint64_t memory = 0; ///< Bytes held in memory.
    std::optional<Rate> rate; ///< Of the messages that users enqueue here. Absent while there are too few samples.
    std::optional<std::uint64_t> diskFree;

    void fields(auto& field) {
        field("messages", messages)("bytes", bytes)("spilled", spilled)("max_size", maxSize);
        field("held_by", heldBy, Holds::Name)("memory", memory)("rate", rate)("disk_free", diskFree);
    }
};

struct ScheduleStatus {
    bool enabled = true;
    std::optional<ScheduleWindow> window; ///< The open window, or else the next. Absent when none is left.

    void fields(auto& field) { field("enabled", enabled)("window", window); }
};

struct PropagationStatus {
    Condition condition;
    bool enabled = true;
    Backlog backlog;
    std::uint64_t messages = 0;
    std::optional<ScheduleWindow> window; ///< As in ScheduleStatus. Also absent if it is always open.
    bool split = false;
    std::optional<Pace> pace;
    Delivery delivery; ///< To the node at its end, and into that node's database.

    void fields(auto& field) {
        field("condition", condition)("enabled", enabled)("backlog", backlog)("messages", messages)("window", window);
        field("split", split)("pace", pace);
    }
};

struct OriginStatus {
    Condition condition;
    std::uint64_t scn = 0;
    std::optional<double> stalenessSeconds; ///< Absent until something has been applied.
    std::vector<std::string> lacking;       ///< Tables of which edited rules admit more than has been copied.
    std::vector<std::string> excess;        ///< Tables of which the target holds what edited rules no longer deliver.
    std::vector<Notice> alerts;             ///< For those two lists, and for tables whose rows a rule withholds.
    std::uint64_t errors = 0;               ///< Those in the apply's error queue that are this origin's.
    bool differs = false;                   ///< The apply's verification has a fault that may be in this origin's rows.
    Backlog backlog;                        ///< Its share of the apply's.
    Delivery delivery;

    void fields(auto& field) {
        field("condition", condition)("scn", scn)("staleness", stalenessSeconds)("lacking", lacking)("excess", excess);
        field("alerts", alerts)("errors", errors)("differs", differs)("backlog", backlog);
    }
};

struct ApplyStatus {
    Condition condition;
    bool enabled = true;
    Backlog backlog;
    std::uint64_t messages = 0;
    std::uint64_t errors = 0;
    std::map<std::string, OriginStatus> origins;
    std::optional<CopyProgress> copy;
    std::uint64_t conflicts = 0; ///< Resolved conflicts that are on record.
    std::optional<Pace> pace;
    std::optional<Verification> verification; ///< Absent where it is switched off, or no capture leads to the apply.
    std::optional<std::uint64_t> messagesAtStart; ///< Absent until the target has been read. It is not sent.
    Delivery delivery;

    void fields(auto& field) {
        field("condition", condition)("enabled", enabled)("backlog", backlog)("messages", messages)("errors", errors);
        field("origins", origins, Holds::Name)("copy", copy)("conflicts", conflicts)("pace", pace);
        field("verification", verification);
    }
};

struct ClientStatus {
    Condition condition;
    bool enabled = true;
    Backlog backlog;            ///< What the client has yet to dequeue.
    std::uint64_t messages = 0; ///< How many the client has dequeued.
    std::uint64_t errors = 0;

    void fields(auto& field) {
        field("condition", condition)("enabled", enabled)("backlog", backlog)("messages", messages)("errors", errors);
    }
};

/// The name under which status shows, as a separate queue, the part of a queue that is kept for a split propagation.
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

    void fields(auto& field) {
        field("number", number)("time", time)("element", element, Holds::Name)("state", state)("notice", notice);
    }
};

struct SiteStatus {
    bool local = false;
    bool reachable = false;
    Time since;                    ///< When the site was last heard, or else when this engine began to listen.
    std::string revision;          ///< revisionOf() the topology that the site runs. Empty if unknown.
    std::optional<Notice> trouble; ///< The local site's bus failure, or why a remote site cannot be heard.
    std::vector<Event> events;     ///< The latest few that were heard from another site, oldest first.

    void fields(auto& field) {
        field("local", local)("reachable", reachable)("since", since)("revision", revision)("trouble", trouble);
        field("events", events);
    }
};

/// The status of a whole topology at one moment, as a plain value. Each map has every element of its kind, by name.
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

    void fields(auto& field) {
        field("time", time)("running", running)("captures", captures, Holds::Name)("queues", queues, Holds::QueueName);
        field("propagations", propagations, Holds::Name)("applies", applies, Holds::Name)("events", events);
        field("schedules", schedules, Holds::Name)("clients", clients, Holds::Name)("sites", sites)("alerts", alerts);
    }
};

} // namespace redoweave
