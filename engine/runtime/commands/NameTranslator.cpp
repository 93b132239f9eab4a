#include "engine/runtime/commands/NameTranslator.h"

#include "engine/api/FieldVisitor.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Deliveries.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Groups.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Sites.h"
#include "engine/runtime/commands/Commands.h"
#include "engine/topology/StoredNames.h"

#include <utility>

namespace redoweave {
namespace {

/// The indexes of a notice's arguments that are element names, or lists of them. A table may have the name of a node,
/// so the values alone cannot tell.
std::vector<std::size_t> namesAmongArguments(const Notice& notice) {
    using namespace notices;
    const auto isOneOf = [&](const auto&... kinds) { return (kinds.matches(notice) || ...); };
    if (isOneOf(queueFull, nothingHeld, streamReplaced, streamOfAnother, streamWentBack, targetBehind, scheduleOff,
                awaitsCapture, awaitsOrigin, copyAdvised, payloadRefused, enqueueRefused, unknownDirectory,
                outboxStranded, messagesReplaced, messagesGone, rewindOutOfRange, mailboxLost, sitesDisagree,
                onOtherSite, holdEnded, stalenessAlert, membersAway, nothingToCompare, comparisonOvertaken,
                comparisonKeptWaiting, repairUnderWay, verificationGaveWay, rowsWithheld, columnInDoubt, tableInDoubt,
                ruleLostTable, ruleLostColumn, holdsTable, holdsRows, holdsValues, holdsOldTypes,
                verifiedOriginDiffers)) {
        return {0};
    }
    if (isOneOf(noSuchSwitch, noSuchApply, noSuchCapture, noSuchQueue, noSuchClient, noSuchPropagation, noSuchStream,
                copiesOverlap, nameOneMember)) {
        return {0, 1};
    }
    if (isOneOf(tableShared, tableSharedByOrigins, tableFilledHere, busFull, comparedForeignRows, comparedCopying,
                comparedKeepsDeleted, comparedKeepsOthers, comparedErrorsAtOrigin)) {
        return {1, 2};
    }
    return comparedByChange.matches(notice) ? std::vector<std::size_t>{1} : std::vector<std::size_t>();
}

using NewNameOf = std::function<std::string(const std::string&)>;

/// Renames one name, or several with `separator` between.
std::string renamed(const std::string& text, std::string_view separator, const NewNameOf& newNameOf) {
    std::string whole = newNameOf(text);
    const std::size_t at = whole == text && !separator.empty() ? text.find(separator) : std::string::npos;
    if (at == std::string::npos) {
        return whole;
    }
    return newNameOf(text.substr(0, at)) + std::string(separator) +
           renamed(text.substr(at + separator.size()), separator, newNameOf);
}

/// Replaces the element names in a value: those in its notices, and in the fields that are marked with Holds.
FieldVisitor renamer(const NewNameOf& newNameOf) {
    const auto renameText = [newNameOf](std::string& text, Holds holds) {
        if (holds == Holds::Name || holds == Holds::QueueName) {
            text = renamed(text, holds == Holds::QueueName ? "/" : "", newNameOf);
        } else if (holds == Holds::ErrorId && applyOfError(text) != text) {
            const std::string apply = applyOfError(text);
            text.replace(0, apply.size(), newNameOf(apply));
        }
    };
    const auto renameNotice = [newNameOf, renameText](Notice& notice) {
        notice.element = newNameOf(notice.element);
        for (const std::size_t index : namesAmongArguments(notice)) {
            if (index < notice.arguments.size()) {
                notice.arguments[index] = renamed(notice.arguments[index], ", ", newNameOf);
            }
        }
        if (notices::noSuchError.matches(notice) && !notice.arguments.empty()) {
            renameText(notice.arguments.front(), Holds::ErrorId);
        }
    };
    return {renameNotice, renameText};
}

FieldVisitor showing(const StoredNames& names) {
    return renamer([&names](const std::string& stored) { return names.shown(stored); });
}

FieldVisitor storing(const StoredNames& names) {
    return renamer([&names](const std::string& name) {
        const std::string stored = names.stored(name);
        return names.shown(stored) == name ? stored : throw Error(notices::renamedSince(name, names.shown(stored)));
    });
}

} // namespace

Snapshot NameTranslator::snapshot() {
    Snapshot snapshot = m_inner.snapshot();
    if (const StoredNames names = m_engine.names(); !names.empty()) {
        showing(names)({}, snapshot);
    }
    return snapshot;
}

Answer NameTranslator::execute(const Command& command) {
    if (command.route().effect == Effect::AdoptsFile) {
        auto changed = m_inner.execute(command).get<std::vector<std::string>>();
        showing(m_engine.names())({}, changed, Holds::Name);
        return Answer(std::move(changed));
    }
    const StoredNames names = m_engine.names();
    if (names.empty()) {
        return m_inner.execute(command);
    }
    return visitCommand<Answer>(command, [&](auto stored) {
        storing(names)({}, stored);
        try {
            auto answer = m_inner.ask(stored);
            showing(names)({}, answer);
            return Answer(std::move(answer));
        } catch (const Error& error) {
            Notice notice = error.notice();
            showing(names)({}, notice);
            throw Error(notice);
        }
    });
}

} // namespace redoweave
