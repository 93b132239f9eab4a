#pragma once

#include "engine/api/CompareCommands.h"
#include "engine/api/Conflicts.h"
#include "engine/api/LogEntry.h"
#include "engine/api/QueuedError.h"
#include "engine/api/QueuedMessage.h"
#include "engine/api/RetireCommands.h"
#include "engine/api/Series.h"
#include "engine/api/Snapshot.h"
#include "engine/api/TraceCommands.h"

#include <variant>

namespace redoweave {

/// How far the work that was committed before a barrier has come.
enum class BarrierOutcome {
    Pending, ///< Something is still moving.
    Reached, ///< All of it has been applied.
    Held,    ///< All that can move has; the rest waits behind a switch that is off.
    Blocked, ///< All that can move has; the rest waits behind a failure.
};

struct BarrierState {
    BarrierOutcome passage = BarrierOutcome::Pending;
    std::vector<std::string> waitingFor; ///< The elements that the rest is waiting for.
};

/// The commands that an engine takes. Each struct's `Answer` is the type of its result.
namespace command {

/// Enables or disables a capture, propagation, schedule, apply or client. In effect on return.
struct SetEnabled {
    using Answer = std::monostate;
    std::string element;
    bool enabled = true;
};

/// Marks all that has been committed so far. Answers with a barrier number, valid only in this run of the engine.
struct PlaceBarrier {
    using Answer = std::uint64_t;
};

struct CheckBarrier {
    using Answer = BarrierState;
    std::uint64_t barrier = 0;
};

struct ListErrors {
    using Answer = std::vector<QueuedError>;
};

/// Retries or deletes the error `id`, or else all errors, oldest first. Answers with the errors that failed again.
struct SettleErrors {
    using Answer = std::vector<QueuedError>;
    std::optional<std::string> id;
    bool retry = true;
    std::vector<ValueEdit> edits; ///< For the retry of one error. Dropped if the retry fails.
    /// Overwrite or Discard: decides the conflicts of this retry that no handler does.
    std::optional<ConflictMethod> method;
};

/// Has an apply ask each of its origins for a new copy of some tables, or of all.
struct RequestCopy {
    using Answer = std::monostate;
    std::string apply;
    std::vector<std::string> tables;
};

/// Releases a capture's held catch-up.
struct Resume {
    using Answer = std::monostate;
    std::string capture;
    bool withoutDeletes = false;
};

/// Reads a page of the changes that a capture keeps, oldest first.
struct ReadLog {
    using Answer = LogPage;
    std::string capture;
    Position from;     ///< A page's `next`, or just an SCN to read what follows it.
    std::string table; ///< Empty for all.
    LogLevel level = LogLevel::All;
};

/// Shows a transaction in the error queue beside the target's rows.
struct DescribeError {
    using Answer = ErrorDetail;
    std::string id;
    std::uint64_t from = 0; ///< The index of the first change wanted.
    std::uint64_t count = 200;
};

/// A page of one apply's resolved conflicts, newest first.
struct ListConflicts {
    using Answer = std::vector<ResolvedConflict>;
    std::string apply;
    std::optional<std::uint64_t> before; ///< The number of the last one of the previous page.
};

/// Deletes the records of one apply's resolved conflicts, up to and including a number.
struct ClearConflicts {
    using Answer = std::monostate;
    std::string apply;
    std::uint64_t through = 0;
};

/// Has a running engine read its file again and restart the elements that changed. Answers with their names. A file
/// with an error is refused, and the engine runs on unchanged.
struct Reload {
    using Answer = std::vector<std::string>;
    bool discard = false; ///< If false, an edit that would strand messages is refused too.
};

/// Reads the recorded metrics of this topology, downsampled to about `points` values a series.
struct ReadHistory {
    using Answer = std::vector<Series>;
    Time from;
    Time to;
    std::uint64_t points = 600;
};

/// Commits a spooled batch of users' messages to a queue. Idempotent for one batch number. Throws
/// notices::enqueueRefused while the queue is full.
struct Enqueue {
    using Answer = std::monostate;
    std::string queue;
    std::uint64_t batch = 0;
    std::string tag;
};

/// Reads a page of a client's waiting messages. The same messages come again until they are acknowledged.
struct Dequeue {
    using Answer = MailboxPage;
    std::string client;
    std::uint64_t most = UINT32_MAX;
};

struct Acknowledge {
    using Answer = std::monostate;
    std::string client;
    Receipt receipt;
};

/// Reads a page of a queue's messages without consuming them.
struct BrowseQueue {
    using Answer = QueuePage;
    std::string queue;
    std::uint64_t skip = 0;
    std::uint64_t count = 200;
};

/// Resends a stream from after an SCN. `stream` names a capture, or a queue for the messages enqueued on it.
struct Rewind {
    using Answer = std::monostate;
    std::string stream;
    Scn scn = 0;
};

/// Splits the backlog of the destinations behind a propagation into queues of its own, or merges it back.
struct SetSplit {
    using Answer = std::monostate;
    std::string propagation;
    bool split = true;
};

/// Has a site that accepts deployments replace its topology file with `text`, and reload. A text that has an error at
/// that site is refused, and changes nothing.
struct Deploy {
    using Answer = std::vector<std::string>;
    std::string site;
    std::string text;
    bool discard = false;
};

/// Has a node's site describe the node's database. decodeTableList() reads the answer.
struct ListTables {
    using Answer = std::vector<std::string>;
    std::string element;
};

} // namespace command

/// Commands and answers are sent by their index in these variants, so add new ones only at the end.
using Command =
    std::variant<command::SetEnabled, command::PlaceBarrier, command::CheckBarrier, command::ListErrors,
                 command::SettleErrors, command::RequestCopy, command::Resume, command::ReadLog, command::DescribeError,
                 command::ListConflicts, command::ClearConflicts, command::Reload, command::ReadHistory,
                 command::Enqueue, command::Dequeue, command::Acknowledge, command::BrowseQueue, command::Rewind,
                 command::SetSplit, command::Deploy, command::ListTables, command::Drain, command::Release,
                 command::FindRow, command::LookUpRow, command::ReadStreamProgress, command::Compare,
                 command::ConsultCapture>;
using Answer =
    std::variant<std::monostate, std::uint64_t, BarrierState, std::vector<QueuedError>, LogPage, ErrorDetail,
                 std::vector<ResolvedConflict>, std::vector<std::string>, std::vector<Series>, MailboxPage, QueuePage,
                 std::vector<Undelivered>, RowPage, StreamProgress, ComparisonReport, CaptureAnswer>;

/// How the window and the command line reach an engine, in this process or another. Thread-safe. Calls block and
/// throw Error, so the window makes them off the GUI thread.
class Client {
public:
    virtual ~Client() = default;

    /// Never more than a quarter of a second old, and never older than a command that has returned.
    virtual Snapshot snapshot() = 0;
    virtual Answer execute(const Command& command) = 0;

    template <typename C>
    typename C::Answer ask(const C& command) {
        return std::get<typename C::Answer>(execute(command));
    }
};

} // namespace redoweave
