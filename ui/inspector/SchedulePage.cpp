#include "engine/topology/ScheduleWindows.h"
#include "engine/topology/Units.h"
#include "ui/inspector/Pages.h"

#include <QDateTime>
#include <QLocale>
#include <QTimeZone>

namespace redoweave::ui {
namespace {

constexpr Duration day = 24h;

struct Preset {
    QString name;
    Duration phase{0}; ///< The start's offset from midnight on a Thursday, as 1970-01-01 was one.
    std::optional<Duration> duration;
    std::optional<Duration> every;
};

std::vector<Preset> presets() {
    return {{Text::tr("Always open")},
            {Text::tr("Nightly, 22:00 to 06:00"), 22h, 8h, day},
            {Text::tr("Hourly, for 5 minutes"), 0h, 5min, 1h},
            {Text::tr("Weekends"), 2 * day, 2 * day, 7 * day}};
}

bool fits(const Preset& preset, const Schedule& schedule) {
    return schedule.duration == preset.duration && schedule.every == preset.every &&
           schedule.start.has_value() == preset.every.has_value() &&
           (!preset.every || schedule.start->wall.time_since_epoch() % *preset.every == preset.phase);
}

/// The last choice stands for any schedule that matches no preset. Choosing it changes nothing.
FormField<int> presetField(const SpecPath<Schedule>& schedule) {
    const auto get = [all = presets()](const Schedule& value) {
        const auto fitting = indexWhere(all, [&](const Preset& preset) { return fits(preset, value); });
        return static_cast<int>(fitting.value_or(all.size()));
    };
    const auto set = [all = presets()](Schedule& value, int index) {
        if (static_cast<std::size_t>(index) >= all.size()) {
            return;
        }
        const Preset& preset = all[static_cast<std::size_t>(index)];
        value.duration = preset.duration;
        value.every = preset.every;
        value.start.reset();
        if (preset.every) {
            // Start yesterday or earlier in every time zone, so that a window which is open now counts.
            const Duration past = Clock().now().time_since_epoch() - day - preset.phase;
            value.start = ScheduleTime{Time(past - past % *preset.every + preset.phase)};
        }
    };
    return schedule.derivedField<int>("preset", get, set);
}

QDateTime shown(Time time, const std::string& zone) {
    const QDateTime local =
        QDateTime::fromSecsSinceEpoch(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count());
    const QTimeZone there(QByteArray::fromStdString(zone));
    return zone.empty() || !there.isValid() ? local : local.toTimeZone(there);
}

QString windowText(const ScheduleWindow& window, const Schedule& schedule, Time now) {
    const QDateTime opens = shown(window.opens, schedule.timeZone);
    const QString clock =
        opens.time().second() != 0 || schedule.duration.value_or(1min) % 1min != 0s ? "HH:mm:ss" : "HH:mm";
    const QString date =
        (opens.date().year() == QDate::currentDate().year() ? Text::tr("ddd d MMM") : Text::tr("d MMM yyyy")) + " ";
    if (!window.closes) {
        return window.opens <= now ? Text::tr("Open now, and it stays open")
                                   : Text::tr("From %1 on").arg(QLocale().toString(opens, date + clock));
    }
    const QDateTime closes = shown(*window.closes, schedule.timeZone);
    const QString end = QLocale().toString(closes, (*window.closes - window.opens < day ? "" : date) + clock);
    return window.opens <= now ? Text::tr("Open now, until %1").arg(end)
                               : QLocale().toString(opens, date + clock) + " – " + end;
}

/// The element's window as the running engine reports it. Nullopt if the draft changes the element.
std::optional<ScheduleWindow> reportedWindow(const Workspace& workspace, const std::string& element) {
    const ScheduleStatus* schedule = statusIn(workspace.snapshot().schedules, element);
    const PropagationStatus* wire = workspace.statusOf(&Snapshot::propagations, element);
    if (!workspace.snapshot().running || workspace.draftElements().contains(element)) {
        return std::nullopt;
    }
    if (schedule != nullptr) {
        return schedule->window;
    }
    return wire != nullptr ? wire->window : std::nullopt;
}

QString nextWindowsText(const Workspace& workspace, const SpecPath<Schedule>& place) {
    const Schedule schedule = place.valueIn(workspace.topology());
    const Time now = Clock().now();
    const std::optional<ScheduleWindow> reported = reportedWindow(workspace, place.element);
    if (!schedule.start && schedule.duration && !reported) {
        return Text::tr("Its windows count from when it first runs.");
    }
    QStringList lines;
    for (Time from = now; lines.size() < 4;) {
        const std::optional<ScheduleWindow> window = windowAt(schedule, from, reported ? reported->opens : now);
        if (window) {
            lines << windowText(*window, schedule, now);
        }
        if (!window || !window->closes) {
            break;
        }
        from = *window->closes;
    }
    return lines.isEmpty() ? Text::tr("No window is left, so nothing will be sent.") : lines.join('\n');
}

std::string momentText(const std::optional<ScheduleTime>& moment) {
    std::string text = moment ? formatScheduleTime(*moment) : "";
    std::ranges::replace(text, 'T', ' ');
    return text.size() == 19 && text.ends_with(":00") ? text.substr(0, 16) : text;
}

QStringList zoneNames() {
    QStringList names = toQtList(QTimeZone::availableTimeZoneIds(), [](const QByteArray& id) { return QString(id); });
    names.removeIf([](const QString& name) { return !name.contains('/') && name != "UTC"; });
    return names;
}

/// The choices are: its own, each shared schedule, and a new one.
FormField<int> sharingField(const SpecPath<ScheduleChoice>& choice) {
    const auto get = [choice](const Topology& topology) {
        const std::string name = choice.valueIn(topology).shared;
        if (const ScheduleSpec* shared = named(topology.schedules, name)) {
            return 1 + static_cast<int>(shared - topology.schedules.data());
        }
        return name.empty() ? 0 : -1;
    };
    const auto set = [choice](Topology& topology, int chosen) {
        PropagationSpec* wire = named(topology.propagations, choice.element);
        if (wire == nullptr) {
            return;
        }
        const Schedule current = topology.scheduleOf(*wire);
        const auto index = static_cast<std::size_t>(chosen);
        if (index > topology.schedules.size()) {
            topology.schedules.push_back({unusedName(topology, "schedule"), current});
        }
        wire->schedule =
            index == 0 ? ScheduleChoice{current} : ScheduleChoice{.shared = topology.schedules.at(index - 1).name};
    };
    return {choice.element, choice.key, get, set};
}

} // namespace

void addSchedule(Form& form, const SpecPath<Schedule>& schedule) {
    const Workspace& workspace = form.workspace();
    form.addChoice(Text::tr("Window"), presetField(schedule), nameList(presets()) << Text::tr("As set below"),
                   Text::tr("Outside its windows, messages wait in the queue."));
    const auto whyNotMoment = [](const std::string& text) {
        return text.empty() || parseScheduleTime(text)
                   ? QString()
                   : Text::tr("Write a time as 22:00, or with its date as 2027-01-31 22:00.");
    };
    form.addText(Text::tr("First opens"),
                 schedule.field("start", &Schedule::start).as<std::string>(momentText, parseScheduleTime),
                 {Text::tr("At the first start"),
                  Text::tr("A date and a time, in the schedule's time zone."),
                  {},
                  whyNotMoment});
    form.addDuration(Text::tr("Stays open"), orAbsent(schedule.field("duration", &Schedule::duration)),
                     Text::tr("How long each window lasts. Enter 0 for one that never closes."), Text::tr("Forever"));
    form.addDuration(Text::tr("Opens every"), orAbsent(schedule.field("every", &Schedule::every)),
                     Text::tr("A window that repeats in whole days keeps its local time. Enter 0 to open once."),
                     Text::tr("Once"));
    const auto whyNotZone = [](const std::string& name) {
        return isTimeZone(name) ? QString()
                                : Text::tr("There is no time zone %1. Choose one from the list.").arg(toQt(name));
    };
    form.addText(Text::tr("Time zone"), schedule.field("time_zone", &Schedule::timeZone),
                 {Text::tr("This machine's"), {}, zoneNames, whyNotZone});
    form.addDuration(Text::tr("Latency"), schedule.field("latency", &Schedule::latency),
                     Text::tr("How long a message waits for others to go with."), Text::tr("At once"));
    form.addHeading(Text::tr("Next windows"));
    QLabel* next = paragraph({});
    form.addWide(next);
    form.follow([&workspace, schedule, next] { next->setText(nextWindowsText(workspace, schedule)); });
}

void addWireSchedule(Form& form, const std::string& propagation) {
    const auto choice = specPath(&Topology::propagations, propagation).member("schedule", &PropagationSpec::schedule);
    const auto shared = [&form, choice] { return choice.valueIn(form.topology()).shared; };
    QStringList choices = QStringList{Text::tr("Its own")} + nameList(form.topology().schedules);
    form.addChoice(Text::tr("Schedule"), sharingField(choice), choices << Text::tr("Share as a new schedule"),
                   Text::tr("A shared schedule serves several wires, and has a switch that holds them all."),
                   sharedButton(form, shared));
    form.addRemark([&form, shared, propagation] { return sharingText(form.topology(), shared(), propagation); });
    const auto fill = [choice, shared](Form& section) {
        if (shared().empty()) {
            addSchedule(section, choice.member({}, &ScheduleChoice::own));
        } else if (named(section.topology().schedules, shared()) != nullptr) {
            addState(section, shared());
            addSchedule(section, specPath(&Topology::schedules, shared()).member({}, &ScheduleSpec::schedule));
        }
    };
    form.addSection([shared] { return "schedule " + toQt(shared()); }, fill);
}

} // namespace redoweave::ui
