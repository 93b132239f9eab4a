#pragma once

#include "engine/api/Conflicts.h"
#include "engine/topology/Topology.h"

#include <functional>

class QMenu;

namespace redoweave::ui {

/// Fills `menu` with the conflict handlers that could resolve `change` and later conflicts like it.
void fillHandlerMenu(QMenu& menu, const ChangeDetail& change,
                     const std::function<void(const ConflictHandler&)>& choose);

/// Makes `handler` the apply's first, replacing any handler for the same table and columns.
void putHandler(Topology& topology, const std::string& apply, const ConflictHandler& handler);

bool hasHandler(const Topology& topology, const std::string& apply, const ConflictHandler& handler);

} // namespace redoweave::ui
