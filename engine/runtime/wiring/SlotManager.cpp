#include "engine/runtime/wiring/SlotManager.h"

#include "engine/backends/postgres/SlotResources.h"
#include "engine/backends/postgres/WriterProtection.h"
#include "engine/base/notices/Postgres.h"
#include "engine/base/notices/Replication.h"
#include "engine/topology/StateFolder.h"

#include <algorithm>

namespace redoweave {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr Duration measurePeriod = 1s;
constexpr Duration removalPeriod = 5s;
constexpr Duration patience = 5s;

} // namespace

void SlotManager::adopt(const Topology& topology) {
    stop();
    m_state = stateFolderOf(topology.file);
    m_folders.clear();
    m_connections.clear();
    for (const CaptureSpec& capture : topology.captures) {
        if (const NodeSpec* node = named(topology.nodes, capture.node); node != nullptr && node->postgres) {
            m_folders[capture.name] = sourceFolderOf(topology.file, capture.node, capture.name);
        }
    }
    // The first pass runs on this thread, since the process may exit soon.
    const bool left = m_removes && removeLeftovers();
    if (!m_removes) {
        measure();
    }
    if (left || !m_folders.empty()) {
        m_thread = std::thread([this] { run(); });
    }
}

void SlotManager::stop() {
    if (m_thread.joinable()) {
        m_stopping = true;
        m_wake.raise();
        m_thread.join();
        m_stopping = false;
    }
}

std::optional<std::uint64_t> SlotManager::heldBytes(const std::string& capture) const {
    const std::scoped_lock lock(m_mutex);
    const auto found = m_held.find(capture);
    return found != m_held.end() ? std::optional(found->second) : std::nullopt;
}

postgres::Interrupt SlotManager::interrupt() {
    m_deadline = Steady::now() + patience;
    return [this] {
        if (m_stopping || Steady::now() > m_deadline) {
            throw Error(notices::interrupted());
        }
    };
}

void SlotManager::run() {
    for (Steady::time_point nextRemoval = Steady::now() + removalPeriod; !m_stopping;) {
        measure();
        if (m_removes && Steady::now() >= nextRemoval) {
            removeLeftovers();
            nextRemoval = Steady::now() + removalPeriod;
        }
        m_wake.wait(measurePeriod);
    }
}

void SlotManager::measure() {
    std::map<std::string, std::uint64_t> held;
    for (const auto& [capture, folder] : m_folders) {
        std::optional<postgres::SlotResources> resources;
        try {
            resources = postgres::storedSlotResources(folder);
            if (resources) {
                const auto [entry, isNew] =
                    m_connections.try_emplace(resources->address, resources->address, interrupt());
                postgres::Connection& connection = entry->second;
                if (isNew) {
                    commitLocally(connection);
                }
                if (const std::optional<postgres::SlotState> slot = slotState(connection, resources->name)) {
                    held[capture] = slot->heldBytes;
                }
                // A capture that is off, paused or has failed does not look at the catalog itself.
                if (m_removes) {
                    protectWriters(connection);
                }
            }
        } catch (const std::exception&) {
            m_connections.erase(resources ? resources->address : ""); // The capture reports what is wrong.
        }
    }
    const std::scoped_lock lock(m_mutex);
    m_held = std::move(held);
}

bool SlotManager::removeLeftovers() {
    bool left = false;
    for (const fs::path& node : entriesOf(m_state)) {
        for (const fs::path& folder : entriesOf(node)) {
            const bool used = std::any_of(m_folders.begin(), m_folders.end(),
                                          [&](const auto& each) { return each.second == folder; });
            try {
                if (folder.extension() == ".source" && postgres::removeSlotResources(folder, !used, interrupt())) {
                    m_events.add({}, std::nullopt, notices::slotRemoved(folder.stem()));
                }
            } catch (const std::exception& exception) {
                left = true;
                if (!m_stopping && m_reported.insert(folder).second) {
                    m_events.add({}, std::nullopt, notices::slotLeft(causeOf(noticeOf(exception))));
                }
            }
        }
    }
    return left;
}

} // namespace redoweave
