#pragma once

#include "engine/api/Command.h"
#include "engine/api/QueuedMessage.h"

/// The commands that enqueue and dequeue users' messages.
namespace redoweave::command {

/// Commits a spooled batch of users' messages to a queue. Idempotent for one batch number. Throws
/// notices::enqueueRefused while the queue is full.
struct Enqueue {
    std::string queue;
    std::uint64_t batch = 0;
    std::string tag;

    static constexpr CommandSpec spec{
        "Enqueue", 13, 0, {.runsAt = RunsAt::Element, .effect = Effect::ChangesStatus, .staysOnSite = true}};
    static constexpr auto subject = &Enqueue::queue;
    void fields(auto& field) { field("queue", queue, Holds::QueueName)("batch", batch)("tag", tag); }
    void run(EngineCore& engine) const;
};

/// Reads a page of a client's waiting messages. The same messages come again until they are acknowledged.
struct Dequeue {
    std::string client;
    std::uint64_t most = UINT32_MAX;

    static constexpr CommandSpec spec{
        "Dequeue", 14, 9, {.runsAt = RunsAt::Element, .effect = Effect::UsesState, .staysOnSite = true}};
    static constexpr auto subject = &Dequeue::client;
    void fields(auto& field) { field("client", client, Holds::Name)("most", most); }
    MailboxPage run(EngineCore& engine) const;
};

struct Acknowledge {
    std::string client;
    Receipt receipt;

    static constexpr CommandSpec spec{
        "Acknowledge", 15, 0, {.runsAt = RunsAt::Element, .effect = Effect::ChangesStatus, .staysOnSite = true}};
    static constexpr auto subject = &Acknowledge::client;
    void fields(auto& field) { field("client", client, Holds::Name)("receipt", receipt); }
    void run(EngineCore& engine) const;
};

} // namespace redoweave::command
