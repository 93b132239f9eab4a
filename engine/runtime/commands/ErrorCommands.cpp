#include "engine/api/ErrorCommands.h"

#include "engine/base/Lists.h"
#include "engine/base/notices/Replication.h"
#include "engine/features/LookUp.h"
#include "engine/runtime/EngineCore.h"

namespace redoweave::command {

std::vector<QueuedError> ListErrors::run(EngineCore& engine) {
    std::vector<QueuedError> all;
    for (auto& [name, apply] : engine.graph.applies) {
        if (!engine.running) {
            apply.peek(); // A target that cannot be read must not pass for one with no errors.
        }
        appendAll(all, apply.errors());
    }
    return all;
}

std::vector<QueuedError> SettleErrors::run(EngineCore& engine) const {
    std::set<std::string> applies;
    for (const QueuedError& error : ListErrors::run(engine)) {
        if (id.value_or(error.id) == error.id) {
            applies.insert(error.apply);
        }
    }
    if (id && applies.empty()) {
        throw Error(notices::noSuchError(*id));
    }
    std::vector<QueuedError> failed;
    for (const std::string& apply : applies) {
        appendAll(failed, engine.graph.applies.at(apply).settleErrors(id, retry,
                                                                      {id ? edits : std::vector<ValueEdit>(), method}));
        engine.verifier.recheckSoon(apply);
    }
    return failed;
}

ErrorDetail DescribeError::run(EngineCore& engine) const {
    const auto apply = engine.graph.applies.find(applyOfError(id));
    if (apply == engine.graph.applies.end() || apply->second.errors().empty()) {
        throw Error(notices::noSuchError(id));
    }
    return apply->second.describeError(id, from, count);
}

std::vector<ResolvedConflict> ListConflicts::run(EngineCore& engine) const {
    return lookUp(engine.graph.applies, apply, notices::noSuchApply).conflicts(before);
}

void ClearConflicts::run(EngineCore& engine) const {
    lookUp(engine.graph.applies, apply, notices::noSuchApply).clearConflicts(through);
}

} // namespace redoweave::command
