#include "engine/runtime/commands/Messaging.h"

#include "engine/base/notices/Messages.h"
#include "engine/features/browse/QueueBrowser.h"
#include "engine/messages/EnqueueBatch.h"
#include "engine/messages/MessageLines.h"
#include "engine/messages/Payloads.h"
#include "engine/model/ChunkReader.h"
#include "engine/runtime/commands/LookUp.h"
#include "engine/runtime/status/Statuses.h"

namespace redoweave {

void enqueue(StageGraph& graph, const std::filesystem::path& topologyFile, const command::Enqueue& command) {
    const auto fill = [&](ChunkWriter& writer, Time time) {
        writer.begin({0, time, command.tag});
        EnqueueBatch::read(topologyFile, command.batch, [&](const Chunk& chunk) {
            // The sender has checked this too, but against a file that the engine may not have taken up.
            requirePayloads(chunk, command.queue, graph.wiring.queues.at(command.queue).payload);
            addAll(chunk, writer);
        });
        writer.end();
    };
    if (!lookUp(graph.enqueuers, command.queue, notices::noSuchQueue).commit({}, command.batch, fill)) {
        throw Error(notices::enqueueRefused(command.queue));
    }
}

MailboxPage dequeue(StageGraph& graph, const command::Dequeue& command, Time now) {
    constexpr std::size_t bytesPerPage = 1U << 20U;
    Mailbox& mailbox = *lookUp(graph.mailboxes, command.client, notices::noSuchClient);
    // Rules may discard a long run of messages. The present backlog bounds the loop, however fast more come.
    Apply& client = graph.applies.at(command.client);
    std::uint64_t turns = client.status().backlog.bytes / bytesPerPage;
    while (client.catchUp() && turns > 0 && mailbox.backlog(now).messages == 0) {
        --turns;
    }
    MailboxPage mail{.waiting = clientStatusOf(graph, command.client, now).backlog.messages};
    std::size_t bytes = 0;
    mailbox.browse([&](const Lcr& lcr, const ChunkHeader& /*header*/, const Receipt& receipt) {
        if (mail.lines.size() == command.most || bytes >= bytesPerPage) {
            return false;
        }
        bytes += mail.lines.emplace_back(lineOf(lcr)).size();
        mail.receipt = receipt;
        return true;
    });
    return mail;
}

void acknowledge(StageGraph& graph, const command::Acknowledge& command) {
    Mailbox& mailbox = *lookUp(graph.mailboxes, command.client, notices::noSuchClient);
    graph.applies.at(command.client).whileIdle([&] { mailbox.acknowledge(command.receipt); });
}

QueuePage browse(StageGraph& graph, const command::BrowseQueue& command) {
    QueueBrowser browser(lookUp(graph.queues, command.queue, notices::noSuchQueue), command.skip, command.count);
    for (auto& [client, mailbox] : graph.mailboxes) {
        if (graph.wiring.applies.at(client).plan.spec.queue == command.queue) {
            browser.add(client, *mailbox);
        }
    }
    return browser.page();
}

} // namespace redoweave
