#include "app/cli/Report.h"

#include "app/cli/Output.h"
#include "engine/topology/Spelling.h"

#include <fmt/core.h>

#include <array>
#include <ctime>

namespace redoweave::cli {
namespace {

using namespace std::chrono_literals;

std::string stampOf(Time time) {
    const std::time_t whole = std::chrono::system_clock::to_time_t(time);
    std::tm local{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T", ::localtime_r(&whole, &local))};
}

/// "element: state. Cause. Remedy.", with whichever parts there are.
std::string lineOf(const std::string& element, std::optional<State> state, const std::optional<Notice>& notice) {
    return fmt::format("{}{}{}{}{}", element, element.empty() ? "" : ": ", state ? nameOf(*state) : "",
                       state && notice ? ". " : "", notice ? describe(*notice) : "");
}

template <typename Status>
void addTroubles(std::vector<std::string>& lines, const std::map<std::string, Status>& statuses) {
    for (const auto& [name, status] : statuses) {
        if (status.condition.notice) {
            lines.push_back(lineOf(name, status.condition.state, status.condition.notice));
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
    addTroubles(lines, snapshot.captures);
    addTroubles(lines, snapshot.propagations);
    addTroubles(lines, snapshot.applies);
    for (const auto& [name, apply] : snapshot.applies) {
        for (const auto& [node, origin] : apply.origins) {
            if (origin.condition.notice && origin.condition.notice != apply.condition.notice) {
                lines.push_back(
                    lineOf(fmt::format("{}, from {}", name, node), origin.condition.state, origin.condition.notice));
            }
        }
    }
    return lines;
}

Journal::~Journal() {
    showPassingLine({});
}

void Journal::follow(const Snapshot& snapshot) {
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

void Journal::showProgress(const Snapshot& snapshot) {
    std::vector<std::string> parts;
    addCopies(parts, snapshot.captures);
    addCopies(parts, snapshot.applies);
    const std::string progress = parts.empty() ? "" : "Copying: " + joined(parts, "; ");
    if (progress == m_progress) {
        return;
    }
    if (outputIsTerminal()) {
        showPassingLine(progress);
    } else if (snapshot.time < m_nextProgressLine) {
        return;
    } else if (!progress.empty()) {
        say(stampOf(snapshot.time) + " " + progress);
        m_nextProgressLine = snapshot.time + 2s;
    }
    m_progress = progress;
}

} // namespace redoweave::cli
