#include "ui/session/Monitor.h"

#include "engine/base/notices/Control.h"
#include "engine/base/notices/Edits.h"
#include "engine/features/check/Check.h"
#include "engine/runtime/status/Deliveries.h"
#include "engine/runtime/status/GroupStatus.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/topology/StateFolder.h"
#include "ui/session/BackgroundEngine.h"

#include <QScopeGuard>

namespace redoweave::ui {

/// Reaches the engine, or its stored state when none runs. Every call may block, so only the worker uses it.
class Monitor::EngineAccess {
public:
    bool follow(const Topology& saved) {
        if (saved.file != m_saved.file) {
            stop();
            m_lost = false;
        }
        m_saved = saved;
        m_stored.reset();
        return true;
    }

    Problems start(const Topology& saved, const Hosting& hosting) {
        follow(saved);
        attach();
        Problems problems = checkStructure(saved);
        if (!hasErrors(problems)) {
            problems = checkDatabases(saved, m_client ? std::string() : hosting.site);
        }
        if (anyPreventsStart(problems)) {
            return problems;
        }
        if (m_client) {
            m_client->ask(command::Reload{hosting.discard});
            m_running = saved;
        } else {
            hold(hostEngine(saved, hosting), EnginePhase::Hosting);
        }
        return problems;
    }

    bool stop() {
        hold(nullptr, EnginePhase::Stopped);
        return true;
    }

    bool stopBackground() {
        BackgroundEngine::stop(m_saved.file);
        return stop();
    }

    Answer execute(const Command& command) {
        m_stored.reset();
        return m_client ? m_client->execute(command) : attachOrOpenState(m_saved)->execute(command);
    }

    PollResult read() {
        PollResult reading = readAsWritten();
        reading.written = reading.topology;
        reading.topology = expanded(reading.written);
        if (reading.topology != m_routed) {
            m_routed = reading.topology;
            m_routes = routesOf(m_routed);
        }
        addDeliveries(m_routed, m_routes, reading.snapshot);
        reading.inBackground = reading.phase == EnginePhase::Attached && BackgroundEngine::runs(m_saved.file);
        if (!reading.topology.groups.empty()) {
            reading.totals = collapsed(reading.snapshot, reading.topology.groups);
        }
        return reading;
    }

    /// When another process was asked for the status that it has yet to give. Any thread may read it.
    std::atomic<Steady::time_point> askedAt = Steady::time_point::max();

private:
    PollResult readAsWritten() {
        try {
            attach();
            if (m_client) {
                askedAt = m_phase == EnginePhase::Attached ? Steady::now() : Steady::time_point::max();
                const QScopeGuard answered([this] { askedAt = Steady::time_point::max(); });
                Snapshot snapshot = m_client->snapshot();
                // Another process may have started the engine on an older file, or reloaded a newer one.
                return {m_phase, m_published.of(m_saved.file).value_or(m_running), std::move(snapshot), true};
            }
        } catch (const Error&) {
            if (m_phase == EnginePhase::Hosting) {
                throw;
            }
            // The other process has exited or is still starting. A later poll attaches again.
            m_lost = m_lost || m_phase == EnginePhase::Attached;
            stop();
        }
        std::error_code ignored;
        const bool hasState = !m_saved.file.empty() && std::filesystem::exists(stateFolderOf(m_saved.file), ignored);
        // The command line may change the stored state too. Poll it rarely, since a read keeps an engine from starting.
        if (const auto now = Steady::now(); !m_stored || now > m_storedAt + 5s) {
            m_storedAt = now;
            m_stored = Snapshot();
            if (hasState && !hasErrors(checkStructure(m_saved))) {
                m_stored = attachOrOpenState(m_saved)->snapshot();
            }
        }
        return {EnginePhase::Stopped, m_saved, *m_stored, hasState, m_lost};
    }

    void attach() {
        if (!m_client && !m_saved.file.empty()) {
            if (auto client = attachToEngine(m_saved.file)) {
                hold(std::move(client), EnginePhase::Attached);
            }
        }
    }

    void hold(std::unique_ptr<Client> client, EnginePhase phase) {
        m_client = std::move(client);
        m_lost = m_lost && !m_client;
        m_phase = phase;
        m_running = m_saved;
        m_stored.reset();
    }

    Topology m_saved;
    Topology m_running; ///< Used unless the engine publishes its topology.
    RunningTopology m_published;
    Topology m_routed; ///< The one that m_routes are of.
    std::vector<Route> m_routes;
    EnginePhase m_phase = EnginePhase::Stopped;
    bool m_lost = false;
    std::unique_ptr<Client> m_client;
    std::optional<Snapshot> m_stored;
    Steady::time_point m_storedAt;
};

Monitor::Monitor() : m_engine(std::make_unique<EngineAccess>()) {
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (m_polls == 0 && !m_file.empty()) {
            poll();
        } else if (m_phase == EnginePhase::Attached && m_engine->askedAt.load() < Steady::now() - 3s) {
            showSilence();
        }
    });
    m_timer.start(250ms);
}

