#include "ui/session/Workspace.h"

#include "engine/base/notices/Deliveries.h"
#include "engine/runtime/wiring/Wiring.h"
#include "ui/theme/Theme.h"

namespace redoweave::ui {
namespace {

std::optional<std::pair<Condition, bool>> stageIn(const Snapshot& snapshot, const std::string& name) {
    std::optional<std::pair<Condition, bool>> stage;
    forEachStageKind(snapshot, [&](const auto& statuses) {
        if (const auto* status = statusIn(statuses, name)) {
            stage.emplace(status->condition, status->enabled);
        }
    });
    if (const auto* schedule = statusIn(snapshot.schedules, name); schedule != nullptr && !stage) {
        const bool open = schedule->window && schedule->window->opens <= snapshot.time;
        const State state = open ? State::Running : State::Waiting;
        const State idle = snapshot.running ? state : State::Stopped;
        return std::pair(Condition{schedule->enabled ? idle : State::Disabled}, schedule->enabled);
    }
    return stage;
}

} // namespace

std::optional<Backlog> backlogOf(const Snapshot& snapshot, const std::string& element) {
    std::optional<Backlog> backlog;
    forEachStageKind(snapshot, [&]<typename Status>(const std::map<std::string, Status>& statuses) {
        if constexpr (requires { &Status::backlog; }) {
            const Status* status = statusIn(statuses, element);
            backlog = status != nullptr ? status->backlog : backlog;
        }
    });
    return backlog;
}

const Event* lastCopyIn(const Snapshot& snapshot, const std::string& apply) {
    const auto last = std::find_if(snapshot.events.rbegin(), snapshot.events.rend(), [&](const Event& event) {
        return (apply.empty() || event.element == apply) && event.notice &&
               (notices::copyEnded.matches(*event.notice) || notices::resumedCopyEnded.matches(*event.notice));
    });
    return last != snapshot.events.rend() ? &*last : nullptr;
}

std::map<std::string, std::uint64_t> errorCountsIn(const Snapshot& snapshot) {
    std::map<std::string, std::uint64_t> counts;
    const auto add = [&](const auto& statuses) {
        for (const auto& entry : statuses) {
            if (entry.second.errors > 0) {
                counts[entry.first] = entry.second.errors;
            }
        }
    };
    add(snapshot.applies);
    add(snapshot.clients);
    return counts;
}

std::map<std::string, std::vector<Notice>> ruleAlertsIn(const Snapshot& snapshot) {
    std::map<std::string, std::vector<Notice>> alerts;
    const auto add = [&](const std::string& element, const std::vector<Notice>& notices) {
        for (const Notice& notice : notices) {
            alerts[element].push_back(notice);
        }
    };
    for (const auto& [name, capture] : snapshot.captures) {
        add(name, capture.alerts);
    }
    for (const auto& [name, apply] : snapshot.applies) {
        for (const auto& [node, origin] : apply.origins) {
            add(name, origin.alerts);
        }
    }
    return alerts;
}

Workspace::Workspace() {
    m_refresh.setSingleShot(true);
    connect(&m_refresh, &QTimer::timeout, this, [this] {
        collectProblems();
        compareDraft();
        // While the engine is on its way up or down, a rehearsal would hold its state.
        const bool settled = m_monitor.phase() == EnginePhase::Stopped || draftChanges() > 0;
        static const Topology none;
        m_rehearser.follow(settled && m_monitor.hasState() ? topology() : none,
                           QString("%1 %2 %3 %4")
                               .arg(m_revision)
                               .arg(static_cast<int>(m_monitor.phase()))
                               .arg(draftChanges())
                               .arg(m_monitor.hasState() ? 1 : 0));
        emit refreshed();
    });
    connect(&m_document, &Document::changed, this, [this] {
        m_keychain.follow(topology());
        m_checker.check(topology());
        m_colors.follow(topology().propagations);
        ++m_revision;
        refreshSoon();
    });
    connect(&m_document, &Document::fileChanged, this, [this] {
        m_keychain.follow(topology());
        m_monitor.follow(m_document.saved());
    });
    connect(&m_document, &Document::replaced, this, [this] {
        m_history = RecentHistory();
        m_colors = WireColors();
        m_colors.follow(topology().propagations);
    });
    connect(&m_document, &Document::selectionChanged, this, &Workspace::refreshSoon);
    connect(&m_keychain, &Keychain::changed, &m_checker, &Checker::recheck);
    connect(&m_checker, &Checker::updated, this, [this] { ++m_revision; });
    connect(&m_checker, &Checker::updated, this, &Workspace::refreshSoon);
    for (const auto slot :
         {&Workspace::timeCopies, &Workspace::record, &Workspace::followSites, &Workspace::refreshSoon}) {
        connect(&m_monitor, &Monitor::updated, this, slot);
    }
    connect(&m_rehearser, &Rehearser::updated, this, &Workspace::refreshSoon);
    connect(&m_monitor, &Monitor::failed, this, &Workspace::failed);
    connect(&m_monitor, &Monitor::refused, &m_checker, &Checker::recheck);
    refreshSoon();
}

QString Workspace::title() const {
    if (isDemo()) {
        return tr("Demo");
    }
    return topology().file.empty() ? tr("Untitled") : QString::fromStdString(topology().file.filename());
}

const Problem* Workspace::errorAt(const std::string& shown) const {
    const auto found = m_errors.find(shown);
    return found != m_errors.end() ? &m_problems[found->second] : nullptr;
}

bool Workspace::isOfDraft(const Problem& problem) const {
    const Notice& notice = problem.notice;
    const std::optional<Notice> engines = conditionOf(notice.element).notice;
    return problem.severity == Severity::Error && m_monitor.isRunning() && !(engines && engines->code == notice.code) &&
           (draftChanges() > 0 || contains(m_document.parseProblems(), problem));
}

std::optional<double> Workspace::timeLeftOf(const std::string& element) const {
    const CopyStart* start = statusIn(m_copies, element);
    if (start == nullptr) {
        return std::nullopt;
    }
    const double elapsed = seconds(snapshot().time - start->time);
    if (elapsed < 1 || start->latest <= start->fraction) {
        return std::nullopt;
    }
    return elapsed * (1 - start->latest) / (start->latest - start->fraction);
}

std::vector<std::string> Workspace::instancesOf(const std::string& element) const {
    return redoweave::instancesOf(m_monitor.topology().groups, element);
}

Backlog Workspace::worstBacklogOf(const std::string& propagation) const {
    Backlog worst;
    for (const std::string& name : instancesOf(propagation)) {
        if (const PropagationStatus* wire = statusIn(snapshot().propagations, name)) {
            worst = {std::max(worst.messages, wire->backlog.messages), std::max(worst.bytes, wire->backlog.bytes),
                     std::max(worst.lagSeconds, wire->backlog.lagSeconds)};
        }
    }
    return worst;
}

bool Workspace::isKnown(const std::string& element) const {
    return m_monitor.topology().groups.contains(element) || m_monitor.topology().hasName(element);
}

std::optional<std::pair<Condition, bool>> Workspace::stageOf(const std::string& element) const {
    const auto stage = stageIn(snapshot(), element);
    return stage ? stage : stageIn(m_monitor.totals(), element);
}

Condition Workspace::conditionOf(const std::string& element) const {
    const auto stage = stageOf(element);
    return stage ? stage->first : Condition();
}

const Forecast* Workspace::forecastOf(const std::string& element) const {
    return m_forecasts.of(element, m_monitor.topology(), snapshot());
}

QColor Workspace::colorOf(const std::string& propagation) const {
    const std::optional<std::size_t> index = m_colors.indexOf(propagation);
    return index ? seriesColor(*index) : colors().wire;
}

bool Workspace::hasState(const std::string& element) const {
    return m_monitor.hasState() && isKnown(element);
}

bool Workspace::isDraft(const std::string& element) const {
    return m_monitor.isRunning() && !isKnown(element);
}

SwitchState Workspace::switchOf(const std::string& element) const {
    if (const auto pending = m_pending.find(element); pending != m_pending.end()) {
        return {pending->second, true};
    }
    if (const auto stage = stageOf(element)) {
        return {stage->second, false};
    }
    if (const ScheduleSpec* schedule = named(topology().schedules, element)) {
        return {schedule->enabled, false};
    }
    const PropagationSpec* spec = named(topology().propagations, element);
    return {spec == nullptr || spec->enabled, false};
}

void Workspace::setSwitch(const std::string& element, bool on) {
    // A command queues behind a start, so it reaches an engine that has not produced a snapshot yet.
    if (!stageOf(element) && m_monitor.phase() != EnginePhase::Starting) {
        m_document.edit(on ? tr("switch on") : tr("switch off"), [&](Topology& draft) {
            if (PropagationSpec* spec = named(draft.propagations, element)) {
                spec->enabled = on;
            } else if (ScheduleSpec* schedule = named(draft.schedules, element)) {
                schedule->enabled = on;
            }
        });
        return;
    }
    m_pending[element] = on;
    m_refresh.start(0);
    m_monitor.execute(command::SetEnabled{element, on}, [this, element, on](const JobResult<Answer>& outcome) {
        if (switchOf(element).on == on) {
            m_pending.erase(element);
        }
        m_refresh.start(0);
        if (outcome.failure) {
            emit failed(*outcome.failure);
        }
    });
}

void Workspace::execute(const Command& command, const std::function<void(const Answer&)>& done) {
    m_monitor.execute(command, [this, done](const JobResult<Answer>& outcome) {
        if (outcome.failure) {
            emit failed(*outcome.failure);
        } else if (done) {
            done(outcome.value);
        }
    });
}

void Workspace::detachPanes() {
    m_monitor.dropCallbacks();
    m_pending.clear();
    m_refresh.start(0);
}

void Workspace::compareDraft() {
    if (!m_monitor.isRunning()) {
        m_compared.reset();
        m_draftElements.clear();
    } else if (!m_compared || m_compared->first != m_monitor.topology() || m_compared->second != topology()) {
        const Groups& before = m_monitor.topology().groups;
        const Groups after = groupsOf(topology());
        const bool onlyMoved = m_compared && haveSameElements(m_compared->first, m_monitor.topology()) &&
                               haveSameElements(m_compared->second, topology());
        m_compared.emplace(m_monitor.topology(), topology());
        if (!onlyMoved) {
            m_draftElements.clear();
            // Wiring a large fleet twice takes long.
            if (m_monitor.written().bus == topology().bus && haveSameElements(m_monitor.written(), topology())) {
                return;
            }
            for (const std::string& name : changedElements(m_monitor.topology(), topology())) {
                m_draftElements.insert(writtenName(before, writtenName(after, name)));
            }
        }
    }
}

/// Records both group totals, which the charts show, and members, which worstHoldup() needs.
void Workspace::record() {
    if (m_monitor.topology().groups.empty()) {
        m_history.record(snapshot());
        return;
    }
    Snapshot both = m_monitor.totals();
    both.propagations.insert(snapshot().propagations.begin(), snapshot().propagations.end());
    both.applies.insert(snapshot().applies.begin(), snapshot().applies.end());
    m_history.record(both);
}

/// Fetches the table lists again when a site becomes reachable or reloads.
void Workspace::followSites() {
    std::map<std::string, std::string> heard;
    for (const auto& [name, site] : snapshot().sites) {
        if (site.reachable) {
            heard[name] = site.revision;
        }
    }
    const auto before = std::exchange(m_siteRevisions, heard);
    if (!std::includes(before.begin(), before.end(), heard.begin(), heard.end())) {
        m_checker.recheck();
    }
}

void Workspace::timeCopies() {
    const std::map<std::string, CopyStart> before = std::exchange(m_copies, {});
    const auto add = [&](const auto& statuses) {
        for (const auto& [name, status] : statuses) {
            if (const auto& copy = status.copy) {
                const CopyStart* known = statusIn(before, name);
                const bool goesOn = known != nullptr && known->latest <= copy->fraction;
                m_copies[name] = goesOn ? *known : CopyStart{snapshot().time, copy->fraction};
                m_copies[name].latest = copy->fraction;
            }
        }
    };
    add(m_monitor.totals().captures);
    add(m_monitor.totals().applies);
}

void Workspace::collectProblems() {
    m_problems = m_document.parseProblems();
    const auto add = [this](const Problem& problem) {
        if (std::ranges::none_of(m_problems, [&](const Problem& known) { return known.notice == problem.notice; })) {
            m_problems.push_back(problem);
        }
    };
    std::ranges::for_each(m_checker.problems(), add);
    const Groups& groups = m_monitor.topology().groups;
    Problems ofStages;
    std::map<std::string, Notice> silences; // One problem for all unreachable members, although their times differ.
    forEachStageKind(snapshot(), [&](const auto& statuses) {
        for (const auto& entry : statuses) {
            const std::string& name = entry.first;
            if (const Condition& condition = entry.second.condition; condition.notice) {
                Notice notice = condition.notice->code == "site_silent"
                                    ? silences.try_emplace(writtenName(groups, name), *condition.notice).first->second
                                    : *condition.notice;
                notice.element = name;
                ofStages.push_back({condition.state == State::Failed ? Severity::Error : Severity::Warning, notice});
            }
        }
    });
    std::ranges::for_each(mergedByMember(groups, ofStages), add);
    std::ranges::stable_partition(m_problems, [](const Problem& one) { return one.severity == Severity::Error; });
    m_errors.clear();
    for (std::size_t i = 0; i < m_problems.size() && m_problems[i].severity == Severity::Error; ++i) {
        m_errors.try_emplace(selectionNameOf(topology(), m_problems[i].notice.element), i);
    }
}

} // namespace redoweave::ui
