#include "engine/runtime/Engine.h"

#include "engine/inspect/LogBrowser.h"
#include "engine/runtime/Barriers.h"
#include "engine/support/File.h"
#include "engine/support/notices/Control.h"
#include "engine/support/notices/Replication.h"
#include "engine/topology/StateFolder.h"

#include <algorithm>

namespace redoweave {
namespace {

/// How often the queues store their positions and free their space. A kill forgets at most this much of the counts.
constexpr Duration upkeepPeriod = std::chrono::milliseconds(250);

template <typename Element>
Element& lookUp(std::map<std::string, Element>& elements, const std::string& name, const NoticeKind& unknown) {
    const auto found = elements.find(name);
    if (found == elements.end()) {
        std::string known;
        for (const auto& [other, element] : elements) {
            known += (known.empty() ? "" : ", ") + other;
        }
        throw Error(unknown(name, known));
    }
    return found->second;
}

} // namespace

/// Its own thread keeps the queues. Commands and snapshots run on their caller's thread, so that a command which has
/// to wait for a stage holds up nothing else.
class Engine::Thread {
public:
    Thread(const Topology& topology, Mode mode, const Clock& clock)
        : m_running(mode == Mode::Run), m_events(clock), m_switches(stateFolderOf(topology.file)),
          m_network(topology, m_switches, m_events), m_barriers(m_network) {
        if (!m_running) {
            peekAtTargets();
            return;
        }
        for (const NodeSpec& node : topology.nodes) {
            createPrivateFolder(nodeFolderOf(topology.file, node.name));
        }
        m_switches.store(currentSwitches());
        for (const auto& [name, stage] : m_network.stages) {
            stage->start();
        }
        m_thread = std::thread([this] { keepQueues(); });
    }

    ~Thread() {
        m_network.stopStages();
        m_stopping = true;
        m_wake.raise();
        if (m_thread.joinable()) {
            m_thread.join();
        }
    }

    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;

    Snapshot snapshot() const {
        Snapshot snapshot{m_events.clock().now(), m_running};
        const auto fill = [](auto& statuses, const auto& elements) {
            for (const auto& [name, element] : elements) {
                statuses[name] = element.status();
            }
        };
        fill(snapshot.captures, m_network.captures);
        fill(snapshot.queues, m_network.queues);
        fill(snapshot.propagations, m_network.propagations);
        fill(snapshot.applies, m_network.applies);
        snapshot.events = m_events.latest();
        return snapshot;
    }

    Answer execute(const command::SetEnabled& command) {
        Stage* stage = lookUp(m_network.stages, command.element, notices::noSuchSwitch);
        const std::scoped_lock lock(m_switchMutex);
        std::map<std::string, bool> switches = currentSwitches();
        switches[command.element] = command.enabled;
        m_switches.store(std::move(switches));
        stage->setEnabled(command.enabled);
        return {};
    }

    Answer execute(const command::PlaceBarrier& /*command*/) {
        if (!m_running) {
            throw Error(notices::noSuchBarrier());
        }
        return m_barriers.place();
    }

    Answer execute(const command::CheckBarrier& command) { return m_barriers.check(command.barrier); }

    Answer execute(const command::ListErrors& /*command*/) {
        std::vector<QueuedError> all;
        for (auto& [name, apply] : m_network.applies) {
            if (!m_running) {
                apply.peek(); // A target that cannot be read must not pass for one with no errors.
            }
            const std::vector<QueuedError> errors = apply.errors();
            all.insert(all.end(), errors.begin(), errors.end());
        }
        return all;
    }

    Answer execute(const command::SettleErrors& command) {
        std::set<std::string> applies;
        const Answer listed = execute(command::ListErrors{});
        for (const QueuedError& error : std::get<std::vector<QueuedError>>(listed)) {
            if (command.id.value_or(error.id) == error.id) {
                applies.insert(error.apply);
            }
        }
        if (command.id && applies.empty()) {
            throw Error(notices::noSuchError(*command.id));
        }
        std::vector<QueuedError> failed;
        for (const std::string& apply : applies) {
            const std::vector<QueuedError> errors = m_network.applies.at(apply).settleErrors(command.id, command.retry);
            failed.insert(failed.end(), errors.begin(), errors.end());
        }
        return failed;
    }

    Answer execute(const command::RequestCopy& command) {
        lookUp(m_network.applies, command.apply, notices::noSuchApply).requestCopy(command.tables);
        return {};
    }

    Answer execute(const command::Resume& command) {
        lookUp(m_network.captures, command.capture, notices::noSuchCapture).resume(command.withoutDeletes);
        return {};
    }

    template <typename Other>
    Answer execute(const Other& /*command*/) {
        throw Error(notices::controlDamaged());
    }

    Answer execute(const command::ReadLog& command) {
        OriginLane& lane = lookUp(m_network.captures, command.capture, notices::noSuchCapture).lane();
        return m_logBrowser.read(lane, command.from, command.table, command.level);
    }

private:
    [[nodiscard]] std::map<std::string, bool> currentSwitches() const {
        std::map<std::string, bool> switches;
        for (const auto& [name, stage] : m_network.stages) {
            switches[name] = stage->enabled();
        }
        return switches;
    }

    /// The status of a stopped topology is shown even where a target is away.
    void peekAtTargets() {
        for (auto& [name, apply] : m_network.applies) {
            try {
                apply.peek();
            } catch (const std::exception& exception) {
                m_events.add(name, std::nullopt, noticeOf(exception));
            }
        }
    }

    void keepQueues() {
        for (bool last = false; !last;) {
            last = m_stopping;
            bool more = false;
            for (const auto& [name, queue] : m_network.queues) {
                for (const auto& lane : queue.lanes()) {
                    more = maintain(*lane) || more;
                }
            }
            if (!m_stopping) {
                m_wake.wait(more ? Duration(std::chrono::milliseconds(5)) : upkeepPeriod);
            }
        }
    }

    /// Nothing is lost by a failure here, so it is reported once and tried again.
    bool maintain(Lane& lane) {
        try {
            const bool more = lane.maintain(m_events.clock().now());
            m_troubles.erase(&lane);
            return more;
        } catch (const std::exception& exception) {
            if (m_troubles.insert(&lane).second) {
                m_events.add(lane.queueName(), std::nullopt, noticeOf(exception));
            }
            return false;
        }
    }

    bool m_running;
    EventLog m_events;
    std::mutex m_switchMutex;
    Switches m_switches;
    Network m_network;
    Barriers m_barriers;
    LogBrowser m_logBrowser;
    std::set<const Lane*> m_troubles;
    Signal m_wake;
    std::atomic<bool> m_stopping = false;
    std::thread m_thread;
};

Engine::Engine(const Topology& topology, Mode mode, const Clock& clock)
    : m_thread(std::make_unique<Thread>(topology, mode, clock)) {}

Engine::~Engine() = default;

Snapshot Engine::snapshot() {
    return m_thread->snapshot();
}

Answer Engine::execute(const Command& command) {
    try {
        return std::visit([&](const auto& one) { return m_thread->execute(one); }, command);
    } catch (const std::exception& exception) {
        throw Error(noticeOf(exception));
    }
}

} // namespace redoweave
