#include "app/cli/output/Report.h"

#include "app/cli/output/Output.h"
#include "engine/base/notices/Sites.h"
#include "engine/platform/StandardStreams.h"
#include "engine/topology/Spelling.h"

#include <fmt/core.h>

namespace redoweave::cli {
namespace {

/// "element: state. Cause. Remedy.", with whichever parts there are.
std::string lineOf(const std::string& element, std::optional<State> state, const std::optional<Notice>& notice) {
    return fmt::format("{}{}{}{}{}", element, element.empty() ? "" : ": ", state ? nameOf(*state) : "",
                       state && notice ? ". " : "", notice ? describe(*notice) : "");
}

std::string lineOf(const std::string& element, const Condition& condition) {
    const std::optional<Retry>& retry = condition.retry;
    return lineOf(element, condition.state, condition.notice) +
           (retry ? fmt::format(" Failed tries: {}. Next try: {}.", retry->count, stampOf(retry->next)) : "");
}

template <typename Status>
void addTroubles(std::vector<std::string>& lines, const std::map<std::string, Status>& statuses,
                 const Snapshot& snapshot) {
    // A site that is out of reach has one line for all its elements. A link may also hear nothing from one that is not.
    const auto hasOwnLine = [&](const Notice& notice) {
        const auto site = notice.arguments.empty() ? snapshot.sites.end() : snapshot.sites.find(notice.arguments[0]);
        return notices::siteSilent.matches(notice) && site != snapshot.sites.end() && site->second.trouble;
    };
    for (const auto& [name, status] : statuses) {
        if (status.condition.notice && !hasOwnLine(*status.condition.notice)) {
            lines.push_back(lineOf(name, status.condition));
        }
    }
}

template <typename Status>
void addCopies(std::vector<std::string>& parts, const std::map<std::string, Status>& statuses) {
    for (const auto& [name, status] : statuses) {
        if (const auto& copy = status.copy) {
            parts.push_back(fmt::format("{} {:.0f}% ({} rows{}{})", name, copy->fraction * 100, copy->messages,
                                        copy->table.empty() ? "" : ", at ", copy->table));
        }
    }
}

} // namespace

std::vector<std::string> troublesIn(const Snapshot& snapshot) {
    std::vector<std::string> lines;
    for (const auto& [name, site] : snapshot.sites) {
        if (site.trouble) {
            lines.push_back(lineOf("site " + name, std::nullopt, site.trouble));
        }
    }
    for (const Notice& alert : snapshot.alerts) {
        lines.push_back(lineOf(alert.element, std::nullopt, alert));
    }
    addTroubles(lines, snapshot.captures, snapshot);
    addTroubles(lines, snapshot.propagations, snapshot);
    addTroubles(lines, snapshot.applies, snapshot);
    addTroubles(lines, snapshot.clients, snapshot);
    for (const auto& [name, apply] : snapshot.applies) {
        for (const auto& [node, origin] : apply.origins) {
            if (origin.condition.notice && origin.condition.notice != apply.condition.notice) {
                lines.push_back(lineOf(fmt::format("{}, from {}", name, node), origin.condition));
            }
        }
    }
    return lines;
}

std::string awaitedIn(const BarrierState& state, const Snapshot& snapshot) {
    const auto isOff = [](const auto& statuses, const std::string& name) {
        return statuses.contains(name) && !statuses.at(name).enabled;
    };
    std::vector<std::string> parts;
    for (const std::string& name : state.waitingFor) {
        const auto wire = snapshot.propagations.find(name);
        const State its = wire != snapshot.propagations.end() ? wire->second.condition.state : State::Running;
        if (isOff(snapshot.captures, name) || isOff(snapshot.propagations, name) || isOff(snapshot.applies, name) ||
            isOff(snapshot.schedules, name) || isOff(snapshot.clients, name)) {
            parts.push_back(name + " (switched off)");
        } else if (its == State::Disabled) {
            parts.push_back(name + " (its schedule is switched off)");
        } else if (const std::optional<ScheduleWindow>& window =
                       its == State::Waiting ? wire->second.window : std::nullopt) {
            parts.push_back(fmt::format("{} (its window opens at {})", name, stampOf(window->opens)));
        } else {
            parts.push_back(name + (its == State::Waiting ? " (its last window has closed)" : ""));
        }
    }
    return parts.empty() ? "changes on their way" : joined(parts);
}

EventPrinter::~EventPrinter() {
    showProgressLine({});
}

void EventPrinter::follow(const Snapshot& snapshot) {
    for (const Event& event : snapshot.events) {
        if (event.number > m_lastEvent + 1) {
            say(fmt::format("{} ({} events came too fast to log)", stampOf(event.time),
                            event.number - m_lastEvent - 1));
        }
        if (event.number > m_lastEvent) {
            say(stampOf(event.time) + " " + lineOf(event.element, event.state, event.notice));
            m_lastEvent = event.number;
            m_progress.clear(); // On a terminal, the line has just been overwritten.
        }
    }
    showProgress(snapshot);
}

void EventPrinter::showProgress(const Snapshot& snapshot) {
    std::vector<std::string> parts;
    addCopies(parts, snapshot.captures);
    addCopies(parts, snapshot.applies);
    const std::string progress = parts.empty() ? "" : "Copying: " + joined(parts, "; ");
    if (progress == m_progress) {
        return;
    }
    if (outputIsTerminal()) {
        showProgressLine(progress);
    } else if (snapshot.time < m_nextProgressLine) {
        return;
    } else if (!progress.empty()) {
        say(stampOf(snapshot.time) + " " + progress);
        m_nextProgressLine = snapshot.time + 2s;
    }
    m_progress = progress;
}

} // namespace redoweave::cli
