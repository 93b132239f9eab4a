#include "engine/features/compare/VerificationRecord.h"

#include "engine/base/Lists.h"
#include "engine/base/notices/Comparisons.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

/// Limits the notices, since every snapshot carries them, also to other sites.
constexpr std::size_t mostNotices = 12;
constexpr std::uint64_t failuresToAlert = 3;

/// Empty if a fault may be any origin's.
std::set<std::string> originsAtFault(const std::vector<Assessment>& parts) {
    std::set<std::string> origins;
    for (const Assessment& part : parts) {
        if (part.isFaulty() && part.faultyOrigins.empty()) {
            return {};
        }
        origins.insert(part.faultyOrigins.begin(), part.faultyOrigins.end());
    }
    return origins;
}

/// A table that could not be compared in full has not shown that its fault is gone.
void replace(Assessment& known, Assessment latest) {
    if (latest.skipped && !latest.isFaulty() && known.isFaulty()) {
        latest.counts = known.counts;
        latest.wrong = known.wrong;
        latest.faults = known.faults;
        latest.faultyOrigins = known.faultyOrigins;
    } else if (latest.skipped && known.isFaulty()) {
        latest.faultyOrigins = originsAtFault({latest, known});
    }
    known = std::move(latest);
}

void addFaults(const std::string& table, const Assessment& assessment, std::vector<Notice>& faults) {
    faults.insert(faults.end(), assessment.faults.begin(), assessment.faults.end());
    if (const RowCounts& wrong = assessment.wrong; wrong != RowCounts()) {
        faults.push_back(notices::verifiedRowsDiffer(table, wrong.missing, wrong.different, wrong.extra));
    }
}

void shorten(std::vector<Notice>& list) {
    if (const std::size_t all = list.size(); all > mostNotices) {
        list.resize(mostNotices - 1);
        list.push_back(notices::verifiedMore(all - list.size()));
    }
}

} // namespace

void VerificationRecord::advance(const Assessments& slice, const std::optional<SliceCursor>& rest, Time now) {
    Round& walk = round.value();
    for (const auto& [table, assessment] : slice) {
        walk.found[table].add(assessment);
    }
    const auto isPassed = [&](const std::string& table) {
        return table >= walk.cursor.table && (!rest || table < rest->table) &&
               (walk.only.empty() || std::count(walk.only.begin(), walk.only.end(), table) > 0);
    };
    // A table that the round has passed without finding it is no longer replicated.
    std::erase_if(tables,
                  [&](const auto& entry) { return isPassed(entry.first) && !walk.found.contains(entry.first); });
    for (const auto& [table, assessment] : walk.found) {
        if (isPassed(table)) {
            replace(tables[table], assessment);
        }
    }
    std::erase_if(walk.found, [&](const auto& entry) { return !rest || entry.first != rest->table; });
    failures = 0;
    failure.reset();
    if (rest) {
        walk.cursor = *rest;
    } else {
        ended = walk.only.empty() ? now : ended;
        round.reset();
    }
}

void VerificationRecord::adopt(const Assessments& comparison, bool whole, Time now) {
    if (whole) {
        round.emplace();
        advance(comparison, std::nullopt, now);
        return;
    }
    for (const auto& [table, assessment] : comparison) {
        replace(tables[table], assessment);
        if (round && round->found.erase(table) > 0) { // The partial result is out of date, so the table is begun again.
            round->cursor = {table};
        }
    }
}

void VerificationRecord::fail(const Notice& why, Time now) {
    failingSince = failures++ == 0 ? now : std::min(failingSince, now);
    failure = why;
}

std::vector<std::string> VerificationRecord::tablesToRecheck() const {
    return allWhere(keysOf(tables), [&](const std::string& table) {
        const Assessment& assessment = tables.at(table);
        return assessment.isFaulty() || assessment.skipped || assessment.provisional;
    });
}

std::set<std::string> VerificationRecord::faultyOrigins() const {
    const auto assessmentOf = [](const auto& entry) { return entry.second; };
    return originsAtFault(
        concatenated(mapEach(tables, assessmentOf), mapEach(round ? round->found : Assessments(), assessmentOf)));
}

Verification VerificationRecord::summary(Duration patience, Time now) const {
    using Result = Verification::Result;
    Verification shown{.ended = ended, .obstacle = failure};
    Assessments latest = tables;
    for (const auto& [table, part] : round ? round->found : Assessments()) {
        if (part.isFaulty() && !latest[table].isFaulty()) {
            latest[table] = part;
        }
    }
    for (const auto& [table, assessment] : latest) {
        shown.tables += assessment.compared ? 1 : 0;
        shown.counts += assessment.counts;
        addFaults(table, assessment, shown.faults);
        shown.omissions.insert(shown.omissions.end(), assessment.omissions.begin(), assessment.omissions.end());
    }
    shorten(shown.faults);
    shorten(shown.omissions);
    const bool failing = failures >= failuresToAlert && now - failingSince >= patience;
    if (!shown.faults.empty()) {
        shown.result = Result::Differs;
        if (failing) {
            shown.faults.push_back(notices::verificationFailing());
            shown.faults.push_back(failure.value());
        }
    } else if (failing) {
        shown.result = Result::Failing;
    } else if (!ended || (shown.tables == 0 && !shown.omissions.empty())) {
        shown.result = Result::Unverified;
    } else {
        shown.result = shown.omissions.empty() ? Result::Equal : Result::Partial;
    }
    return shown;
}

} // namespace redoweave::comparing
