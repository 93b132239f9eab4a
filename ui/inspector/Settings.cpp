#include "ui/inspector/Fixes.h"
#include "ui/inspector/Form.h"
#include "ui/inspector/Pages.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Wording.h"

#include <QPushButton>

namespace redoweave::ui {
namespace {

template <typename Spec>
void addNote(Form& form, std::vector<Spec> Topology::*list, const std::string& name) {
    form.addText(Text::tr("Note"), fieldOf<std::string>(list, name, "note", &Spec::note));
}

template <typename Spec>
void addQueueChoice(Form& form, std::vector<Spec> Topology::*list, const std::string& name, const std::string& node) {
    const Field<std::string> field = fieldOf<std::string>(list, name, "queue", &Spec::queue);
    std::vector<std::string> queues = namesOn(form.workspace().topology().queues, node);
    if (!queues.empty() || !field.get(form.workspace().topology()).empty()) {
        queues.insert(queues.begin(), node);
        form.addReference(Text::tr("Queue"), field, queues, node);
    }
}

void addFile(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    auto* browse = new QPushButton(themedIcon("open"), {});
    browse->setToolTip(Text::tr("Choose a file…"));
    browse->setAccessibleName(browse->toolTip());
    browse->setFixedWidth(34);
    QObject::connect(browse, &QPushButton::clicked, &form,
                     [&workspace, node, window = browse] { chooseDatabase(workspace, node, window->window()); });
    const auto get = [node](const Topology& topology) {
        const NodeSpec* spec = named(topology.nodes, node);
        return spec != nullptr ? spec->sqlite.value_or("") : "";
    };
    const auto set = [node](Topology& topology, const std::string& path) {
        if (NodeSpec* spec = named(topology.nodes, node)) {
            spec->sqlite = path;
        }
    };
    form.addText(Text::tr("File"), {node, "sqlite", get, set}, Text::tr("SQLite database"), browse);
}

void addRole(Form& form, const std::string& node) {
    const auto get = [node](const Topology& topology) {
        const NodeSpec* spec = named(topology.nodes, node);
        return static_cast<int>(spec != nullptr ? roleOf(topology, *spec) : Role::Relay);
    };
    const auto set = [node](Topology& topology, int role) { setRole(topology, node, static_cast<Role>(role)); };
    form.addChoice(Text::tr("Role"), {node, "role", get, set},
                   {roleName(Role::Source), roleName(Role::Relay), roleName(Role::Target), Text::tr("Undecided")},
                   Text::tr("A source has a capture, a target has an apply, and a relay has only its queue."));
}

void addCapture(Form& form, const std::string& name, const std::string& node) {
    constexpr auto list = &Topology::captures;
    form.addHeading(Text::tr("Capture"));
    form.addName(name);
    addQueueChoice(form, list, name, node);
    form.addChoice(Text::tr("Old values"),
                   fieldOf<int>(list, name, "supplemental_logging", &CaptureSpec::supplementalLogging),
                   {Text::tr("All columns"), Text::tr("Key and changed")},
                   Text::tr("Supplemental logging: which old values travel with an update or a delete."));
    form.addChoice(Text::tr("After a gap"), fieldOf<int>(list, name, "on_gap", &CaptureSpec::onGap),
                   {Text::tr("Catch up"), Text::tr("Hold if it deletes")},
                   Text::tr("Changes that could not be mined one by one, as after downtime, are sent as their net "
                            "difference. Holding waits for you when that would delete rows."));
    form.addDuration(Text::tr("Retention"), fieldOf<Duration>(list, name, "retention", &CaptureSpec::retention),
                     Text::tr("How long delivered changes stay in the archive."));
    addNote(form, list, name);
    form.addFlag(Text::tr("May switch the file to WAL mode"),
                 fieldOf<bool>(list, name, "switch_to_wal", &CaptureSpec::switchToWal),
                 Text::tr("Capture reads the write-ahead log. The mode stays with the file."));
}

void addApply(Form& form, const std::string& name, const std::string& node) {
    constexpr auto list = &Topology::applies;
    form.addHeading(Text::tr("Apply"));
    form.addName(name);
    addQueueChoice(form, list, name, node);
    form.addChoice(Text::tr("First copy"), fieldOf<int>(list, name, "instantiate", &ApplySpec::instantiate),
                   {Text::tr("Add what is missing"), Text::tr("Replace the rows"), Text::tr("None")},
                   Text::tr("What becomes of the rows that exist before replication starts. Replacing empties the "
                            "target's tables first."));
    form.addChoice(Text::tr("On an error"), fieldOf<int>(list, name, "on_error", &ApplySpec::onError),
                   {Text::tr("Stop that origin"), Text::tr("Continue")},
                   Text::tr("A transaction that fails goes whole to the error queue."));
    addNote(form, list, name);
    form.addFlag(Text::tr("Allow duplicate rows"),
                 fieldOf<bool>(list, name, "allow_duplicate_rows", &ApplySpec::allowDuplicateRows),
                 Text::tr("When several rows match a change, change exactly one of them."));
}

} // namespace

void addNodeSettings(Form& form, const std::string& node) {
    const Topology& topology = form.workspace().topology();
    constexpr auto list = &Topology::nodes;
    form.addName(node);
    if (named(topology.nodes, node)->sqlite) {
        addFile(form, node);
    }
    addRole(form, node);
    addNote(form, list, node);
    for (const std::string& capture : namesOn(topology.captures, node)) {
        addCapture(form, capture, node);
    }
    for (const std::string& apply : namesOn(topology.applies, node)) {
        addApply(form, apply, node);
    }
    form.addHeading(Text::tr("Queue"));
    form.addSize(Text::tr("Memory"),
                 fieldOf<std::uint64_t>(list, node, "memory", &NodeSpec::queue, &QueueLimits::memory),
                 Text::tr("Above this, the queue spills to disk."));
    form.addSize(Text::tr("Size limit"),
                 fieldOf<std::uint64_t>(list, node, "max_size", &NodeSpec::queue, &QueueLimits::maxSize),
                 Text::tr("Above this, the queue pauses whatever fills it."));
}

void addWireSettings(Form& form, const std::string& propagation) {
    constexpr auto list = &Topology::propagations;
    std::vector<std::string> queues;
    for (const QueueSpec& queue : form.workspace().topology().allQueues()) {
        queues.push_back(queue.name);
    }
    form.addHeading(Text::tr("Settings"));
    form.addName(propagation);
    form.addReference(Text::tr("From"), fieldOf<std::string>(list, propagation, "from", &PropagationSpec::from),
                      queues);
    form.addReference(Text::tr("To"), fieldOf<std::string>(list, propagation, "to", &PropagationSpec::to), queues);
    addNote(form, list, propagation);
    form.addFlag(Text::tr("On at the first start"),
                 fieldOf<bool>(list, propagation, "enabled", &PropagationSpec::enabled),
                 Text::tr("After the first start, the switch on the wire is remembered instead."));
}

} // namespace redoweave::ui
