#include "engine/apply/OwnCaptures.h"

#include "engine/base/notices/Networks.h"
#include "engine/model/ChunkReader.h"

#include <algorithm>
#include <thread>

namespace redoweave {

std::optional<std::string> OwnCaptures::pendingCapture() {
    for (std::size_t i = m_tickets.size(); i < m_lanes.size(); ++i) {
        m_tickets.push_back(m_lanes[i]->askToLook(true));
    }
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        // Never wait for a held catch-up: it may be the loss of the whole database, which only this apply can repair.
        if (!m_lanes[i]->hasLooked(m_tickets[i]) && !m_lanes[i]->holding()) {
            return m_lanes[i]->config().stream.capture;
        }
    }
    m_tickets.clear();
    return std::nullopt;
}

std::optional<std::string> OwnCaptures::look(Instant deadline) {
    m_tickets.clear();
    std::optional<std::string> capture;
    while ((capture = pendingCapture()) && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return capture;
}

bool OwnCaptures::requireLook(Instant deadline) {
    if (const std::optional<std::string> capture = overdue() ? std::nullopt : look(deadline)) {
        markOverdue(*capture);
    }
    return !overdue();
}

void OwnCaptures::markOverdue(const std::string& capture) {
    m_overdue = m_overdue.value_or(notices::awaitsCapture(capture));
}

bool OwnCaptures::scan(OriginLane& lane, Position& from, const Visit& visit, std::optional<Instant> deadline,
                       bool withFirstCopy) {
    const Position first = from;
    for (std::vector<ChunkPtr> chunks; !(chunks = lane.readArchive(from, 1)).empty();) {
        if (deadline && from != first && std::chrono::steady_clock::now() > *deadline) {
            markOverdue(lane.config().stream.capture);
            return false;
        }
        const Chunk& chunk = *chunks.front();
        const bool skipped = chunk.header().copy && !(withFirstCopy && chunk.header().through == 1);
        ChunkReader reader(chunk);
        while (const TransactionHeader* transaction = skipped ? nullptr : reader.nextTransaction()) {
            const bool counts = transaction->scn > from.scn && std::ranges::count(transaction->path, m_origin) == 0;
            while (const Lcr* lcr = counts ? reader.next() : nullptr) {
                visit(transaction->scn, *lcr);
            }
        }
        from = skipped ? Position{chunk.header().through, 0} : chunk.header().end();
    }
    return true;
}

} // namespace redoweave
