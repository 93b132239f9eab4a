#include "ui/features/check/ProblemOffers.h"
#include "ui/features/compare/VerificationStatusText.h"
#include "ui/features/cutover/MoveChecklist.h"
#include "ui/features/forecast/Forecasts.h"
#include "ui/inspector/Pages.h"
#include "ui/session/Diagnosis.h"

#include <QPointer>
#include <QProgressBar>

#include <cmath>

namespace redoweave::ui {
namespace {

/// Adds rows that are read from one element's status, and hidden while it has none.
template <typename Status>
class StatusRows {
public:
    StatusRows(Form& form, std::map<std::string, Status> Snapshot::*statuses, std::string name)
        : m_form(form), m_statuses(statuses), m_name(std::move(name)) {}

    template <typename Read>
    void add(const QString& label, const Read& read) const {
        m_form.addReading(label, [*this, read] {
            const Status* status = m_form.workspace().statusOf(m_statuses, m_name);
            return status != nullptr ? read(*status) : QString();
        });
    }

    void addCount(const QString& label, std::uint64_t Status::*count) const {
        add(label, [count](const Status& status) { return countText(status.*count); });
    }

    void addRate() const {
        add(Text::tr("Rate"), [*this](const Status& /*status*/) {
            return Text::tr("%1 rows/s").arg(shortCountText(m_form.workspace().history().rateOf(m_name)));
        });
    }

    /// End to end, where the element has such figures.
    void addBacklog() const {
        const auto wholeOf = [](const Status& status) {
            if constexpr (requires { status.delivery; }) {
                return status.delivery.backlog;
            } else {
                return status.backlog;
            }
        };
        add(Text::tr("Backlog"), [wholeOf](const Status& status) {
            return countText(wholeOf(status).messages) + "  ·  " + sizeText(wholeOf(status).bytes);
        });
        add(Text::tr("Lag"), [wholeOf](const Status& status) { return durationText(wholeOf(status).lagSeconds); });
        if constexpr (requires { &Status::delivery; }) {
            add(Text::tr("Held up by"), [name = m_name](const Status& status) {
                const Delivery& delivery = status.delivery;
                return delivery.holder.empty() || delivery.holder == name
                           ? QString()
                           : Text::tr("%1: %2").arg(toQt(delivery.holder), markOf(delivery.state).word);
            });
        }
    }

