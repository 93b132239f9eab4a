#include "engine/backends/postgres/source/ContinuityCheck.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/Publication.h"
#include "engine/backends/postgres/source/LogReader.h"
#include "engine/base/MemberCoding.h"
#include "engine/platform/File.h"

#include <algorithm>
#include <limits>
#include <sstream>

namespace redoweave::postgres {
namespace {

constexpr std::uint8_t lossFormat = 1;
constexpr const char* lossFile = "lost";

/// Each line of a history file that is no comment has a timeline, the position at which it was left, and a reason.
std::map<std::uint64_t, Lsn> forksIn(const std::string& historyFile) {
    std::map<std::uint64_t, Lsn> forks;
    std::istringstream lines(historyFile);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream fields(line);
        std::uint64_t timeline = 0;
        if (std::string position; fields >> timeline >> position) {
            forks[timeline] = lsnOf(position);
        }
    }
    return forks;
}

} // namespace

ContinuityCheck::ContinuityCheck(Connection& control, SlotResources resources, const SourceContext& context)
    : m_control(control), m_resources(std::move(resources)), m_context(context) {
    // A standby may lack the slot, or lag, and that is no loss yet.
    if (control.run("SELECT pg_is_in_recovery()").first().flag(0)) {
        throw Error(notices::serverInRecovery(control.identity()));
    }
    Connection replication(m_resources.address, context.checkInterrupt, Connection::Mode::Replication);
    replication.requireSameServer(control);
    const ResultRow system = replication.script("IDENTIFY_SYSTEM").first();
    m_timeline = {system.text(0), static_cast<std::uint64_t>(system.integer(1))};
    m_database = system.text(3);
    if (m_timeline.number > 1) {
        try {
            m_forks = forksIn(replication.script("TIMELINE_HISTORY " + system.text(1)).first().text(1));
        } catch (const Error& error) {
            if (stateOf(error) != "58P01") { // The file has been removed, so no earlier timeline can be vouched for.
                throw;
            }
        }
    }
}

Notice ContinuityCheck::loss(bool wentBack) const {
    return wentBack ? notices::historyLost(m_control.identity())
                    : notices::slotLost(m_control.identity(), m_resources.name);
}

ContinuityCheck::Verdict ContinuityCheck::resumePosition(const Checkpoint& checkpoint) {
    const std::filesystem::path file = m_context.folder / lossFile;
    if (std::filesystem::exists(file)) {
        const std::string record = readFile(file);
        ByteReader in = unseal(record, lossFormat, file.string());
        if (const WalTimeline lost{std::string(in.text()), in.number()};
            lost == m_timeline && in.text() == m_database) {
            return loss(in.flag());
        }
    }
    Verdict verdict = findPosition(checkpoint);
    if (const auto* lost = std::get_if<Notice>(&verdict)) {
        createPrivateFolder(m_context.folder);
        replaceFile(file, sealed(lossFormat, m_timeline.system, m_timeline.number, m_database,
                                 notices::historyLost.matches(*lost)));
    }
    return verdict;
}

void ContinuityCheck::forgetLoss(const std::filesystem::path& folder) {
    if (std::filesystem::remove(folder / lossFile)) {
        syncFolder(folder);
    }
}

Lsn ContinuityCheck::sharedWith(const WalTimeline& earlier) const {
    if (earlier == m_timeline || earlier.system.empty()) {
        return std::numeric_limits<Lsn>::max();
    }
    return earlier.system == m_timeline.system ? entryOrDefault(m_forks, earlier.number) : 0;
}

ContinuityCheck::Verdict ContinuityCheck::findPosition(const Checkpoint& checkpoint) {
    const Lsn shared = sharedWith(checkpoint.timeline);
    if (std::min(shared, m_control.run("SELECT pg_current_wal_flush_lsn()").first().lsn(0)) < checkpoint.delivered) {
        return loss(true);
    }
    const std::optional<SlotState> slot = settledSlotState(m_control, m_resources.name, m_context.checkInterrupt);
    // We confirm only what a checkpoint holds, so a slot that is further on was moved by someone else.
    if (!slot || !slot->usable || slot->confirmed == 0 || slot->confirmed > std::min(checkpoint.position, shared) ||
        !Publication(m_control, m_resources).exists()) {
        return loss(false);
    }
    if (checkpoint.lastDelivered && !replaysLastDelivered(checkpoint, slot->confirmed)) {
        return loss(true);
    }
    // What we read beyond `delivered` gave the targets nothing, and this log may differ there. So it is read again.
    return std::max(slot->confirmed, checkpoint.delivered);
}

/// Whether the unconfirmed log before `delivered` ends with `lastDelivered`, as it did when we read it.
bool ContinuityCheck::replaysLastDelivered(const Checkpoint& checkpoint, Lsn confirmed) {
    std::vector<CommitRecord> expected;
    if (checkpoint.lastDelivered->position >= confirmed) {
        expected.push_back(*checkpoint.lastDelivered);
    }
    std::vector<CommitRecord> found;
    LogReader log(m_control, m_resources, std::max(confirmed, checkpoint.lastDelivered->position),
                  m_context.checkInterrupt, m_context.wake);
    while (log.position() < checkpoint.delivered) {
        log.read(checkpoint.delivered, [&](std::string_view message) {
            if (message.starts_with('B') && readBegin(message).position < checkpoint.delivered) {
                found.push_back(readBegin(message));
            }
        });
    }
    return found == expected;
}

} // namespace redoweave::postgres
