#include "engine/apply/Apply.h"
#include "engine/base/Error.h"
#include "engine/base/Lists.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Servers.h"

#include <algorithm>
#include <array>

// The part of Apply that carries out commands. They run on their caller's thread, between two steps.

namespace redoweave {
namespace {

/// A retry counts as consent only where the error said that it would.
bool asksForConsent(const ErrorEntry& entry) {
    using namespace notices;
    const std::array kinds{&tableFilledHere,    &tableSharedByOrigins, &columnRetyped,          &typeAltered,
                           &keyAltered,         &tableDropped,         &updateWithoutOldValues, &uniqueValueCrossed,
                           &addedColumnCrossed, &changesCrossed};
    return std::ranges::any_of(kinds, [&](const NoticeKind* kind) { return kind->matches(entry.conflict.notice); });
}

} // namespace

std::string Apply::idOf(const ErrorEntry& entry) const {
    return queuedErrorOf(name(), entry).id;
}

void Apply::command(const std::function<void()>& action) {
    betweenSteps([&] {
        m_inCommand = true;
        open();
        target();
        std::ranges::for_each(m_appliers, &StreamApplier::makeDue);
        action();
        std::ranges::for_each(m_appliers, &StreamApplier::makeDue);
        m_lastWork = std::chrono::steady_clock::now();
        forwardOutboxes();
        m_state.conflicts = m_target->conflictCount();
        publishErrors();
        const Condition worst = publish(true);
        if (started() && enabled()) {
            setCondition(worst);
        } else {
            release();
        }
    });
}

bool Apply::catchUp() {
    int turns = 0;
    if (enabled()) {
        command([&] {
            // Joining a stream takes a turn of its own.
            while (turns < 4 && advanceStreams()) {
                ++turns;
            }
        });
    }
    return turns > 0;
}

std::vector<QueuedError> Apply::settleErrors(const std::optional<std::string>& id, bool retry,
                                             const QueuedTransaction::Decision& decision) {
    std::vector<QueuedError> failed;
    command([&] {
        std::set<std::string> tried;
        std::vector<ErrorEntry> deleted;
        for (const ErrorEntry& entry : std::vector(m_state.errors)) {
            if (concerns(entry.stream) && id.value_or(idOf(entry)) == idOf(entry)) {
                tried.insert(idOf(entry));
                if (!retry) {
                    queued(entry).remove();
                    deleted.push_back(entry);
                } else if (queued(entry).retry({decision.edits, decision.method, asksForConsent(entry)})) {
                    m_advanced.insert(applierOf(entry.stream));
                }
            }
        }
        m_history.addDeleted(deleted);
        publishErrors();
        failed = allWhere(errors(), [&](const QueuedError& error) { return tried.contains(error.id); });
    });
    return failed;
}

void Apply::requestCopy(const std::vector<std::string>& tables) {
    command([&] {
        for (Progress& progress : m_state.progress) {
            const StreamApplier* applier = applierOf(progress.stream);
            const std::optional<Notice> trouble = applier != nullptr ? applier->condition().notice : std::nullopt;
            if (applier == nullptr ||
                (progress.stream.messages && !(trouble && notices::messagesGone.matches(*trouble)))) {
                continue;
            }
            askForCopy(progress, progress.stream.messages ? tables : applier->originTables(tables));
            m_target->commitProgress(progress);
        }
        // Nothing that errors would change survives a replacement, and any whole copy makes up for a gap.
        for (const ErrorEntry& entry : tables.empty() ? m_state.errors : std::vector<ErrorEntry>()) {
            if (concerns(entry.stream) && (m_plan.spec.instantiate == Instantiate::Replace ||
                                           notices::changesLost.matches(entry.conflict.notice))) {
                queued(entry).remove();
            }
        }
    });
}

void Apply::writeDirectly(const TargetFactory& factory, const ApplySpec& spec,
                          const std::function<void(TargetSession&)>& action) {
    betweenSteps([&] {
        release();
        m_inCommand = true;
        TargetSession session(factory, spec, m_targetContext, m_context.remark);
        action(session);
    });
}

ErrorDetail Apply::describeError(const std::string& id, std::uint64_t from, std::uint64_t count) {
    ErrorDetail detail;
    command([&] {
        const ErrorEntry* entry = firstWhere(m_state.errors, [&](const ErrorEntry& each) { return idOf(each) == id; });
        if (entry == nullptr || !concerns(entry->stream)) {
            throw Error(notices::noSuchError(id));
        }
        detail = queued(*entry).describe(from, count);
    });
    return detail;
}

/// Before the first step of a running apply, the count has to be read from the target.
bool Apply::hasConflicts() const {
    const bool unread = started() && !m_stepped && !condition().notice;
    return (unread ? storedState().conflicts : status().conflicts) > 0;
}

std::vector<ResolvedConflict> Apply::conflicts(std::optional<std::uint64_t> before) {
    std::vector<ResolvedConflict> page;
    if (hasConflicts()) {
        command([&] { page = m_target->conflictLog().page(before); });
    }
    return page;
}

void Apply::clearConflicts(std::uint64_t through) {
    if (hasConflicts()) {
        command([&] {
            m_target->begin({}, {});
            m_target->clearConflicts(through);
            m_target->commit();
        });
    }
}

} // namespace redoweave
