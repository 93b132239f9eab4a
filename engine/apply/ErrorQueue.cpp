#include "engine/apply/ErrorQueue.h"

#include "engine/model/ChunkReader.h"

#include <algorithm>

namespace redoweave {
namespace {

auto entryOf(Ledger& ledger, std::uint64_t number) {
    return std::find_if(ledger.errors.begin(), ledger.errors.end(),
                        [&](const ErrorEntry& entry) { return entry.number == number; });
}

std::optional<Conflict> replay(Target& target, std::uint64_t number, std::uint64_t& messages) {
    for (std::uint64_t index = 0; const ChunkPtr chunk = target.errorChunk(number, index); ++index) {
        ChunkReader reader(*chunk);
        reader.nextTransaction();
        while (const Lcr* lcr = reader.next()) {
            if (auto conflict = target.execute(*lcr, chunk->header().copy ? Treatment::Copy : Treatment::Change)) {
                return conflict;
            }
            messages += messagesIn(*lcr);
        }
    }
    return target.endTransaction();
}

} // namespace

void retryError(Target& target, Ledger& ledger, std::uint64_t number) {
    const auto entry = entryOf(ledger, number);
    std::uint64_t messages = 0;
    target.begin(entry->stream);
    if (std::optional<Conflict> conflict = replay(target, number, messages)) {
        target.rollback();
        entry->conflict = std::move(*conflict);
        target.begin(entry->stream);
        target.saveError(*entry);
        target.commit();
        return;
    }
    target.deleteError(number);
    for (Progress& progress : ledger.progress) {
        if (progress.stream.id == entry->stream.id) {
            progress.messages += messages;
            target.saveProgress(progress);
            if (!progress.copy) {
                target.endCopy();
            }
        }
    }
    target.commit();
    ledger.errors.erase(entry);
}

void deleteError(Target& target, Ledger& ledger, std::uint64_t number) {
    const auto entry = entryOf(ledger, number);
    target.begin(entry->stream);
    target.deleteError(number);
    target.commit();
    ledger.errors.erase(entry);
}

} // namespace redoweave
