#pragma once

#include "engine/runtime/Session.h"

#include <QString>

#include <functional>

class QWidget;

/// The steps of starting and updating that only a topology with sites has.
namespace redoweave::ui {

class Workspace;

/// Asks what this machine is to run. Nothing for Cancel.
std::optional<Hosting> askForSite(Workspace& workspace, QWidget* parent);

/// Whether the user wants the draft sent to the other sites.
bool confirmDeploy(Workspace& workspace, QWidget* parent);

/// Sends the saved file to each other site that runs another revision, and then calls `done` with what came of it.
void deployToOthers(Workspace& workspace, bool discard, const std::function<void(const QString&)>& done);

} // namespace redoweave::ui
