#pragma once

#include "engine/runtime/Session.h"

#include <QString>

#include <functional>

class QWidget;

/// The extra steps of starting and updating a topology that has sites: choosing the local site, and deploying.
namespace redoweave::ui {

class Workspace;

/// Asks which site this machine runs. Nullopt for Cancel.
std::optional<Hosting> askForSite(Workspace& workspace, QWidget* parent);

/// Whether the user wants the draft sent to the other sites.
bool confirmDeploy(Workspace& workspace, QWidget* parent);

/// Sends the saved file to each reachable site that runs another revision, then calls `done` with a summary of the
/// results. Throws Error if the file cannot be read.
void deployToOthers(Workspace& workspace, bool discard, const std::function<void(const QString&)>& done);

} // namespace redoweave::ui
