#pragma once

#include "engine/features/preview/Inflows.h"
#include "ui/inspector/Form.h"

/// Functions that add the inspector's rows to a Form. The rows update themselves from the Workspace, but refer to
/// elements by name, so InspectorPane rebuilds them after a rename.
namespace redoweave::ui {

void addNodeSettings(Form& form, const std::string& node);
/// Lists the captures, applies and queues whose node does not exist, so that they can be moved or removed.
void addStrayParts(Form& form);
/// The fields of a node's database file or server.
void addDatabase(Form& form, const std::string& node);
/// A button that tests a node's database on a worker, and lists what is missing with its remedy.
void addConnectionTest(Form& form, const std::string& node);
void addColumnTypes(Form& form, const std::string& apply);
void addQueueSettings(Form& form, const std::string& queue);
void addClientSettings(Form& form, const std::string& client);
/// The settings common to a node's own queue and a further queue.
void addLimits(Form& form, const SpecPath<QueueLimits>& limits);
void addDirectories(Form& form, const std::string& node);
void addOwnership(Form& form, const SpecPath<Ownership>& ownership);
void addWireSettings(Form& form, const std::string& propagation);
/// The names that make a node a group.
void addMembers(Form& form, const std::string& node);
/// Lists each member of a group's element with its state, backlog and switch. Shows nothing for other elements.
void addMemberList(Form& form, const std::string& element);
void addSite(Form& form, const std::string& node);
/// addWireBus() and addSites() show rows only if the topology has sites or a bus.
void addWireBus(Form& form, const std::string& propagation);
void addSites(Form& form);
/// The page of a named rule set, function or schedule.
void addSharedSettings(Form& form, const std::string& shared);
/// Lists every shared definition, with a button that adds one.
void addSharedList(Form& form);

void addNodeStatus(Form& form, const std::string& node);
/// addLastVerified() adds one row for the target's last verification. addVerification() adds the details too.
void addLastVerified(Form& form, const std::string& apply);
void addVerification(Form& form, const std::string& apply);
/// A capture's or an apply's rule alerts, with the button that rewrites a target.
void addRuleAlerts(Form& form, const std::string& element);
void addQueueStatus(Form& form, const std::string& queue);
void addClientStatus(Form& form, const std::string& client);
void addWireStatus(Form& form, const std::string& propagation);
/// An element's state, and the button that flips its switch.
void addState(Form& form, const std::string& element);
/// A button for each named Task, visible while the task applies to `element`.
void addTasks(Form& form, const std::string& element, const std::vector<const char*>& names);
/// A button that selects an element.
void addLink(Form& form, const std::string& element, const char* icon);
/// The page shown when no single element is selected.
void addOverview(Form& form);

/// The tables that come to a capture, propagation or apply, as a checklist that edits its rules.
void addTables(Form& form, const std::string& stage);
/// An element's positive and negative rules.
void addRuleSets(Form& form, const std::string& stage);
/// The rules of a shared rule set. Their matches are counted on the tables that reach `stage`, which may be empty.
void addSharedRules(Form& form, const std::string& ruleSet, const std::string& stage);

using TableOutlines = std::vector<TableOutline>;
/// The steps of a transformation. `tables` returns the input of the first step.
void addSteps(Form& form, const SpecPath<std::vector<TransformStep>>& steps,
              const std::function<TableOutlines()>& tables);
QString stepText(const TransformStep& step);

void addConflictHandlers(Form& form, const std::string& apply);
void addWireSchedule(Form& form, const std::string& propagation);
void addSchedule(Form& form, const SpecPath<Schedule>& schedule);

/// The tables that reach a capture, propagation or apply, by origin, as far as Checker has read the databases.
std::map<std::string, TableOutlines> tablesComingTo(Workspace& workspace, const std::string& stage);
/// The tables of all origins that match `pattern`, each once. With `passed`, as they are after the stage's rules.
TableOutlines tablesAt(Workspace& workspace, const std::string& stage, const std::string& pattern, bool passed = false);
QStringList columnsOf(const TableOutlines& tables);

/// A button that shows the page of the shared definition which `shared` names at that moment.
QWidget* sharedButton(Form& form, const std::function<std::string()>& shared);
/// Names the users of `shared` other than `user`. Empty if there are none.
QString sharingText(const Topology& topology, const std::string& shared, const std::string& user);

} // namespace redoweave::ui
