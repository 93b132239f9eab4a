#pragma once

#include "engine/api/Snapshot.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/theme/Widgets.h"

/// The buttons offered with a problem: topology edits and engine commands. Dialogs open over `parent`'s window. The
/// actions keep a reference to the Workspace.
namespace redoweave::ui {

class Workspace;

std::vector<Offer> fixesFor(Workspace& workspace, const Problem& problem, QWidget* parent);

/// The SQL that a server's administrator runs to resolve `notice`. Empty if there is none.
QString remedySql(const Notice& notice);
Offer clipboardOffer(const QString& label, const QString& text);

/// Sets a node's connection string. A password in it goes to the keychain instead.
void setAddress(Workspace& workspace, Topology& draft, const std::string& node, const std::string& address);

/// The problem shown at the bottom of the inspector while `shown` is selected, or null.
const Problem* footerProblem(const Workspace& workspace, const std::string& shown);
/// A box with the problem's cause, remedy and fixes.
QWidget* problemBox(Workspace& workspace, const Problem& problem, QWidget* parent);

/// The `tables` of all of an apply's origins, each once: those that lack rows, or those that hold too many.
std::vector<std::string> originTables(const Workspace& workspace, const std::string& apply,
                                      std::vector<std::string> OriginStatus::*tables);
/// The action that copies the rows which an apply's edited rules admit, and which were never copied.
Offer copyMissingOffer(Workspace& workspace, const std::string& apply, QWidget* parent);

/// The actions that retry or delete everything in an apply's error queue.
std::vector<Offer> errorQueueOffers(Workspace& workspace, const std::string& apply, QWidget* parent);

void chooseDatabase(Workspace& workspace, const std::string& node, QWidget* parent);
/// Requests a copy of `tables`, or of all tables if that is empty. Asks first if the copy empties the target's tables.
void copyAgain(Workspace& workspace, const std::string& apply, QWidget* parent,
               const std::vector<std::string>& tables = {});

} // namespace redoweave::ui
