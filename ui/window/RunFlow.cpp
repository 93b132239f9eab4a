#include "ui/window/RunFlow.h"

#include "engine/features/check/Check.h"
#include "engine/platform/File.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/Encoding.h"
#include "ui/session/Discards.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Widgets.h"
#include "ui/window/FileFlow.h"

#include <QCheckBox>
#include <QComboBox>
#include <QWidget>

namespace redoweave::ui {
namespace {

struct Recipients {
    QStringList reachable;
    QStringList away;
};

Recipients recipientsOf(const Workspace& workspace) {
    const std::string revision = revisionOf(workspace.topology());
    Recipients recipients;
    for (const std::string& name : sitesOf(workspace.topology())) {
        const SiteStatus* site = statusIn(workspace.snapshot().sites, name);
        if (site == nullptr || (!site->local && site->revision != revision)) {
            (site != nullptr && site->reachable ? recipients.reachable : recipients.away) << toQt(name);
        }
    }
    return recipients;
}

QString awayText(const Recipients& recipients) {
    return recipients.away.isEmpty()
               ? QString()
               : Text::tr("Out of reach, and left as they are: %1.").arg(listText(recipients.away));
}

/// The results of a deployment so far.
struct DeployProgress {
    Recipients recipients;
    qsizetype pending = 0;
    QStringList taken;
    QStringList refused;
    QString firstRefusal;

