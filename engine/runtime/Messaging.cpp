#include "engine/runtime/Messaging.h"

#include "engine/inspect/QueueBrowser.h"
#include "engine/messages/Batch.h"
#include "engine/messages/MessageLines.h"
#include "engine/messages/Payloads.h"
#include "engine/model/ChunkReader.h"
#include "engine/runtime/LookUp.h"
#include "engine/runtime/Statuses.h"
#include "engine/support/notices/Messages.h"

namespace redoweave {

void enqueue(Network& network, const std::filesystem::path& topologyFile, const command::Enqueue& command) {
    const auto fill = [&](ChunkWriter& writer, Time time) {
        writer.begin({0, time, command.tag});
        Batch::read(topologyFile, command.batch, [&](const Chunk& chunk) {
            // The sender has checked this too, but against a file that the engine may not have taken up.
            requirePayloads(chunk, command.queue, network.wiring.queues.at(command.queue).payload);
            addAll(chunk, writer);
        });
        writer.end();
    };
    if (!lookUp(network.inlets, command.queue, notices::noSuchQueue).commit({}, command.batch, fill)) {
        throw Error(notices::enqueueRefused(command.queue));
    }
}

Mail dequeue(Network& network, const command::Dequeue& command, Time now) {
    constexpr std::size_t bytesPerPage = 1U << 20U;
    sqlite::Mailbox& mailbox = lookUp(network.mailboxes, command.client, notices::noSuchClient);
    // Its rules may discard a long run of messages. Only what waits now counts, however fast more come.
    Apply& client = network.applies.at(command.client);
    std::uint64_t turns = client.status().backlog.bytes / bytesPerPage;
    while (client.catchUp() && turns > 0 && mailbox.backlog(now).messages == 0) {
        --turns;
    }
    Mail mail{.waiting = clientStatusOf(network, command.client, now).backlog.messages};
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

void acknowledge(Network& network, const command::Acknowledge& command) {
    sqlite::Mailbox& mailbox = lookUp(network.mailboxes, command.client, notices::noSuchClient);
    network.applies.at(command.client).whileIdle([&] { mailbox.acknowledge(command.receipt); });
}

QueuePage browse(Network& network, const command::BrowseQueue& command) {
    QueueBrowser browser(lookUp(network.queues, command.queue, notices::noSuchQueue), command.skip, command.count);
    for (auto& [client, mailbox] : network.mailboxes) {
        if (network.wiring.applies.at(client).plan.spec.queue == command.queue) {
            browser.add(client, mailbox);
        }
    }
    return browser.page();
}

} // namespace redoweave
