#include "engine/runtime/wiring/SlotManager.h"

#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Servers.h"
#include "engine/topology/StateFolder.h"

#include <algorithm>
#include <functional>

namespace redoweave {
namespace {

namespace fs = std::filesystem;

constexpr Duration measurePeriod = 1s;
constexpr Duration removalPeriod = 5s;
constexpr Duration patience = 5s;

} // namespace

void SlotManager::adopt(const Topology& topology) {
    m_thread = {};
    m_stop = {};
    m_state = stateFolderOf(topology.file);
    m_slots.clear();
    m_meters.clear();
    for (const CaptureSpec& capture : topology.captures) {
        if (const NodeSpec* node = named(topology.nodes, capture.node);
            node != nullptr && capabilitiesOf(*node).retainsLog) {
            const Backend* backend = &backendOf(node->address);
            m_slots[capture.name] = {backend, sourceFolderOf(topology.file, capture.node, capture.name)};
            m_meters[backend] = inspectorOf(*backend).logMeter(m_removes, interrupt());
        }
    }
    // The first pass runs on this thread, since the process may exit soon.
    const bool left = m_removes && removeLeftovers();
    if (!m_removes) {
        measure();
    }
    if (left || !m_slots.empty()) {
        m_thread = std::jthread(std::bind_front(&SlotManager::run, this));
    }
}

std::optional<std::uint64_t> SlotManager::heldBytes(const std::string& capture) const {
    const std::scoped_lock lock(m_mutex);
    const auto found = m_held.find(capture);
    return found != m_held.end() ? std::optional(found->second) : std::nullopt;
}

Inspector::CheckInterrupt SlotManager::interrupt() {
    m_deadline = Steady::now() + patience;
    return [this] {
        if (m_stop.stop_requested() || Steady::now() > m_deadline) {
            throw Error(notices::interrupted());
        }
    };
}

void SlotManager::run(const std::stop_token& stop) {
    m_stop = stop;
    const std::stop_callback wake(stop, [this] { m_wake.raise(); });
    for (Steady::time_point nextRemoval = Steady::now() + removalPeriod; !stop.stop_requested();) {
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
    for (const auto& [capture, slot] : m_slots) {
        m_deadline = Steady::now() + patience;
        if (const std::optional<std::uint64_t> bytes = m_meters.at(slot.backend)(slot.folder)) {
            held[capture] = *bytes;
        }
    }
    const std::scoped_lock lock(m_mutex);
    m_held = std::move(held);
}

bool SlotManager::removeLeftovers() {
    bool left = false;
    for (const fs::path& node : entriesOf(m_state)) {
        for (const fs::path& folder : entriesOf(node)) {
            try {
                for (const Backend* backend : backends()) {
                    const bool used = std::ranges::any_of(m_slots, [&](const auto& each) {
                        return each.second.backend == backend && each.second.folder == folder;
                    });
                    if (folder.extension() == ".source" &&
                        inspectorOf(*backend).removeAdditions(folder, !used, interrupt())) {
                        m_events.add({}, std::nullopt, notices::slotRemoved(folder.stem()));
                    }
                }
            } catch (const std::exception& exception) {
                left = true;
                if (!m_stop.stop_requested() && m_reported.insert(folder).second) {
                    m_events.add({}, std::nullopt, notices::slotLeft(causeOf(noticeOf(exception))));
                }
            }
        }
    }
    return left;
}

} // namespace redoweave
