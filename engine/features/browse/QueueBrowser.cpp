#include "engine/features/browse/QueueBrowser.h"

#include "engine/messages/MessageLines.h"
#include "engine/messages/Payloads.h"
#include "engine/model/ChunkReader.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::size_t longestShown = 2000;
constexpr std::uint64_t furthest = 100'000;

std::string kindOf(const Lcr& lcr) {
    if (const auto* row = std::get_if<RowChange>(&lcr)) {
        return nameOf(row->operation);
    }
    return std::holds_alternative<SchemaChange>(lcr) ? "ddl" : payloadNameOf(lcr);
}

} // namespace

QueueBrowser::QueueBrowser(const Queue& queue, std::uint64_t skip, std::uint64_t count)
    : m_skip(std::min(skip, furthest)), m_end(std::min(m_skip + std::min(count, furthest), furthest)) {
    for (const auto& lane : queue.lanes()) {
        add(*lane);
    }
}

void QueueBrowser::add(Lane& lane) {
    const StreamInfo stream = lane.heartbeat().stream;
    m_streams[stream.id] = stream;
    m_repeats.clear();
    m_noted = 0;
    auto [position, needs] = lane.holdings();
    for (std::vector<ChunkPtr> chunks; !(chunks = lane.read(stream.id, position, 1)).empty();
         position = chunks.front()->header().end()) {
        ChunkReader reader(*chunks.front());
        while (const TransactionHeader* transaction = reader.nextTransaction()) {
            std::vector<std::string> holders;
            for (const auto& [subscriber, scn] : needs) {
                if (scn < transaction->scn) {
                    holders.push_back(subscriber);
                }
            }
            while (const Lcr* lcr = !holders.empty() || needs.empty() ? reader.next() : nullptr) {
                if (messagesIn(*lcr) > 0 && !note(*lcr, stream.id, transaction->scn, transaction->time, holders)) {
                    return;
                }
            }
        }
    }
}

void QueueBrowser::add(const std::string& client, Mailbox& mailbox) {
    m_repeats.clear();
    m_noted = 0;
    mailbox.browse([&](const Lcr& lcr, const ChunkHeader& header, const Receipt& /*receipt*/) {
        return note(lcr, header.stream, header.through, header.time, {client});
    });
}

bool QueueBrowser::note(const Lcr& lcr, StreamId stream, Scn scn, Time time, const std::vector<std::string>& holders) {
    constexpr std::size_t longestCharacter = 4;
    const std::string line = beginningOfLine(lcr, longestShown);
    const std::uint64_t digest = hashOf(line);
    const auto [place, isNew] =
        m_places.try_emplace({stream, scn, digest, m_repeats[{stream, scn, digest, 0}]++}, m_messages.size());
    if (isNew) {
        const StreamInfo& info = m_streams[stream];
        m_messages.push_back({info.capture, info.origin, scn, time, !info.messages && info.id != 0, kindOf(lcr),
                              tableOf(lcr), line, line.size() + longestCharacter > longestShown});
    }
    appendAllOnce(m_messages[place->second].heldFor, holders);
    return ++m_noted <= m_end;
}

QueuePage QueueBrowser::page() {
    std::stable_sort(m_messages.begin(), m_messages.end(), [](const QueuedMessage& left, const QueuedMessage& right) {
        return std::tie(left.time, left.stream, left.scn) < std::tie(right.time, right.stream, right.scn);
    });
    const auto at = [&](std::uint64_t index) {
        return m_messages.begin() + static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(index, m_messages.size()));
    };
    return {{at(m_skip), at(m_end)}, m_messages.size() > m_end && m_end < furthest};
}

} // namespace redoweave
