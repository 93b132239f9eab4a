#pragma once

#include "engine/inspect/Inflows.h"
#include "ui/inspector/Form.h"

/// The inspector's pages. Each follows the workspace by itself, for as long as the elements keep their names.
namespace redoweave::ui {

void addNodeSettings(Form& form, const std::string& node);
/// The captures, applies and queues whose node does not exist, to be put on one or removed.
void addStrayParts(Form& form);
/// A node's file or server.
void addDatabase(Form& form, const std::string& node);
/// What the check finds in the background, with the remedy for each thing that is missing.
void addConnectionTest(Form& form, const std::string& node);
void addColumnTypes(Form& form, const std::string& apply);
void addQueueSettings(Form& form, const std::string& queue);
void addClientSettings(Form& form, const std::string& client);
/// The keys that a node's own queue and a further one have alike.
void addLimits(Form& form, const Place<QueueLimits>& limits);
void addDirectories(Form& form, const std::string& node);
void addOwnership(Form& form, const Place<Ownership>& ownership);
void addWireSettings(Form& form, const std::string& propagation);
/// The names that make a node a group.
void addMembers(Form& form, const std::string& node);
/// Each member of a group's element, with its state, backlog and switch. Nothing for another element.
void addMemberList(Form& form, const std::string& element);
void addSite(Form& form, const std::string& node);
/// These two show only where there are sites.
void addWireBus(Form& form, const std::string& propagation);
void addSites(Form& form);
/// Its alerts' thresholds.
void addApplyLimits(Form& form, const std::string& apply);
/// The page of a named rule set, function or schedule.
void addSharedSettings(Form& form, const std::string& shared);
/// Every shared definition, and a button that makes more.
void addSharedList(Form& form);

void addNodeStatus(Form& form, const std::string& node);
/// One row for when an apply's target was last verified, and then all that is known of that.
void addLastVerified(Form& form, const std::string& apply);
void addVerification(Form& form, const std::string& apply);
/// A capture's or an apply's, with the button that rewrites a target.
void addRuleAlerts(Form& form, const std::string& element);
void addQueueStatus(Form& form, const std::string& queue);
void addClientStatus(Form& form, const std::string& client);
void addWireStatus(Form& form, const std::string& propagation);
/// An element's state, and the button that flips its switch.
void addState(Form& form, const std::string& element);
/// A button for each of these tasks, while it suits the element.
void addTasks(Form& form, const std::string& element, const std::vector<const char*>& names);
/// A button that selects an element.
void addLink(Form& form, const std::string& element, const char* icon);
/// For when nothing is selected.
void addOverview(Form& form);

/// The tables that come to a capture, propagation or apply, as a checklist that edits its rules.
void addTables(Form& form, const std::string& stage);
/// An element's positive and negative rules.
void addRuleSets(Form& form, const std::string& stage);
/// The rules of a named set. They are tried on what comes to `stage`, which may be empty.
void addSharedRules(Form& form, const std::string& ruleSet, const std::string& stage);

using Tables = std::vector<TableOutline>;
/// A transformation. `tables` gives what its first step works on.
void addSteps(Form& form, const Place<std::vector<Step>>& steps, const std::function<Tables()>& tables);
QString stepText(const Step& step);

void addConflictHandlers(Form& form, const std::string& apply);
void addWireSchedule(Form& form, const std::string& propagation);
void addSchedule(Form& form, const Place<Schedule>& schedule);

/// The tables that come to a capture, propagation or apply, by origin, as far as the databases have been looked at.
std::map<std::string, Tables> tablesComingTo(Workspace& workspace, const std::string& stage);
/// Those of every origin that fit a name or a pattern, each once. With `passed`, as they leave the element.
Tables tablesAt(Workspace& workspace, const std::string& stage, const std::string& pattern, bool passed = false);
QStringList namesOf(const Tables& tables);
QStringList columnsOf(const Tables& tables);

/// A button that shows the page of the shared definition which `shared` names at that moment.
QWidget* sharedButton(Form& form, const std::function<std::string()>& shared);
/// Says who else uses it.
QString sharingText(const Topology& topology, const std::string& shared, const std::string& user);

} // namespace redoweave::ui
