#pragma once

#include "engine/api/Command.h"
#include "engine/api/LogEntry.h"
#include "engine/api/QueuedMessage.h"

/// The commands of the log browser and the queue browser.
namespace redoweave::command {

/// Reads a page of the changes that a capture keeps, oldest first.
struct ReadLog {
    std::string capture;
    Position from;     ///< A page's `next`, or just an SCN to read what follows it.
    std::string table; ///< Empty for all.
    LogLevel level = LogLevel::All;

    static constexpr CommandSpec spec{"ReadLog", 7, 4, {RunsAt::Element, Effect::Reads}};
    static constexpr auto subject = &ReadLog::capture;
    void fields(auto& field) { field("capture", capture, Holds::Name)("from", from)("table", table)("level", level); }
    LogPage run(FeatureContext& engine) const;
};

/// Reads a page of a queue's messages without consuming them.
struct BrowseQueue {
    std::string queue;
    std::uint64_t skip = 0;
    std::uint64_t count = 200;

    static constexpr CommandSpec spec{"BrowseQueue", 16, 10, {RunsAt::Element, Effect::Reads}};
    static constexpr auto subject = &BrowseQueue::queue;
    void fields(auto& field) { field("queue", queue, Holds::QueueName)("skip", skip)("count", count); }
    QueuePage run(FeatureContext& engine) const;
};

} // namespace redoweave::command