    void addCopy() const {
        add(Text::tr("Copy"), [*this](const Status& status) {
            if (!status.copy) {
                return QString();
            }
            const std::optional<double> left = m_form.workspace().timeLeftOf(m_name);
            const QString progress =
                QString("%1%  %2").arg(qRound(status.copy->fraction * 100)).arg(toQt(status.copy->table));
            return left ? progress + "\n" + Text::tr("About %1 left").arg(durationText(std::ceil(*left))) : progress;
        });
        auto* bar = new QProgressBar;
        bar->setTextVisible(false);
        bar->setAccessibleName(Text::tr("Copy"));
        m_form.addWide(bar);
        m_form.follow([*this, bar] {
            const Status* status = m_form.workspace().statusOf(m_statuses, m_name);
            bar->setVisible(status != nullptr && status->copy);
            bar->setValue(bar->isHidden() ? 0 : qRound(status->copy->fraction * 100));
        });
    }

private:
    Form& m_form;
    std::map<std::string, Status> Snapshot::*m_statuses;
    std::string m_name;
};

QString timeUntil(const Snapshot& snapshot, Time time) {
    return durationText(std::ceil(std::max(seconds(time - snapshot.time), 1.0)));
}

QString windowText(const Snapshot& snapshot, const PropagationStatus& status) {
    if (!snapshot.running || !status.window) {
        return status.condition.state == State::Waiting ? Text::tr("None is left") : QString();
    }
    if (status.window->opens > snapshot.time) {
        return Text::tr("Opens in %1").arg(timeUntil(snapshot, status.window->opens));
    }
    return status.window->closes ? Text::tr("Closes in %1").arg(timeUntil(snapshot, *status.window->closes))
                                 : QString();
}

void addLacking(Form& form, const std::string& apply) {
    const auto unsaid = [&form, apply] {
        const Problem* foot = footerProblem(form.workspace(), selectionNameOf(form.topology(), apply));
        const bool said = foot != nullptr && foot->notice.element == apply && foot->notice.code == "copy_advised";
        return said ? QStringList() : toQtList(originTables(form.workspace(), apply, &OriginStatus::lacking));
    };
    const auto fill = [&form, apply, unsaid](Form& section) {
        const QString cause = Text::tr("The rules now admit more of %1 than has been copied.").arg(listText(unsaid()));
        section.addWide(noticeBox(false, cause, {}, {copyMissingOffer(form.workspace(), apply, &form)}));
    };
    form.addSection([unsaid] { return unsaid().join('\n'); }, fill);
}

QString originsText(const ApplyStatus& status) {
    QStringList lines;
    for (const auto& [name, origin] : status.origins) {
        const Delivery& delivery = origin.delivery;
        const double lag = delivery.backlog.lagSeconds;
        const QStringList parts{delivery.state != State::Running
                                    ? Text::tr("%1 (%2)").arg(markOf(delivery.state).word, toQt(delivery.holder))
                                    : QString(),
                                lag >= 1 ? Text::tr("%1 behind").arg(durationText(lag)) : QString()};
        const QString calm = origin.stalenessSeconds ? Text::tr("up to date") : Text::tr("nothing has arrived yet");
        lines << Text::tr("%1: %2").arg(toQt(name), origin.condition.state == State::Stopped
                                                        ? markOf(State::Stopped).word
                                                    : withoutEmpty(parts).isEmpty() ? calm
                                                                                    : withoutEmpty(parts).join(" · "));
    }
    return lines.join('\n');
}

void showErrors(QLayout* list, const std::vector<std::string>& applies, std::vector<QueuedError> errors) {
    constexpr std::size_t mostShown = 20;
    std::erase_if(errors, [&](const QueuedError& error) { return std::ranges::count(applies, error.apply) == 0; });
    emptyLayout(list);
    for (std::size_t i = 0; i < std::min(errors.size(), mostShown); ++i) {
        const QueuedError& error = errors[i];
        const QString whence =
            Text::tr("From %1, SCN %2, table %3").arg(toQt(error.origin), countText(error.scn), toQt(error.table));
        // The cause is shown at the bottom of the inspector, and in the Errors pane.
        QLabel* line = paragraph(whence, "complaint");
        line->setToolTip(plainTip(causeText(error.notice)));
        list->addWidget(line);
    }
    if (errors.size() > mostShown) {
        list->addWidget(paragraph(Text::tr("And %1 more.").arg(countText(errors.size() - mostShown)), "muted"));
    }
}

void addErrorQueue(Form& form, const std::string& apply) {
    Workspace& workspace = form.workspace();
    auto* pane = new QWidget;
    auto* list = new QWidget;
    pane->setObjectName(toQt(apply + ".errors"));
    QPushButton* copy =
        pushButton(Text::tr("Copy again"), [&form, apply] { copyAgain(form.workspace(), apply, form.window()); });
    copy->setToolTip(plainTip(Text::tr("Asks each source for a new copy of its tables.")));
    QBoxLayout* buttons = row(nullptr, 0, 6);
    for (const Offer& offer : errorQueueOffers(workspace, apply, &form)) {
        buttons->addWidget(pushButton(offer.label, offer.act));
    }
    column(pane, 0, 6, {buttons, list});
    column(list, 0, 6);
    form.addWide(pane);
    form.addWide(copy);

    form.follow([&workspace, apply, pane, copy, list = QPointer(list), listed = std::make_shared<std::uint64_t>()] {
        const ApplyStatus* status = workspace.statusOf(&Snapshot::applies, apply);
        const std::uint64_t errors = status != nullptr ? status->errors : 0;
        copy->setEnabled(status != nullptr);
        pane->setVisible(errors > 0);
        if (std::exchange(*listed, errors) != errors && errors > 0) {
            workspace.execute(command::ListErrors(),
                              [list, applies = workspace.instancesOf(apply)](const Answer& answer) {
                                  if (list) {
                                      showErrors(list->layout(), applies, answer.get<std::vector<QueuedError>>());
                                  }
                              });
        }
    });
}

void addQueueFigures(Form& form, const std::string& name) {
    const StatusRows queue(form, &Snapshot::queues, name);
    queue.addCount(Text::tr("Messages"), &QueueStatus::messages);
    queue.add(Text::tr("Size"), [](const QueueStatus& status) {
        return Text::tr("%1 of %2").arg(sizeText(status.bytes), sizeText(status.maxSize));
    });
    queue.addCount(Text::tr("Spilled"), &QueueStatus::spilled);
    queue.add(Text::tr("Held by"), [&workspace = form.workspace(), name](const QueueStatus& /*status*/) {
        const std::vector<std::string> holders = holdersOf(workspace, name);
        return holders.empty() ? QString("–") : listText(toQtList(holders));
    });
}

void addCopySummary(Form& form, const std::string& apply) {
    form.addRemark([&workspace = form.workspace(), apply] {
        const Event* copy = lastCopyIn(workspace.snapshot(), apply);
        return copy != nullptr ? clockText(copy->time) + "  " + causeText(copy->notice.value()) : QString();
    });
}

/// The applies that have run, those in trouble first.
std::vector<std::string> appliesByNeed(const Workspace& workspace) {
    std::vector<std::pair<int, std::string>> ranked;
    const auto alerts = ruleAlertsIn(workspace.monitor().totals());
    for (const ApplySpec& spec : workspace.topology().applies) {
        if (const ApplyStatus* status = workspace.statusOf(&Snapshot::applies, spec.name)) {
            const State state = status->delivery.state;
            const bool wrong = status->errors > 0 || !verificationAlerts(*status).empty() || alerts.contains(spec.name);
            ranked.emplace_back(status->condition.state == State::Failed             ? 0
                                : state == State::Failed || state == State::Retrying ? 1
                                : wrong                                              ? 2
                                : state == State::Paused || state == State::Disabled ? 3
                                                                                     : 4,
                                spec.name);
        }
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<int, std::string>::first);
    return mapEach(ranked, &std::pair<int, std::string>::second);
}

void addTargets(Form& form) {
    static constexpr std::size_t mostShown = 6;
    const auto outline = [&workspace = form.workspace()] {
        const QStringList all = toQtList(appliesByNeed(workspace));
        return all.isEmpty() ? QString() : all.mid(0, mostShown).join('\n') + QString::number(all.size());
    };
    form.addSection(outline, [](Form& section) {
        const std::vector<std::string> applies = appliesByNeed(section.workspace());
        section.setContentsMargins(0, 12, 0, 0);
        for (std::size_t i = 0; i < std::min(applies.size(), mostShown); ++i) {
            const std::string& name = applies[i];
            section.addHeading(
                toQt(nodeOf(section.topology(), name)),
                iconButton("search", Text::tr("Show it"), name + ".reveal",
                           [&workspace = section.workspace(), name] { emit workspace.revealWanted(name); }));
            const StatusRows apply(section, &Snapshot::applies, name);
            apply.add(Text::tr("State"), [](const ApplyStatus& status) {
                return status.condition.state == State::Running ? QString() : markOf(status.condition.state).word;
            });
            apply.addCopy();
            apply.addCount(Text::tr("Applied"), &ApplyStatus::messages);
            apply.add(Text::tr("Errors"), [](const ApplyStatus& status) {
                return status.errors > 0 ? countText(status.errors) : QString();
            });
            apply.add(Text::tr("Origins"), originsText);
            addLastVerified(section, name);
        }
        if (applies.size() > mostShown) {
            section.addHelp(Text::tr("And %1 more.").arg(countText(applies.size() - mostShown)));
        }
    });
}

void addMove(Form& form) {
    const auto destination = [&workspace = form.workspace()] { return destinationOfMove(workspace).value_or(""); };
    form.addSection([destination] { return toQt(destination()); },
                    [destination](Form& section) {
                        section.setContentsMargins(0, 12, 0, 0);
                        section.addHeading(Text::tr("Move to %1").arg(toQt(destination())));
                        section.addWide(new MoveChecklist(section.workspace(), destination(), Qt::Vertical));
                        addTasks(section, destination(), {"cutOver"});
                    });
}

} // namespace

void addState(Form& form, const std::string& element) {
    Workspace& workspace = form.workspace();
    auto* line = new QWidget;
    auto* icon = new IconLabel("stopped", &Colors::muted, 18);
    QLabel* word = plainLabel({});
    QPushButton* flip = pushButton({}, [&workspace, element] { workspace.flipSwitch(element); });
    flip->setObjectName(toQt(element + ".switch"));
    row(line, 0, 6, {icon, {word, 1}, flip});
    form.addWide(line);
    form.follow([&workspace, element, icon, word, flip] {
        const StatusMark mark = markOf(workspace.conditionOf(element).state);
        icon->setIcon(mark.icon, mark.tone);
        word->setText(mark.word);
        flip->setText(workspace.switchOf(element).on ? Text::tr("Switch off") : Text::tr("Switch on"));
        flip->setEnabled(workspace.hasState(element) || named(workspace.topology().propagations, element) != nullptr ||
                         isShared(workspace.topology(), element));
    });
    form.addRemark([&workspace, element] { return forecastText(workspace.forecastOf(element)); });
    form.addReading(Text::tr("Retries"), [&workspace, element] {
        const std::optional<Retry> retry = workspace.conditionOf(element).retry;
        if (!retry) {
            return QString();
        }
        const Snapshot& snapshot = workspace.snapshot();
        return retry->next > snapshot.time ? Text::tr("%1 so far, the next in %2")
                                                 .arg(countText(retry->count), timeUntil(snapshot, retry->next))
                                           : Text::tr("%1 so far, trying again now").arg(countText(retry->count));
    });
}

void addNodeStatus(Form& form, const std::string& node) {
    const Topology& topology = form.topology();
    for (const std::string& name : namesOn(topology.captures, node)) {
        form.addHeading(Text::tr("Capture %1").arg(toQt(name)));
        addState(form, name);
        addRuleAlerts(form, name);
        const StatusRows capture(form, &Snapshot::captures, name);
        capture.addCopy();
        capture.addRate();
        capture.addCount(Text::tr("Captured"), &CaptureStatus::messages);
        capture.addCount(Text::tr("Transactions"), &CaptureStatus::transactions);
        if (named(topology.nodes, node)->members.empty()) {
            capture.addCount("SCN", &CaptureStatus::scn);
        }
        capture.add(Text::tr("WAL held"), [](const CaptureStatus& status) {
            return status.heldLogBytes ? sizeText(*status.heldLogBytes) : QString();
        });
        addMemberList(form, name);
        addTasks(form, name, {"rewind"});
    }
    for (const std::string& name : namesOn(topology.applies, node)) {
        form.addHeading(Text::tr("Apply %1", "noun").arg(toQt(name)));
        addState(form, name);
        const StatusRows apply(form, &Snapshot::applies, name);
        addRuleAlerts(form, name);
        addLacking(form, name);
        apply.addCopy();
        addCopySummary(form, name);
        apply.addBacklog();
        apply.addRate();
        apply.addCount(Text::tr("Applied"), &ApplyStatus::messages);
        apply.add(Text::tr("Origins"), originsText);
        apply.addCount(Text::tr("Errors"), &ApplyStatus::errors);
        apply.addCount(Text::tr("Resolved"), &ApplyStatus::conflicts);
        addVerification(form, name);
        addMemberList(form, name);
        addErrorQueue(form, name);
        addTasks(form, name, {"compare"});
    }
    addTasks(form, node, {"cutOver"});
    form.addHeading(Text::tr("Queue %1").arg(toQt(node)));
    addQueueStatus(form, node);
}

void addQueueStatus(Form& form, const std::string& queue) {
    addQueueFigures(form, queue);
    form.addReading(Text::tr("Messages"), [&form, queue] {
        return form.workspace().statusOf(&Snapshot::queues, queue) != nullptr ? QString() : Text::tr("Not started");
    });
    addTasks(form, queue, {"browse", "send"});
    const auto shares = [&form, queue] { return splitQueuesOf(form.workspace().snapshot(), queue); };
    form.addSection([shares] { return toQtList(shares()).join('\n'); },
                    [shares](Form& section) {
                        for (const std::string& share : shares()) {
                            section.addHeading(Text::tr("Split queue %1").arg(toQt(share)));
                            addQueueFigures(section, share);
                        }
                    });
}

void addClientStatus(Form& form, const std::string& client) {
    addState(form, client);
    const StatusRows readings(form, &Snapshot::clients, client);
    readings.addBacklog();
    readings.addCount(Text::tr("Dequeued"), &ClientStatus::messages);
    readings.addCount(Text::tr("Errors"), &ClientStatus::errors);
    addMemberList(form, client);
    addTasks(form, client, {"browse", "send"});
}

void addWireStatus(Form& form, const std::string& propagation) {
    addState(form, propagation);
    const StatusRows wire(form, &Snapshot::propagations, propagation);
    wire.add(Text::tr("Window"),
             [&form](const PropagationStatus& status) { return windowText(form.workspace().snapshot(), status); });
    wire.addBacklog();
    wire.addRate();
    wire.addCount(Text::tr("Sent"), &PropagationStatus::messages);
    addMemberList(form, propagation);
    form.addRemark([&workspace = form.workspace(), propagation] {
        const PropagationStatus* status = workspace.statusOf(&Snapshot::propagations, propagation);
        if (const auto queue = queueHeldOnlyBy(workspace.monitor().topology(), workspace.snapshot(), propagation)) {
            return Text::tr("It alone keeps the shared queue %1 from draining. Splitting it off would free that.")
                .arg(toQt(*queue));
        }
        return status != nullptr && status->split ? Text::tr("It is split off, and has a queue of its own.")
                                                  : QString();
    });
    addTasks(form, propagation, {"mapping", "split", "merge"});
}

void addOverview(Form& form) {
    form.addHelp(form.workspace().isDemo()
                     ? Text::tr("A shop database is being written to, and its changes flow through a relay "
                                "to two targets. Click the switch on a wire and watch its backlog climb; "
                                "click again and it drains.")
                     : Text::tr("Select a node or a wire to see its settings and how it is doing."));
    addMove(form);
    addStrayParts(form);
    addSites(form);
    addSharedList(form);
    addTargets(form);
}

} // namespace redoweave::ui
