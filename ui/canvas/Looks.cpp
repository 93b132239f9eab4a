#include "ui/canvas/Looks.h"

#include "engine/runtime/status/Deliveries.h"
#include "engine/runtime/status/GroupStatus.h"
#include "engine/spi/Backend.h"
#include "ui/document/ElementEdits.h"
#include "ui/features/compare/VerificationStatusText.h"
#include "ui/features/forecast/Forecasts.h"
#include "ui/session/SiteStates.h"

#include <algorithm>
#include <cmath>

namespace redoweave::ui {
namespace {

StatusMark draftMark() {
    return {Text::tr("Not active yet"), "waiting", &Colors::muted};
}

/// Logarithmic, since a backlog matters long before it nears a limit of many gigabytes.
double fillOf(std::uint64_t bytes, std::uint64_t limit) {
    constexpr double unit = 16 * 1024;
    const double share = std::log1p(static_cast<double>(bytes) / unit) / std::log1p(static_cast<double>(limit) / unit);
    return limit == 0 ? 0 : std::round(std::min(share, 1.0) * 200) / 200;
}

QString detailOf(const NodeSpec& node) {
    const std::string& text = node.address.text;
    if (!node.hasDatabase()) {
        return roleName(Role::Relay);
    }
    if (node.address.isFile()) {
        return text.empty() ? Text::tr("No file chosen") : toQt(std::filesystem::path(text).filename());
    }
    const auto caption = backendOf(node.address).form.caption;
    const std::string shown = caption != nullptr ? caption(text) : redacted(node.address).text;
    return shown.empty() ? Text::tr("No server chosen") : toQt(shown);
}

QString partsOf(const Topology& topology, const std::string& node) {
    QStringList parts;
    const auto add = [&](const QString& kind, std::size_t count) {
        if (count > 0) {
            parts << (count == 1 ? kind : QString("%1 ×%2").arg(kind).arg(count));
        }
    };
    add(Text::tr("Capture"), namesOn(topology.captures, node).size());
    add(Text::tr("Queue"), namesOn(topology.queues, node).size() + 1);
    add(Text::tr("Apply"), namesOn(topology.applies, node).size());
    return parts.join(" · ");
}

/// The WAL retained by a node's slots. They share the server's log, so the one furthest behind decides.
std::optional<std::uint64_t> heldLogOf(const Workspace& workspace, const std::string& node) {
    std::optional<std::uint64_t> most;
    for (const std::string& name : namesOn(workspace.topology().captures, node)) {
        if (const CaptureStatus* status = workspace.statusOf(&Snapshot::captures, name)) {
            most = std::max(most, status->heldLogBytes);
        }
    }
    return most;
}

/// How many members of an element are switched off.
std::size_t membersOff(const Workspace& workspace, const std::string& element) {
    const std::vector<std::string> names = workspace.instancesOf(element);
    return static_cast<std::size_t>(
        std::ranges::count_if(names, [&](const std::string& one) { return !workspace.switchOf(one).on; }));
}

QString waitingText(const Snapshot& snapshot, const PropagationStatus& status) {
    if (!status.window || status.window->opens <= snapshot.time) {
        return markOf(State::Waiting).word;
    }
    return Text::tr("waits %1").arg(durationText(std::ceil(seconds(status.window->opens - snapshot.time))));
}

/// Shows what has yet to reach a node's applies. Returns the lines for its tool tip.
QStringList showDelivery(const Workspace& workspace, const std::string& node, State own, NodeLook& look) {
    std::optional<Delivery> sum;
    bool anyArrived = false;
    for (const std::string& name : namesOn(workspace.topology().applies, node)) {
        if (const ApplyStatus* status = workspace.statusOf(&Snapshot::applies, name)) {
            addTo(sum ? *sum : sum.emplace(), status->delivery);
            anyArrived =
                anyArrived || status->messages > 0 || std::ranges::any_of(status->origins, [](const auto& origin) {
                    return origin.second.stalenessSeconds.has_value();
                });
        }
    }
    if (!sum || !workspace.snapshot().running) {
        return {};
    }
    const Backlog& backlog = sum->backlog;
    const bool held = sum->state != State::Running && sum->state != State::Copying;
    if (own == State::Running && held) {
        look.mark = {Text::tr("Held up"), "waiting", sum->state == State::Waiting ? &Colors::muted : &Colors::warning};
    }
    const QString parts = look.parts;
    look.parts = backlog.messages > 0
                     ? Text::tr("%1 waiting · lag %2")
                           .arg(shortCountText(static_cast<double>(backlog.messages)), durationText(backlog.lagSeconds))
                 : backlog.lagSeconds > 0 ? Text::tr("lag %1").arg(durationText(backlog.lagSeconds))
                 : anyArrived             ? Text::tr("Nothing is waiting")
                                          : Text::tr("Nothing has arrived yet");
    return {parts, held ? Text::tr("%1: %2").arg(toQt(sum->holder), markOf(sum->state).word) : QString()};
}

/// The mark for what holds a wire's changes up elsewhere.
StatusMark holdupOf(const Workspace& workspace, const PropagationStatus& wire) {
    const Delivery& delivery = wire.delivery;
    if (delivery.state == wire.condition.state || delivery.state == State::Running ||
        delivery.state == State::Copying) {
        return {};
    }
    const Snapshot& snapshot = workspace.snapshot();
    StatusMark mark = markOf(delivery.state);
    mark.word = (snapshot.applies.contains(delivery.holder)    ? Text::tr("Target: %1")
                 : snapshot.captures.contains(delivery.holder) ? Text::tr("Source: %1")
                                                               : Text::tr("Upstream: %1"))
                    .arg(mark.word.toLower());
    return mark;
}

} // namespace

int urgencyOf(const StatusMark& mark) {
    return mark.icon == nameOf(State::Failed)                               ? 4
           : mark.tone == &Colors::error                                    ? 3
           : mark.tone != &Colors::warning                                  ? 0
           : mark.icon == "waiting" || mark.icon == nameOf(State::Disabled) ? 1
                                                                            : 2;
}

WarningLevel warningLevelOf(const PropagationSpec& wire, const Backlog& backlog) {
    const auto beyond = [&](double times) {
        return (wire.warnLag && backlog.lagSeconds > times * seconds(*wire.warnLag)) ||
               (wire.warnBacklog &&
                static_cast<double>(backlog.messages) > times * static_cast<double>(*wire.warnBacklog));
    };
    if (beyond(2)) {
        return WarningLevel::Error;
    }
    return beyond(1) ? WarningLevel::Warning : WarningLevel::None;
}

NodeLook withoutFigures(const NodeLook& look) {
    return {.role = look.role,
            .name = look.name,
            .mark = {{}, look.mark.icon, look.mark.tone},
            .icon = look.icon,
            .isTab = look.isTab,
            .toggle = look.toggle,
            .members = look.members,
            .troubled = look.troubled,
            .mistaken = look.mistaken,
            .far = true};
}

WireLook withoutFigures(const WireLook& look) {
    return {.color = look.color,
            .state = look.state,
            .toggle = look.toggle,
            .warningLevel = look.warningLevel,
            .holdup = {{}, look.holdup.icon, look.holdup.tone},
            .mistaken = look.mistaken};
}

NodeLook lookOf(const Workspace& workspace, const NodeSpec& node) {
    const Topology& topology = workspace.topology();
    const Snapshot& snapshot = workspace.monitor().totals();
    NodeLook look{.role = roleOf(topology, node),
                  .name = toQt(node.name),
                  .detail = detailOf(node),
                  .parts = partsOf(topology, node.name),
                  .icon = iconOf(topology, node),
                  .members = node.members.size()};

    State state = State::Stopped;
    double rate = 0;
    std::size_t off = 0;
    const auto addStages = [&](const auto& specs, const auto& statuses) {
        for (const std::string& name : namesOn(specs, node.name)) {
            if (const auto* status = statusIn(statuses, name)) {
                state = mostPressing(state, status->condition.state);
                off = std::max(off, node.members.empty() ? 0 : membersOff(workspace, name));
                rate += workspace.history().rateOf(name);
                look.progress = status->copy ? status->copy->fraction : look.progress;
            }
        }
    };
    addStages(topology.captures, snapshot.captures);
    addStages(topology.applies, snapshot.applies);

    const QueueStatus* queue = statusIn(snapshot.queues, node.name);
    if (look.progress) {
        look.figure = QString("%1%").arg(std::lround(*look.progress * 100));
    } else if (look.role == Role::Relay && queue != nullptr) {
        state = snapshot.running ? State::Running : State::Stopped;
        look.figure = Text::tr("%1 queued").arg(shortCountText(static_cast<double>(queue->messages)));
    } else if (state == State::Running) {
        look.figure = Text::tr("%1 rows/s").arg(shortCountText(std::round(rate)));
    }

    look.figure = off > 0 && state != State::Disabled ? Text::tr("%1 off").arg(off) : look.figure;

    std::uint64_t errors = 0;
    for (const std::string& name : namesOn(topology.applies, node.name)) {
        errors += snapshot.applies.contains(name) ? snapshot.applies.at(name).errors : 0;
    }
    look.figure = errors > 0 ? Text::tr("errors: %1").arg(shortCountText(static_cast<double>(errors))) : look.figure;

    look.mark = workspace.isDraft(node.name) ? draftMark() : markOf(state);
    QStringList tip{look.name,
                    node.hasDatabase() && !node.address.isFile() ? look.detail : toQt(topology.databaseOf(node)),
                    toQt(node.note)};
    tip << listText(toQtList(node.members), 8);
    if (const std::optional<std::uint64_t> held = heldLogOf(workspace, node.name)) {
        tip << std::exchange(look.parts, Text::tr("Slot holds %1 of WAL").arg(sizeText(*held)));
    }
    tip << showDelivery(workspace, node.name, state, look);
    const bool calm = state == State::Running || state == State::Stopped;
    look.mark = calm && errors > 0 ? StatusMark{Text::tr("Needs attention"), "warning", &Colors::warning} : look.mark;
    for (const auto& [name, alerts] : ruleAlertsIn(snapshot)) {
        if (nodeOf(topology, name) == node.name) {
            tip << causeText(alerts.front());
            look.mark = calm ? StatusMark{Text::tr("Needs attention"), "warning", &Colors::warning} : look.mark;
        }
    }
    for (const std::string& name : namesOn(topology.applies, node.name)) {
        const ApplyStatus* status = statusIn(snapshot.applies, name);
        if (status != nullptr && !verificationAlerts(*status).empty()) {
            tip << causeText(verificationAlerts(*status).front());
            look.mark = calm ? alertMark(*status->verification) : look.mark;
        }
    }
    const std::vector<std::string> sites = sitesWrittenAs({.nodes = {node}}, node.site);
    if (const SiteStates states = statesOf(snapshot, sites); !states.unreachable.isEmpty()) {
        tip << states.text();
        if (state != State::Failed && errors == 0) {
            look.mark = states.mark;
            look.mark.word = sites.size() > 1 ? states.mark.word : Text::tr("Unreachable");
            look.figure.clear();
            look.progress.reset();
        }
    }
    if (const Problem* error = workspace.errorAt(node.name)) {
        tip << noticeText(error->notice);
        look.mistaken = workspace.isOfDraft(*error);
        if (state != State::Failed && !look.mistaken) {
            look.mark = {Text::tr("Needs attention"), "warning", &Colors::error};
            look.figure.clear();
        }
    }
    look.troubled = urgencyOf(look.mark) > 1;
    look.tip = withoutEmpty(tip).join('\n');
    return look;
}

NodeLook lookOfTab(const Workspace& workspace, const std::string& name) {
    const Topology& topology = workspace.topology();
    const ClientSpec* client = named(topology.clients, name);
    NodeLook look{.name = toQt(name), .icon = client != nullptr ? "client" : "queue", .isTab = true};
    QStringList tip{look.name};
    look.mark = workspace.isDraft(name) ? draftMark() : StatusMark{Text::tr("Not started")};
    if (client != nullptr) {
        tip << Text::tr("A client of queue %1").arg(toQt(client->queue)) << toQt(client->note);
        look.toggle = workspace.switchOf(name);
    } else {
        tip << toQt(named(topology.queues, name)->note);
    }
    if (const QueueStatus* queue = workspace.statusOf(&Snapshot::queues, name)) {
        look.mark = {Text::tr("%1 queued").arg(shortCountText(static_cast<double>(queue->messages)))};
    } else if (const ClientStatus* status = workspace.statusOf(&Snapshot::clients, name)) {
        const State state = status->condition.state;
        const QString waiting =
            Text::tr("%1 waiting").arg(shortCountText(static_cast<double>(status->backlog.messages)));
        look.mark = markOf(state);
        tip << look.mark.word << waiting;
        if (status->errors > 0) {
            look.mark = {Text::tr("errors: %1").arg(countText(status->errors)), "failed", &Colors::error};
        } else if (state != State::Failed && state != State::Retrying) {
            look.mark.word = waiting;
        }
    }
    if (const Problem* error = workspace.errorAt(name)) {
        tip << noticeText(error->notice);
        look.mistaken = workspace.isOfDraft(*error);
        if (look.mark.tone != &Colors::error && !look.mistaken) {
            look.mark = {Text::tr("Needs attention"), "warning", &Colors::error};
        }
    }
    look.troubled = urgencyOf(look.mark) > 1;
    look.tip = withoutEmpty(tip).join('\n');
    return look;
}

WireLook lookOf(const Workspace& workspace, const PropagationSpec& wire) {
    WireLook look{.color = workspace.colorOf(wire.name), .toggle = workspace.switchOf(wire.name)};
    QStringList tip{toQt(wire.name), toQt(wire.note)};
    look.ruled = wire.rules != RuleSets();
    look.scheduled = wire.schedule != ScheduleChoice();
    tip << (look.ruled ? Text::tr("It has rules.") : QString())
        << (look.scheduled ? Text::tr("It has a schedule.") : QString());
    if (const PropagationStatus* status = workspace.statusOf(&Snapshot::propagations, wire.name)) {
        const QueueStatus* share = statusIn(workspace.snapshot().queues, splitQueueName(wire.from, wire.name));
        const QueueStatus* queue = share != nullptr ? share : workspace.statusOf(&Snapshot::queues, wire.from);
        look.split = status->split;
        tip << (look.split ? Text::tr("It is split off, and has a queue of its own.") : QString());
        const std::uint64_t limit = queue != nullptr ? queue->maxSize : 0;
        const Backlog& backlog = status->delivery.backlog;
        look.holdup = holdupOf(workspace, *status);
        look.state = status->condition.state;
        look.headline = backlog.messages < 10'000'000 ? countText(backlog.messages)
                                                      : shortCountText(static_cast<double>(backlog.messages));
        look.detail = markOf(look.state);
        tip << look.detail.word
            << Text::tr("Backlog: %1 (%2 of the queue's %3)")
                   .arg(countText(backlog.messages), sizeText(backlog.bytes), sizeText(limit));
        if (look.state == State::Running || look.state == State::Disabled) {
            look.detail.word = Text::tr("lag %1").arg(durationText(backlog.lagSeconds));
            look.detail.tone = look.state == State::Running ? &Colors::muted : look.detail.tone;
            if (!look.holdup.word.isEmpty()) {
                look.detail = {backlog.lagSeconds > 0 ? look.detail.word : Text::tr("held up"), look.holdup.icon,
                               look.holdup.tone};
                tip << Text::tr("%1: %2").arg(toQt(status->delivery.holder), markOf(status->delivery.state).word);
            }
        } else if (look.state == State::Waiting) {
            look.detail.word = waitingText(workspace.snapshot(), *status);
        }
        if (const std::vector<std::string>* members = statusIn(workspace.monitor().topology().groups, wire.name)) {
            const std::size_t on = members->size() - membersOff(workspace, wire.name);
            look.members =
                on == members->size() ? QString("×%1").arg(on) : QString("%1/%2").arg(on).arg(members->size());
            tip << Text::tr("On for %1 of %2 members. The backlog is their sum, and the lag the worst.")
                       .arg(on)
                       .arg(members->size());
        }
        const Forecast* forecast = workspace.forecastOf(wire.name);
        tip << forecastText(forecast);
        if (constexpr double day = 86400;
            look.state == State::Disabled && forecast != nullptr && forecast->limit && forecast->limit->seconds < day) {
            const double left = std::ceil(forecast->limit->seconds);
            look.detail.word = left > 0 ? Text::tr("full in %1").arg(durationText(left)) : Text::tr("full");
        }
        look.warningLevel = warningLevelOf(wire, workspace.worstBacklogOf(wire.name));
        if (look.warningLevel != WarningLevel::None) {
            look.detail.tone = look.warningLevel == WarningLevel::Error ? &Colors::error : &Colors::warning;
            look.color = colors().*look.detail.tone;
            tip << (look.warningLevel == WarningLevel::Error ? Text::tr("It is beyond twice its warning limit.")
                                                             : Text::tr("It is beyond its warning limit."));
        }
        look.fill = fillOf(backlog.bytes, limit);
        look.flowing = look.toggle.on && look.state != State::Disabled && workspace.history().rateOf(wire.name) > 0;
    } else {
        look.headline = look.toggle.on ? Text::tr("On") : Text::tr("Off");
        look.detail.word = workspace.isDraft(wire.name) ? Text::tr("Draft") : Text::tr("Not started");
    }
    if (const Problem* error = workspace.errorAt(wire.name)) {
        look.mistaken = workspace.isOfDraft(*error);
        if (look.state != State::Failed && !look.mistaken) {
            look.detail = {Text::tr("Mistake"), "warning", &Colors::error};
        }
        tip << noticeText(error->notice);
    }
    if (look.toggle.pending) {
        look.detail = {Text::tr("Switching…"), {}, &Colors::muted};
    }
    look.tip = withoutEmpty(tip).join('\n');
    return look;
}

} // namespace redoweave::ui
