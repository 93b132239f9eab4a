#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/theme/Widgets.h"

/// What can be done about a problem with one click. Any question is asked over `parent`'s window.
namespace redoweave::ui {

class Workspace;

std::vector<Offer> fixesFor(Workspace& workspace, const Problem& problem, QWidget* parent);

/// The statement that a server's administrator runs to mend it, or nothing.
QString mendingSql(const Notice& notice);
Offer copying(const QString& label, const QString& text);

/// Sets a node's connection string. A password in it goes to the keychain instead.
void setAddress(Workspace& workspace, Topology& draft, const std::string& node, const std::string& address);

/// The one that stands at the inspector's foot while `shown` is selected, or null.
const Problem* pressingProblem(const Workspace& workspace, const std::string& shown);
/// The problem's cause, remedy and fixes.
QWidget* problemBox(Workspace& workspace, const Problem& problem, QWidget* parent);

/// The tables of which an apply's rules now admit more than it has copied, and the copy that fills them in.
std::vector<std::string> lackingTables(const Workspace& workspace, const std::string& apply);
Offer fillingOffer(Workspace& workspace, const std::string& apply, QWidget* parent);

/// Retrying and deleting all that is in an apply's error queue.
std::vector<Offer> errorQueueOffers(Workspace& workspace, const std::string& apply, QWidget* parent);

void chooseDatabase(Workspace& workspace, const std::string& node, QWidget* parent);
/// Without `tables`, all of them.
void copyAgain(Workspace& workspace, const std::string& apply, QWidget* parent,
               const std::vector<std::string>& tables = {});

} // namespace redoweave::ui
