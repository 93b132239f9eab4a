#include "engine/queue/Enqueuer.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::uint8_t receiptsFormat = 1;
constexpr std::ptrdiff_t usersReceiptsKept = 256;

} // namespace

Enqueuer::Receipts Enqueuer::restart() {
    Receipts receipts;
    if (const std::string checkpoint = m_lane.restart(); !checkpoint.empty()) {
        for (ByteReader in = unseal(checkpoint, receiptsFormat, m_lane.config().file.string()); !in.atEnd();) {
            const std::string sender(in.text());
            receipts.emplace_back(sender, in.fixed());
        }
    }
    return receipts;
}

void Enqueuer::announce() {
    if (m_lane.heartbeat().stream.id == 0) {
        commit({}, 0, [](ChunkWriter& /*writer*/, Time /*time*/) {});
    }
}

std::uint64_t Enqueuer::receiptOf(const std::string& sender) {
    const std::scoped_lock lock(m_mutex);
    const Receipts receipts = restart();
    const auto* last = firstWhere(receipts, [&](const auto& entry) { return entry.first == sender; });
    return last != nullptr ? last->second : 0;
}

bool Enqueuer::commit(const std::string& sender, std::uint64_t receipt, const Fill& fill) {
    const std::scoped_lock lock(m_mutex);
    Receipts receipts = restart();
    if (contains(receipts, std::pair(sender, receipt))) {
        return true;
    }
    if (m_lane.full()) {
        return false;
    }
    const auto isTheirs = [&](const auto& entry) { return entry.first == sender; };
    if (std::ranges::count_if(receipts, isTheirs) >= (sender.empty() ? usersReceiptsKept : 1)) {
        receipts.erase(std::ranges::find_if(receipts, isTheirs));
    }
    receipts.emplace_back(sender, receipt);
    ByteWriter checkpoint = beginSealed(receiptsFormat);
    for (const auto& [from, number] : receipts) {
        checkpoint.text(from);
        checkpoint.fixed(number);
    }

    // Times only grow, since receivers go by them once the SCNs have gone back.
    const Time time = std::max(m_clock.now(), m_lane.heartbeat().time + Duration(1));
    ChunkWriter writer(m_lane.nextStart(), [this](ChunkPtr chunk) { m_lane.stage(std::move(chunk)); });
    const Scn before = writer.scn();
    fill(writer, time);
    writer.flush();
    m_lane.publishHeartbeat(time, 0);
    m_lane.commit({seal(std::move(checkpoint)), {}, writer.scn() - before});
    return true;
}

} // namespace redoweave
