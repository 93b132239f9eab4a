#include "engine/apply/outbox/OutboxRelay.h"

#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Replication.h"
#include "engine/model/ChunkReader.h"

namespace redoweave {
namespace {

/// Copies the entries from number `from` on. Entries that are parts of one transaction are joined again.
void copyEntries(TargetSession& target, const std::string& queue, std::uint64_t from, ChunkWriter& writer, Time time) {
    std::pair<StreamId, Scn> open;
    while (const std::optional<OutboxEntry> entry = target.store().outboxEntry(queue, from)) {
        const ChunkHeader& header = entry->chunk->header();
        ChunkReader reader(*entry->chunk);
        const TransactionHeader* transaction = reader.nextTransaction();
        if (transaction != nullptr && open != std::pair(header.stream, header.through)) {
            open = {header.stream, header.through};
            writer.end();
            writer.begin({0, time, transaction->tag, transaction->path, transaction->copied});
        }
        addAll(*entry->chunk, writer);
        from = entry->number + 1;
    }
    writer.end();
}

} // namespace

std::optional<Condition> emptyOutboxes(TargetSession& target, const std::string& apply,
                                       const std::map<std::string, Enqueuer*>& enqueuers) {
    std::optional<Condition> obstacle;
    for (const auto& outbox : target.store().outboxes()) {
        const std::string& queue = outbox.first;
        if (!enqueuers.contains(queue)) {
            obstacle = {State::Failed, notices::outboxStranded(queue)};
            continue;
        }
        Enqueuer& enqueuer = *enqueuers.at(queue);
        const std::uint64_t receipt = enqueuer.receiptOf(apply);
        const std::optional<OutboxEntry> sent = target.store().outboxEntry(queue, receipt);
        const std::uint64_t from = sent && sent->number == receipt ? receipt + 1 : 0;
        if (!enqueuer.commit(apply, outbox.second,
                             [&](ChunkWriter& writer, Time time) { copyEntries(target, queue, from, writer, time); })) {
            obstacle = {State::Paused, notices::queueFull(queue)};
            continue;
        }
        target.begin({}, {});
        target.store().clearOutbox(queue, outbox.second);
        target.commit();
    }
    return obstacle;
}

} // namespace redoweave
