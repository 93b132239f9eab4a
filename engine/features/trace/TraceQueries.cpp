#include "engine/features/trace/TraceQueries.h"

#include "engine/api/EnteredValue.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Tracing.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::size_t mostConflicts = 20'000;
constexpr std::uint64_t changesInPage = 2000;
/// Bounds the search, since DescribeError tries the whole entry again for each page.
constexpr std::uint64_t mostErrorChanges = 10 * changesInPage;

bool sameRow(const ChangeDetail& left, const ChangeDetail& right) {
    const std::vector<LoggedValue> one = identityOf(left);
    const std::vector<LoggedValue> other = identityOf(right);
    return sql::sameName(left.table, right.table) &&
           std::ranges::equal(one, other, [](const LoggedValue& a, const LoggedValue& b) { return a.text == b.text; });
}

} // namespace

const TraceQueries::QueriedStanding& TraceQueries::standingOf(const std::string& element, const std::string& capture) {
    const auto [entry, isNew] = m_standings.try_emplace({element, capture});
    QueriedStanding& standing = entry->second;
    try {
        if (isNew) {
            standing = {m_client.ask(command::ReadStreamProgress{element, capture})};
            for (const RuleEra& era : standing.eras) {
                standing.ways.push_back(era.rules.empty() ? std::vector<ElementRules>() : parseRules(era.rules));
            }
        }
    } catch (const Error& error) {
        standing.failure = error.notice();
    }
    return standing;
}

std::vector<Notice> TraceQueries::failures() const {
    std::vector<Notice> all;
    for (const auto& [asked, standing] : m_standings) {
        if (standing.failure) {
            appendOnce(all, *standing.failure);
        }
    }
    return all;
}

Condition TraceQueries::conditionOf(const std::string& element, const std::string& origin) const {
    if (const auto apply = m_snapshot.applies.find(element); apply != m_snapshot.applies.end()) {
        const auto own = apply->second.origins.find(origin);
        return own != apply->second.origins.end() ? own->second.condition : apply->second.condition;
    }
    if (const auto capture = m_snapshot.captures.find(element); capture != m_snapshot.captures.end()) {
        return capture->second.condition;
    }
    return entryOrDefault(m_snapshot.propagations, element).condition;
}

std::vector<Notice> TraceQueries::reasonsToWait(const std::string& element, const std::string& origin) const {
    const Condition condition = conditionOf(element, origin);
    if (condition.notice && (condition.state == State::Failed || condition.state == State::Retrying)) {
        return {notices::waitsBehindFailure(), *condition.notice};
    }
    if (condition.notice && condition.state != State::Running) {
        return {*condition.notice};
    }
    if (condition.state == State::Disabled || condition.state == State::Stopped) {
        return {condition.state == State::Disabled ? notices::waitsForSwitch() : notices::waitsForEngine()};
    }
    const auto propagation = m_snapshot.propagations.find(element);
    if (condition.state == State::Waiting && propagation != m_snapshot.propagations.end() &&
        propagation->second.window) {
        return {notices::waitsForWindow(utcText(propagation->second.window->opens))};
    }
    return {notices::waitsItsTurn()};
}

std::vector<ResolvedConflict> TraceQueries::conflictsOf(const std::string& apply, const std::string& origin, Scn scn,
                                                        const ChangeDetail& change) {
    const auto [entry, isNew] = m_conflicts.try_emplace(apply);
    std::vector<ResolvedConflict>& all = entry->second;
    for (bool more = isNew; more && all.size() < mostConflicts;) {
        const std::vector<ResolvedConflict> page =
            m_client.ask(command::ListConflicts{apply, all.empty() ? std::nullopt : std::optional(all.back().number)});
        all.insert(all.end(), page.begin(), page.end());
        more = !page.empty();
    }
    std::vector<ResolvedConflict> found;
    std::ranges::copy_if(all, std::back_inserter(found), [&](const ResolvedConflict& conflict) {
        return conflict.scn == scn && conflict.origin == origin && sameRow(conflict.change, change);
    });
    return found;
}

bool TraceQueries::holds(const QueuedError& error, const ChangeDetail& change) {
    for (std::uint64_t from = 0; sql::sameName(error.table, change.table); from += changesInPage) {
        const ErrorDetail detail = m_client.ask(command::DescribeError{error.id, from, changesInPage});
        // Where so many rows of a table have failed, it is most likely all of them.
        if (detail.total > mostErrorChanges ||
            std::ranges::any_of(detail.changes, [&](const ChangeDetail& other) { return sameRow(other, change); })) {
            return true;
        }
        if (from + changesInPage >= detail.total) {
            break;
        }
    }
    return false;
}

} // namespace redoweave
