#pragma once

#include "engine/api/Snapshot.h"

namespace redoweave::ui {

/// The rule alerts of each capture and apply that has any: a rule that no longer protects anything, rows that wait for
/// a decision, or a target that holds what edited rules no longer allow.
std::map<std::string, std::vector<Notice>> ruleAlertsIn(const Snapshot& snapshot);

} // namespace redoweave::ui