Monitor::~Monitor() = default;

/// The last snapshot would go on saying that all is well.
void Monitor::showSilence() {
    Snapshot& snapshot = m_polled.snapshot;
    const Time now = Clock::system().now();
    const double passed = std::chrono::duration<double>(now - std::exchange(snapshot.time, now)).count();
    const Condition silent{State::Retrying, notices::engineSilent(m_file)};
    for (auto& [name, capture] : snapshot.captures) {
        capture.condition = silent;
    }
    for (auto& [name, wire] : snapshot.propagations) {
        wire.condition = silent;
    }
    for (auto& [name, apply] : snapshot.applies) {
        apply.condition = silent;
        for (auto& [node, origin] : apply.origins) {
            origin.condition = silent;
            origin.stalenessSeconds = origin.stalenessSeconds.value_or(0) + passed;
        }
    }
    addDeliveries(m_polled.topology, routesOf(m_polled.topology), snapshot);
    if (m_polled.totals) {
        m_polled.totals = collapsed(snapshot, m_polled.topology.groups);
    }
    emit updated();
}

void Monitor::follow(const Topology& saved) {
    if (saved.file != m_file) {
        m_file = saved.file;
        m_polled = {};
    }
    m_worker.post([this, saved] { return m_engine->follow(saved); }, [](const JobResult<bool>& /*followed*/) {});
    poll();
}

std::string Monitor::site() const {
    const auto& sites = snapshot().sites;
    const auto own = std::ranges::find_if(sites, [](const auto& site) { return site.second.local; });
    return own != sites.end() ? own->first : std::string();
}

void Monitor::start(const Topology& saved, const Hosting& hosting) {
    m_hosting = hosting;
    m_worker.post([this, saved, hosting] { return m_engine->start(saved, hosting); },
                  [this](const JobResult<Problems>& outcome) {
                      if (outcome.failure && notices::editStrands.matches(*outcome.failure)) {
                          emit editWouldStrand(*outcome.failure);
                      } else if (outcome.failure) {
                          emit failed(*outcome.failure);
                      } else if (anyPreventsStart(outcome.value)) {
                          emit refused(outcome.value);
                      }
                  });
    showPhaseUntilIdle(isRunning() ? m_phase : EnginePhase::Starting);
}

void Monitor::stop(const std::function<void()>& done) {
    m_worker.post([this] { return m_engine->stop(); }, [](const JobResult<bool>& /*stopped*/) {});
    showPhaseUntilIdle(EnginePhase::Stopping, done);
}

void Monitor::stopBackground() {
    m_worker.post([this] { return m_engine->stopBackground(); },
                  [this](const JobResult<bool>& outcome) {
                      if (outcome.failure) {
                          emit failed(*outcome.failure);
                      }
                  });
    showPhaseUntilIdle(EnginePhase::Stopping);
}

void Monitor::execute(const Command& command, const std::function<void(const JobResult<Answer>&)>& done) {
    // An answer may be megabytes, and a callback's captures are copied at each hand-over.
    using Shared = std::shared_ptr<const JobResult<Answer>>;
    const auto job = [this, command] {
        return Shared(std::make_shared<JobResult<Answer>>(JobResult<Answer>{m_engine->execute(command)}));
    };
    m_worker.post(job, [this, done, epoch = m_callbackEpoch](const JobResult<Shared>& outcome) {
        poll([this, done, epoch, outcome] {
            if (epoch == m_callbackEpoch && outcome.value) {
                done(*outcome.value);
            } else if (epoch == m_callbackEpoch) {
                done({{}, outcome.failure});
            }
        });
    });
}

void Monitor::showPhaseUntilIdle(EnginePhase phase, const std::function<void()>& done) {
    m_phase = phase;
    ++m_transitions;
    emit updated();
    poll([this, done] {
        --m_transitions;
        m_phase = m_transitions == 0 ? m_polled.phase : m_phase;
        emit updated();
        done();
    });
}

void Monitor::poll(const std::function<void()>& done) {
    ++m_polls;
    m_worker.post([this] { return m_engine->read(); },
                  [this, done, file = m_file](const JobResult<PollResult>& outcome) {
                      --m_polls;
                      if (outcome.failure) {
                          emit failed(*outcome.failure);
                      } else if (file == m_file) {
                          m_polled = outcome.value;
                          m_phase = m_transitions == 0 ? m_polled.phase : m_phase;
                          emit updated();
                      }
                      done();
                  });
}

} // namespace redoweave::ui
