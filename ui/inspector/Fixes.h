#pragma once

#include "engine/topology/Problem.h"
#include "ui/theme/Widgets.h"

/// What can be done about a problem with one click. Any question is asked over `parent`'s window.
namespace redoweave::ui {

class Workspace;

std::vector<Offer> fixesFor(Workspace& workspace, const Problem& problem, QWidget* parent);

/// Retrying and deleting all that is in an apply's error queue.
std::vector<Offer> errorQueueOffers(Workspace& workspace, const std::string& apply, QWidget* parent);

void chooseDatabase(Workspace& workspace, const std::string& node, QWidget* parent);
void copyAgain(Workspace& workspace, const std::string& apply, QWidget* parent);

} // namespace redoweave::ui
