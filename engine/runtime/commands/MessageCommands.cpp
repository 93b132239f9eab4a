#include "engine/runtime/commands/MessageCommands.h"

#include "engine/base/notices/Messages.h"
#include "engine/features/LookUp.h"
#include "engine/messages/EnqueueBatch.h"
#include "engine/messages/MessageLines.h"
#include "engine/messages/Payloads.h"
#include "engine/model/ChunkReader.h"
#include "engine/runtime/EngineCore.h"
#include "engine/runtime/status/Statuses.h"

namespace redoweave::command {

void Enqueue::run(EngineCore& engine) const {
    const auto fill = [&](ChunkWriter& writer, Time time) {
        writer.begin({0, time, tag});
        EnqueueBatch::read(engine.file, batch, [&](const Chunk& chunk) {
            // The sender has checked this too, but against a file that the engine may not have taken up.
            requirePayloads(chunk, queue, engine.graph.wiring.queues.at(queue).payload);
            addAll(chunk, writer);
        });
        writer.end();
    };
    if (!lookUp(engine.graph.enqueuers, queue, notices::noSuchQueue).commit({}, batch, fill)) {
        throw Error(notices::enqueueRefused(queue));
    }
}

MailboxPage Dequeue::run(EngineCore& engine) const {
    const Time now = engine.events.clock().now();
    constexpr std::size_t bytesPerPage = 1U << 20U;
    Mailbox& mailbox = *lookUp(engine.graph.mailboxes, client, notices::noSuchClient);
    // Rules may discard a long run of messages. The present backlog bounds the loop, however fast more come.
    Apply& apply = engine.graph.applies.at(client);
    std::uint64_t turns = apply.status().backlog.bytes / bytesPerPage;
    while (apply.catchUp() && turns > 0 && mailbox.backlog(now).messages == 0) {
        --turns;
    }
    MailboxPage mail{.waiting = clientStatusOf(engine.graph, client, now).backlog.messages};
    std::size_t bytes = 0;
    mailbox.browse([&](const Lcr& lcr, const ChunkHeader& /*header*/, const Receipt& receipt) {
        if (mail.lines.size() == most || bytes >= bytesPerPage) {
            return false;
        }
        bytes += mail.lines.emplace_back(lineOf(lcr)).size();
        mail.receipt = receipt;
        return true;
    });
    if (!engine.running) {
        for (Lane* lane :
             engine.graph.queues.at(engine.graph.wiring.applies.at(client).plan.spec.queue).lanesOf(client)) {
            engine.maintenance.maintain(*lane, true);
        }
    }
    return mail;
}

void Acknowledge::run(EngineCore& engine) const {
    Mailbox& mailbox = *lookUp(engine.graph.mailboxes, client, notices::noSuchClient);
    engine.graph.applies.at(client).whileIdle([&] { mailbox.acknowledge(receipt); });
}

} // namespace redoweave::command