    [[nodiscard]] QString text() const {
        const QStringList parts{
            taken.isEmpty() ? QString() : Text::tr("Deployed to %1.").arg(listText(taken)),
            refused.isEmpty() ? QString() : Text::tr("Not deployed to %1. %2").arg(listText(refused), firstRefusal),
            awayText(recipients)};
        return parts.join(' ').simplified();
    }
};

/// Asks which site this machine runs. Nullopt for Cancel.
std::optional<Hosting> askForSite(Workspace& workspace, QWidget* parent) {
    const std::string stored = workspace.monitor().site();
    QWidget fields;
    auto* choice = makeNamed<QComboBox>("siteChoice", Text::tr("Site"));
    for (const std::string& site : sitesOf(workspace.topology())) {
        choice->addItem(toQt(site), toQt(site));
    }
    // An engine that is given no site runs the one that its state belongs to.
    if (stored.empty()) {
        choice->addItem(Text::tr("All of them, without the bus"), QString(""));
    }
    if (workspace.monitor().hasState()) {
        choice->setCurrentIndex(std::max(choice->findData(toQt(stored)), 0));
    } else {
        // A database that has been found here tells which machine this is.
        const Topology topology = expanded(workspace.topology());
        for (const NodeSpec& node : topology.nodes) {
            if (workspace.checker().hasOpened(node.name)) {
                choice->setCurrentIndex(std::max(choice->findData(toQt(node.site)), 0));
            }
        }
    }
    auto* accepts = new QCheckBox(Text::tr("Let other sites deploy a topology to it"));
    accepts->setObjectName("acceptDeploy");
    column(&fields, 0, 8, {choice, accepts});
    if (!ask(parent, Text::tr("Which site is this machine?"),
             Text::tr("Only that site's databases are opened here, and the others are watched over the bus. The "
                      "state folder remembers the choice."),
             {Text::tr("Start")}, &fields)) {
        return std::nullopt;
    }
    return Hosting{choice->currentData().toString().toStdString(), accepts->isChecked()};
}

/// Whether the user wants the draft sent to the other sites.
bool confirmDeploy(Workspace& workspace, QWidget* parent) {
    const Recipients recipients = recipientsOf(workspace);
    const QString sending =
        recipients.reachable.isEmpty()
            ? Text::tr("No other site that can be reached lacks it.")
            : Text::tr("It replaces the file at %1. Each checks it against its own databases first.")
                  .arg(listText(recipients.reachable));
    return ask(parent, Text::tr("Deploy revision %1?").arg(toQt(revisionOf(workspace.topology()))),
               (sending + "\n\n" + awayText(recipients)).trimmed(), {Text::tr("Deploy")})
        .has_value();
}

/// Sends the saved file to each reachable site that runs another revision, then calls `done` with a summary of the
/// results. Throws Error if the file cannot be read.
void deployToOthers(Workspace& workspace, bool discard, const std::function<void(const QString&)>& done) {
    const std::string text = decodeText(readFile(workspace.topology().file));
    const auto round = std::make_shared<DeployProgress>(DeployProgress{recipientsOf(workspace)});
    round->pending = round->recipients.reachable.size();
    if (round->pending == 0) {
        done(round->text());
    }
    for (const QString& site : std::as_const(round->recipients.reachable)) {
        const auto answered = [round, site, done](const JobResult<Answer>& outcome) {
            (outcome.failure ? round->refused : round->taken) << site;
            if (outcome.failure && round->firstRefusal.isEmpty()) {
                round->firstRefusal = noticeText(*outcome.failure);
            }
            if (--round->pending == 0) {
                done(round->text());
            }
        };
        workspace.monitor().execute(command::Deploy{site.toStdString(), text, discard}, answered);
    }
}

} // namespace

RunFlow::RunFlow(Workspace& workspace, FileFlow& files, QWidget* window)
    : QObject(window), m_workspace(workspace), m_files(files), m_window(window) {
    connect(&workspace.document(), &Document::replaced, this, [this] {
        m_paused.clear();
        m_hosting = {};
    });
    connect(&workspace, &Workspace::refreshed, this, [this, shown = QString()]() mutable {
        if (const QString warning = slotWarning(); std::exchange(shown, warning) != warning) {
            emit bannerChanged(warning);
        }
    });
    connect(&workspace.monitor(), &Monitor::refused, this, &RunFlow::block);
    // The engine also knows of edits that were saved while it was stopped, and of its latest messages.
    connect(&workspace.monitor(), &Monitor::editWouldStrand, this, [this](const Notice& notice) {
        const Topology saved = m_workspace.document().saved();
        if (mayDiscard(toQt(notice.arguments.at(0)), toQt(notice.arguments.at(1)))) {
            m_hosting.discard = true;
            m_workspace.monitor().start(saved, m_hosting);
        }
    });
}

void RunFlow::start() {
    const Monitor& monitor = m_workspace.monitor();
    if (prepare()) {
        launch(!monitor.isRunning() && !monitor.hasState() && spansMachines(m_workspace.topology()));
    }
}

void RunFlow::startAsSite() {
    if (prepare()) {
        launch(true);
    }
}

void RunFlow::launch(bool asking) {
    m_hosting.site.clear(); // Unless the user is asked, the state folder says which site this is.
    if (asking) {
        const std::optional<Hosting> chosen = askForSite(m_workspace, m_window);
        if (!chosen) {
            return;
        }
        m_hosting = {chosen->site, chosen->acceptsDeploy, m_hosting.discard};
        m_workspace.checker().chooseSite(chosen->site);
    }
    emit starting();
    m_workspace.monitor().start(m_workspace.document().saved(), m_hosting);
}

void RunFlow::deploy() {
    m_files.commitEditor();
    if (const Problems problems = m_workspace.checker().problems(); anyPreventsStart(problems)) {
        block(problems);
    } else if (confirmDeploy(m_workspace, m_window) && prepare()) {
        try {
            deployToOthers(m_workspace, m_hosting.discard,
                           [this](const QString& outcome) { emit bannerChanged(outcome); });
            // This site comes last, so that it can still reach the others where the new file changes the bus.
            launch(false);
        } catch (const Error& error) {
            emit m_workspace.failed(error.notice());
        }
    }
}

bool RunFlow::prepare() {
    m_files.commitEditor();
    m_files.noticeOutsideChange();
    const Document& document = m_workspace.document();
    const Discards discards = discardsOf(m_workspace.monitor().topology(), m_workspace.snapshot(), draftAsRun());
    if (hasErrors(document.parseProblems())) {
        emit blocked(tr("Parts of the file could not be read. Mend it and choose File ▸ Reload, or save it without "
                        "them."));
    } else if (const Problems problems = checkStructure(document.topology()); hasErrors(problems)) {
        block(problems);
    } else if (const QString warning = slotWarning();
               (warning.isEmpty() || ask(m_window, tr("Drop the replication slot?"), warning, {tr("Drop it")})) &&
               mayDiscardQueued(discards) &&
               ((!document.isModified() && !document.isStale() && !document.topology().file.empty()) ||
                m_files.save())) {
        m_hosting.discard = discards.messages > 0 || !discards.bypassed.empty();
        return true;
    }
    return false;
}

void RunFlow::setAllSwitches(bool on) {
    for (const auto& [name, status] : m_workspace.monitor().totals().propagations) {
        m_workspace.setSwitch(name, on);
    }
}

bool RunFlow::isPaused() const {
    const auto& wires = m_workspace.monitor().totals().propagations;
    return !wires.empty() &&
           std::ranges::none_of(wires, [this](const auto& wire) { return m_workspace.switchOf(wire.first).on; });
}

void RunFlow::pauseOrResume() {
    const bool resuming = isPaused();
    const std::set<std::string> paused = std::exchange(m_paused, {});
    for (const auto& [name, status] : m_workspace.monitor().totals().propagations) {
        const std::vector<std::string> all = m_workspace.instancesOf(name);
        const std::vector<std::string> due = allWhere(all, [&](const std::string& one) {
            return resuming ? paused.empty() || paused.contains(one) : m_workspace.switchOf(one).on;
        });
        if (!resuming) {
            m_paused.insert(due.begin(), due.end());
        }
        for (const std::string& one : due == all ? std::vector{name} : due) {
            m_workspace.setSwitch(one, resuming);
        }
    }
}

StatusMark RunFlow::summary() const {
    const EnginePhase phase = m_workspace.monitor().phase();
    if (phase == EnginePhase::Starting || phase == EnginePhase::Stopping) {
        return {phase == EnginePhase::Starting ? tr("Starting…") : tr("Stopping…"), "waiting"};
    }
    if (phase == EnginePhase::Stopped) {
        return markOf(State::Stopped);
    }
    std::map<State, int> counts;
    double worstLag = 0;
    for (const auto& [name, wire] : m_workspace.snapshot().propagations) {
        worstLag = std::max(worstLag, wire.backlog.lagSeconds);
    }
    for (const auto& [name, apply] : m_workspace.snapshot().applies) {
        worstLag = std::max(worstLag, apply.delivery.backlog.lagSeconds);
    }
    // Every wire is counted, and any other stage only while it is not running.
    forEachStageKind(m_workspace.snapshot(), [&]<typename Status>(const std::map<std::string, Status>& statuses) {
        for (const auto& entry : statuses) {
            if (std::is_same_v<Status, PropagationStatus> || entry.second.condition.state != State::Running) {
                ++counts[entry.second.condition.state];
            }
        }
    });

    StatusMark mark = markOf(State::Running);
    QStringList parts;
    if (phase == EnginePhase::Attached) {
        parts << (m_workspace.monitor().isInBackground() ? tr("In the background") : tr("Attached"));
    }
    for (const auto& [state, count] : counts) {
        mark = markOf(state); // States are declared with the more troubled later.
        parts << tr("%1 %2", "a count, then a state").arg(count).arg(mark.word.toLower());
    }
    parts << tr("worst lag %1").arg(durationText(worstLag));
    mark.word = parts.join("  ·  ");
    return mark;
}

void RunFlow::block(const Problems& problems) {
    const auto first = std::ranges::find_if(problems, preventsStart);
    m_workspace.document().select({first->notice.element});
    emit blocked(tr("This topology cannot run until the errors under Problems are mended."));
}

QString RunFlow::slotWarning() const {
    const Monitor& monitor = m_workspace.monitor();
    const Names captures = monitor.hasState() ? slotsDroppedBy(monitor.topology(), draftAsRun()) : Names();
    return captures.empty()
               ? QString()
               : tr("Without %1, the engine drops its replication slot and publication on the server. Changes that "
                    "it has not captured by then can only come by a new copy.")
                     .arg(listText(toQtList(captures)));
}

Topology RunFlow::draftAsRun() const {
    return inNamesOf(m_workspace.monitor().topology(), expanded(m_workspace.topology()));
}

bool RunFlow::mayDiscard(const QString& count, const QString& ways) {
    const QString text = tr("Messages still waiting for elements that you have removed or moved: %1.").arg(count);
    return ask(m_window, tr("Discard queued messages?"), (text + "\n\n" + ways).trimmed(), {tr("Discard")}).has_value();
}

bool RunFlow::mayDiscardQueued(const Discards& discards) {
    if (discards.messages > 0) {
        return mayDiscard(countText(discards.messages), {});
    }
    const QString queues = listText(toQtList(discards.bypassed));
    return discards.bypassed.empty() ||
           ask(m_window, tr("Go on without %1?").arg(queues),
               tr("What came there from elsewhere is still at its origin, and takes the new way. Only messages that "
                  "users enqueued on %1 itself, if any still wait, are discarded.")
                   .arg(queues),
               {tr("Go on")});
}

} // namespace redoweave::ui
