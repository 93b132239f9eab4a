#include "engine/spi/Backend.h"
#include "engine/topology/Spelling.h"
#include "ui/inspector/Pages.h"

#include <QTimer>

namespace redoweave::ui {
namespace {

template <typename Spec>
void addNote(Form& form, const SpecPath<Spec>& element) {
    form.addText(Text::tr("Note"), element.field("note", &Spec::note));
}

template <typename Spec>
void addNodeChoice(Form& form, const SpecPath<Spec>& part) {
    Workspace& workspace = form.workspace();
    FormField<std::string> field = part.field("node", &Spec::node);
    const std::vector<std::string> nodes = namesOf(allWhere(workspace.topology().nodes, [&](const NodeSpec& node) {
        return std::is_same_v<Spec, QueueSpec> || node.hasDatabase() || node.name == field.get(workspace.topology());
    }));
    field.set = [&workspace, name = part.element](Topology& topology, const std::string& node) {
        movePart(topology, name, node);
        // Once the edit is done, show the part on its new node.
        QTimer::singleShot(0, &workspace, [&workspace, name] { emit workspace.fieldWanted(name, "node"); });
    };
    form.addReference(Text::tr("On node"), field, nodes);
}

void addRemovable(Form& form, const QString& kind, const std::string& name) {
    QToolButton* remove = iconButton("delete", Text::tr("Remove %1").arg(toQt(name)), name + ".remove", [&form, name] {
        form.workspace().document().edit(Text::tr("remove %1").arg(toQt(name)),
                                         [&](Topology& draft) { removeElements(draft, {name}); });
    });
    form.addHeading(kind, remove);
    form.addName(name);
}

/// The heading, the name and the node of a capture, apply or further queue.
template <typename Spec>
void addPart(Form& form, const QString& kind, const SpecPath<Spec>& part) {
    addRemovable(form, kind, part.element);
    addNodeChoice(form, part);
}

Offer addingClient(Form& form, const std::string& queue) {
    return {Text::tr("Client"), [&form, queue] {
                std::string name;
                form.change(queue, [&](Topology& draft) { name = addClient(draft, queue); });
                emit form.workspace().fieldWanted(name, "name");
            }};
}

template <typename Spec>
Offer adding(Form& form, const QString& label, std::vector<Spec> Topology::*list, const std::string& node,
             const char* suffix) {
    return {label, [&form, list, node, suffix] {
                const std::string name = unusedName(form.topology(), node + suffix);
                form.change(node, [&](Topology& draft) { (draft.*list).push_back({.name = name, .node = node}); });
                emit form.workspace().fieldWanted(name, "name");
            }};
}

template <typename Spec>
void addQueueChoice(Form& form, const SpecPath<Spec>& stage, const std::string& node) {
    const FormField<std::string> field = stage.field("queue", &Spec::queue);
    std::vector<std::string> queues = namesOn(form.topology().queues, node);
    if (!queues.empty() || !field.get(form.topology()).empty()) {
        queues.insert(queues.begin(), node);
        form.addReference(Text::tr("Queue"), field, queues, node);
    }
}

void addRole(Form& form, const std::string& node) {
    const auto get = [node](const Topology& topology) {
        const NodeSpec* spec = named(topology.nodes, node);
        return static_cast<int>(spec != nullptr ? roleOf(topology, *spec) : Role::Relay);
    };
    const auto set = [node](Topology& topology, int role) { setRole(topology, node, static_cast<Role>(role)); };
    form.addChoice(Text::tr("Role"), {node, "role", get, set},
                   {roleName(Role::Source), roleName(Role::Relay), roleName(Role::Target), Text::tr("Undecided"),
                    roleName(Role::Peer)},
                   Text::tr("A source has a capture, a target has an apply, and a relay has only its queue."));
}

void addForwarding(Form& form, const SpecPath<NodeSpec>& node) {
    form.addChoice(
        Text::tr("Forwarding"), asIndex(node.field("forward", &NodeSpec::forward)),
        {Text::tr("Queue forwarding"), Text::tr("Apply forwarding"), Text::tr("No forwarding")},
        Text::tr("What becomes of changes that arrive from other nodes. Queue forwarding passes them on with their "
                 "origin. Apply forwarding applies them and captures them again, with this node as their origin. "
                 "With none, they are applied here and go no further."));
}

void addCapture(Form& form, const std::string& name, const std::string& node) {
    const SpecPath<CaptureSpec> place = specPath(&Topology::captures, name);
    addPart(form, Text::tr("Capture"), place);
    addQueueChoice(form, place, node);
    form.addChoice(Text::tr("Old values"),
                   asIndex(place.field("supplemental_logging", &CaptureSpec::supplementalLogging)),
                   {Text::tr("All columns"), Text::tr("Key and changed")},
                   Text::tr("Supplemental logging: which old values travel with an update or a delete."));
    form.addChoice(Text::tr("After a gap"), asIndex(place.field("on_gap", &CaptureSpec::onGap)),
                   {Text::tr("Hold if in doubt"), Text::tr("Catch up"), Text::tr("Hold if it deletes")},
                   Text::tr("Changes that could not be mined one by one, as after downtime, are sent as their net "
                            "difference. It is in doubt where the database was replaced or restored, or where a tag "
                            "was lost. Holding waits for you."));
    form.addDuration(Text::tr("Retention"), place.field("retention", &CaptureSpec::retention),
                     Text::tr("How long delivered changes stay in the archive."));
    addNote(form, place);
    const BackendForm& own = backendOf(named(form.topology().nodes, node)->address).form;
    for (const BackendForm::CaptureFlag& flag : own.captureFlags) {
        form.addFlag(Text::tr(flag.label), place.field(flag.key, flag.member), Text::tr(flag.help));
    }
    if (*own.captureRemark != '\0') {
        form.addHelp(Text::tr(own.captureRemark));
    }
}

void addApply(Form& form, const std::string& name, const std::string& node) {
    const SpecPath<ApplySpec> place = specPath(&Topology::applies, name);
    addPart(form, Text::tr("Apply"), place);
    addQueueChoice(form, place, node);
    form.addChoice(Text::tr("First copy"), asIndex(place.field("instantiate", &ApplySpec::instantiate)),
                   {Text::tr("Add what is missing"), Text::tr("Replace the rows"), Text::tr("None")},
                   Text::tr("What becomes of the rows that exist before replication starts. Replacing empties the "
                            "target's tables first."));
    form.addChoice(Text::tr("On an error"), asIndex(place.field("on_error", &ApplySpec::onError)),
                   {Text::tr("Stop that origin"), Text::tr("Continue")},
                   Text::tr("A transaction that fails goes whole to the error queue."));
    form.addText(Text::tr("Origin column"), place.field("origin_column", &ApplySpec::originColumn),
                 {Text::tr("Not added"),
                  Text::tr("For several sources that fill the same tables: a column that is added to each "
                           "table, holds the origin's name and leads every key.")});
    form.addDuration(
        Text::tr("Hold for"), orAbsent(place.field("max_hold", &ApplySpec::maxHold)),
        Text::tr("When it has been away for longer, its origins let go of its changes, and it needs a new copy."),
        Text::tr("No limit"));
    form.addDuration(Text::tr("Verify every"), orAbsent(place.field("verify_every", &ApplySpec::verifyEvery)),
                     Text::tr("How often the target is compared with its origins in the background. A missing or "
                              "different row raises an alert."),
                     Text::tr("Never"));
    addNote(form, place);
    form.addFlag(Text::tr("Allow duplicate rows"), place.field("allow_duplicate_rows", &ApplySpec::allowDuplicateRows),
                 Text::tr("When several rows match a change, change exactly one of them."));
    addColumnTypes(form, name);
    form.addHeading(Text::tr("Warn above"));
    const QString help = Text::tr("Beyond this the engine raises an alert.");
    form.addDuration(Text::tr("Staleness"), orAbsent(place.field("warn_staleness", &ApplySpec::warnStaleness)), help,
                     Text::tr("No limit"));
    form.addCount(Text::tr("Errors"), orAbsent(place.field("warn_errors", &ApplySpec::warnErrors)), help,
                  Text::tr("No limit"));
}

} // namespace

void addNodeSettings(Form& form, const std::string& node) {
    const Topology& topology = form.topology();
    const SpecPath<NodeSpec> place = specPath(&Topology::nodes, node);
    const NodeSpec spec = place.valueIn(topology);
    form.addName(node);
    if (spec.hasDatabase()) {
        addDatabase(form, node);
        addConnectionTest(form, node);
    }
    addRole(form, node);
    if (!namesOn(topology.applies, node).empty() || spec.forward != Forward::Queue) {
        addForwarding(form, place);
    }
    addSite(form, node);
    addMembers(form, node);
    addNote(form, place);
    addTasks(form, node, {"mapping", "bypass", "retire", "enroll"});
    for (const std::string& capture : namesOn(topology.captures, node)) {
        addCapture(form, capture, node);
    }
    for (const std::string& apply : namesOn(topology.applies, node)) {
        addApply(form, apply, node);
    }
    form.addHeading(Text::tr("Queue"));
    addLimits(form, place.member({}, &NodeSpec::queue));
    for (const std::string& name : tabsOf(topology, node)) {
        addLink(form, name, named(topology.clients, name) != nullptr ? "client" : "queue");
    }
    std::vector<Offer> parts{adding(form, Text::tr("Queue"), &Topology::queues, node, "_queue")};
    if (spec.hasDatabase()) {
        parts.push_back(adding(form, Text::tr("Capture"), &Topology::captures, node, "_capture"));
        parts.push_back(adding(form, Text::tr("Apply"), &Topology::applies, node, "_apply"));
    }
    parts.push_back(addingClient(form, node));
    form.addCreateButton(node + ".add",
                         spec.hasDatabase() ? Text::tr("Add a queue, capture, apply or client")
                                            : Text::tr("Add a queue or client"),
                         parts);
    addDirectories(form, node);
}

void addQueueSettings(Form& form, const std::string& queue) {
    const SpecPath<QueueSpec> place = specPath(&Topology::queues, queue);
    addPart(form, Text::tr("Settings"), place);
    addLimits(form, place.member({}, &QueueSpec::limits));
    addNote(form, place);
    for (const std::string& client : clientsOf(form.topology(), queue)) {
        addLink(form, client, "client");
    }
    form.addCreateButton(queue + ".add", Text::tr("Add a client"), {addingClient(form, queue)});
}

void addClientSettings(Form& form, const std::string& client) {
    const SpecPath<ClientSpec> place = specPath(&Topology::clients, client);
    addRemovable(form, Text::tr("Settings"), client);
    form.addReference(Text::tr("Queue"), place.field("queue", &ClientSpec::queue),
                      namesOf(form.topology().allQueues()));
    addNote(form, place);
    form.addHelp(Text::tr("It gets users' messages, never captured changes. A program takes them with "
                          "redoweave-cli dequeue, and until then they wait."));
}

void addStrayParts(Form& form) {
    const Topology& topology = form.topology();
    const auto add = [&](auto list, const QString& kind) {
        for (const auto& part : topology.*list) {
            if (named(topology.nodes, part.node) == nullptr) {
                addPart(form, Text::tr("%1 without a node").arg(kind), specPath(list, part.name));
            }
        }
    };
    add(&Topology::captures, Text::tr("Capture"));
    add(&Topology::applies, Text::tr("Apply"));
    add(&Topology::queues, Text::tr("Queue"));
    for (const ClientSpec& client : topology.clients) {
        if (nodeOf(topology, client.name).empty()) {
            form.addHeading(Text::tr("Client without a queue"));
            addLink(form, client.name, "client");
        }
    }
}

void addWireSettings(Form& form, const std::string& propagation) {
    const SpecPath<PropagationSpec> place = specPath(&Topology::propagations, propagation);
    const std::vector<std::string> queues = namesOf(form.topology().allQueues());
    form.addHeading(Text::tr("Settings"));
    form.addName(propagation);
    form.addReference(Text::tr("From"), place.field("from", &PropagationSpec::from), queues);
    form.addReference(Text::tr("To"), place.field("to", &PropagationSpec::to), queues);
    addNote(form, place);
    form.addFlag(Text::tr("On at the first start"), place.field("enabled", &PropagationSpec::enabled),
                 Text::tr("After the first start, the switch on the wire is remembered instead."));
    form.addRate(Text::tr("Rate limit"), orAbsent(place.field("max_rate", &PropagationSpec::maxRate)),
                 Text::tr("The most that it sends. Between sites, compressed bytes count. Enter 0 for no limit."));
    form.addHeading(Text::tr("Warn above"));
    const QString help =
        Text::tr("Beyond this the wire shows a warning, and beyond twice this an error. Enter 0 for no limit.");
    form.addDuration(Text::tr("Lag"), orAbsent(place.field("warn_lag", &PropagationSpec::warnLag)), help,
                     Text::tr("No limit"));
    form.addCount(Text::tr("Backlog"), orAbsent(place.field("warn_backlog", &PropagationSpec::warnBacklog)), help,
                  Text::tr("No limit"));
    addWireBus(form, propagation);
}

} // namespace redoweave::ui
