#pragma once

#include "engine/model/Conflicts.h"
#include "engine/topology/Topology.h"

#include <functional>

class QMenu;

namespace redoweave::ui {

/// Fills a menu with the conflict handlers that could decide this change, and others like it from now on.
void fillHandlerMenu(QMenu& menu, const ChangeDetail& change,
                     const std::function<void(const ConflictHandler&)>& choose);

/// Puts a handler ahead of an apply's others, in place of one for the same table and columns.
void putHandler(Topology& topology, const std::string& apply, const ConflictHandler& handler);

bool hasHandler(const Topology& topology, const std::string& apply, const ConflictHandler& handler);

} // namespace redoweave::ui
