#pragma once

#include "engine/model/Snapshot.h"

namespace redoweave::ui {

/// By capture or apply, the alerts about its rules: one that protects nothing any more, rows that wait for a decision,
/// or a target that holds what edited rules no longer allow. Elements with none are left out.
std::map<std::string, std::vector<Notice>> ruleAlertsIn(const Snapshot& snapshot);

} // namespace redoweave::ui
