#include "engine/backends/sqlite/target/RestoreWatch.h"

#include "engine/backends/sqlite/target/Bookkeeping.h"
#include "engine/backends/sqlite/target/LeftoverLog.h"
#include "engine/base/notices/Storage.h"
#include "engine/platform/FileStatus.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace redoweave::sqlite {

RestoreWatch::RestoreWatch(std::filesystem::path file, std::map<StreamId, Scn> positions,
                           std::function<void()> checkInterrupt)
    : m_file(std::move(file)), m_positions(std::move(positions)), m_checkInterrupt(std::move(checkInterrupt)) {}

RestoreWatch::~RestoreWatch() {
    removeLeftoverLog(m_file);
}

bool RestoreWatch::replaced() {
    removeLeftoverLog(m_file);
    if (std::vector<std::int64_t> now = version(); std::exchange(m_version, now) == now) {
        return false;
    }
    Finding finding = look();
    // The application may never let a restored file rest, so one that can be read is waited for only briefly.
    for (int round = 0; finding == Finding::Unreadable || (finding == Finding::Behind && round < 8); ++round) {
        std::this_thread::sleep_for(250ms);
        if (m_checkInterrupt) {
            m_checkInterrupt();
        }
        if (std::vector<std::int64_t> now = version(); std::exchange(m_version, now) == now) {
            break;
        }
        finding = look();
    }
    return finding != Finding::Current;
}

std::vector<std::int64_t> RestoreWatch::version() const {
    std::vector<std::int64_t> numbers;
    for (const char* suffix : {"", "-wal"}) {
        const FileStatus status = findStatus(m_file.string() + suffix).value_or(FileStatus());
        numbers.insert(numbers.end(), {static_cast<std::int64_t>(status.inode), static_cast<std::int64_t>(status.size),
                                       status.changed});
    }
    return numbers;
}

RestoreWatch::Finding RestoreWatch::look() const {
    Finding finding = Finding::Unreadable;
    try {
        sql::Database database(m_file, sql::Open::Peek);
        database.setBusyTimeout(1s);
        finding = isBehind(Bookkeeping(database).positions(), m_positions) ? Finding::Behind : Finding::Current;
    } catch (const Error& error) {
        if (notices::databaseLocked.matches(error.notice())) {
            throw;
        }
    }
    removeLeftoverLog(m_file); // The application may have closed while we looked.
    return finding;
}

bool isBehind(const std::map<StreamId, Scn>& stored, const std::map<StreamId, Scn>& known) {
    return std::ranges::any_of(known, [&](const auto& position) {
        const auto found = stored.find(position.first);
        return found == stored.end() || found->second < position.second;
    });
}

} // namespace redoweave::sqlite
