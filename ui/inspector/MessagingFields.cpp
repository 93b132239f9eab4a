#include "ui/inspector/Pages.h"
#include "ui/theme/Dialogs.h"

namespace redoweave::ui {
namespace {

using Directories = std::map<std::string, std::string>;

/// Suggests the owners of all queues, rule sets and functions.
Suggest ownersIn(const Workspace& workspace) {
    return [&workspace] {
        const Topology& topology = workspace.topology();
        const auto ownerOf = [](const auto& shared) { return shared.ownership.owner; };
        return distinct(toQtList(topology.allQueues(), [](const QueueSpec& queue) { return queue.limits.owner; }) +
                        toQtList(topology.ruleSets, ownerOf) + toQtList(topology.functions, ownerOf));
    };
}

QWidget* folderButton(Form& form, const FormField<std::string>& folder) {
    QToolButton* button = iconButton("open", Text::tr("Choose a folder…"));
    Workspace& workspace = form.workspace();
    QObject::connect(button, &QToolButton::clicked, &workspace, [&workspace, folder, button] {
        const std::filesystem::path start = likelyFolder(workspace.topology()) / "";
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the button may be deleted during the dialog
        const FormField<std::string> field = folder;
        Document& document = workspace.document();
        if (const auto chosen =
                chooseFile(button->window(), button->accessibleName(), FileKind::Any, FileUse::Folder, start)) {
            document.edit(Text::tr("choose a folder"),
                          [&](Topology& draft) { field.set(draft, pathFrom(draft.file, *chosen)); });
        }
    });
    return button;
}

void addDirectory(Form& form, const SpecPath<Directories>& all, const std::string& name) {
    const auto rename = [name](Directories& held, const std::string& to) {
        if (auto entry = held.extract(name)) {
            entry.key() = to;
            held.insert(std::move(entry));
        }
    };
    const auto whyNot = [&form, all, name](const std::string& to) {
        return to.empty() || (to != name && all.valueIn(form.topology()).contains(to))
                   ? Text::tr("Each directory needs a name of its own.")
                   : QString();
    };
    QToolButton* remove = iconButton(
        "delete", Text::tr("Remove %1").arg(toQt(name)), all.element + "." + all.keyTo(name + ".remove"),
        [&form, all, name] { form.change(all.element, [&](Topology& draft) { all.find(draft)->erase(name); }); });
    form.addText(Text::tr("Name"),
                 all.derivedField<std::string>(
                     name + ".name", [name](const Directories& /*held*/) { return name; }, rename),
                 {.help = Text::tr("A file lands in the destination's directory of the same name."),
                  .whyNot = whyNot,
                  .companion = remove});
    const auto setFolder = [name](Directories& held, const std::string& path) {
        if (held.contains(name)) {
            held.at(name) = path;
        }
    };
    const auto folder = all.derivedField<std::string>(
        name, [name](Directories held) { return held[name]; }, setFolder);
    form.addText(Text::tr("Folder"), folder, {.companion = folderButton(form, folder)});
}

} // namespace

void addLimits(Form& form, const SpecPath<QueueLimits>& limits) {
    form.addChoice(Text::tr("Payload"), asIndex(limits.field("payload", &QueueLimits::payload)),
                   {Text::tr("Any"), Text::tr("Row changes (LCRs)"), "JSON", Text::tr("Text"), Text::tr("Bytes")},
                   Text::tr("Messages of any other kind are refused."));
    form.addSize(Text::tr("Memory"), limits.field("memory", &QueueLimits::memory),
                 Text::tr("Above this, the queue spills to disk."));
    form.addSize(Text::tr("Size limit"), limits.field("max_size", &QueueLimits::maxSize),
                 Text::tr("Above this, the queue pauses whatever fills it."));
    form.addSize(Text::tr("Split limit"), limits.field("split_max_size", &QueueLimits::splitMaxSize),
                 Text::tr("The size limit of what it keeps for a wire that is split off."));
    form.addDuration(Text::tr("Retention"), limits.field("retention", &QueueLimits::retention),
                     Text::tr("How long messages that users enqueued here are kept after their delivery."));
    const Suggest owners = ownersIn(form.workspace());
    form.addText(Text::tr("Owner"), limits.field("owner", &QueueLimits::owner),
                 {Text::tr("Nobody"), Text::tr("The wires that leave this queue act as its owner."), owners});
    form.addNames(Text::tr("May enqueue"), limits.field("enqueue", &QueueLimits::enqueue),
                  {Text::tr("No others"),
                   Text::tr("Whose wires from this node's other queues it admits, besides its owner's."), owners});
}

void addOwnership(Form& form, const SpecPath<Ownership>& ownership) {
    const Suggest owners = ownersIn(form.workspace());
    form.addHeading(Text::tr("Privileges"));
    form.addText(Text::tr("Owner"), ownership.field("owner", &Ownership::owner),
                 {Text::tr("Nobody"), Text::tr("Without an owner, every wire may use it."), owners});
    form.addNames(Text::tr("May execute"), ownership.field("execute", &Ownership::execute),
                  {Text::tr("No others"), Text::tr("Whose wires may use it, besides its owner's."), owners});
}

void addDirectories(Form& form, const std::string& node) {
    const SpecPath<Directories> all = specPath(&Topology::nodes, node).member("directories", &NodeSpec::directories);
    const auto names = [&form, all] { return keyList(all.valueIn(form.topology())); };
    auto* anchor = new QWidget;
    anchor->setObjectName(toQt(node + ".directories"));
    form.addHeading(Text::tr("Directories for files"), anchor);
    form.addSection([names] { return "directories " + names().join('\n'); },
                    [all, names](Form& section) {
                        for (const QString& name : names()) {
                            addDirectory(section, all, name.toStdString());
                        }
                    });
    const auto add = [&form, all, names] {
        QString name = "files";
        for (int number = 2; names().contains(name); ++number) {
            name = QString("files%1").arg(number);
        }
        form.change(all.element, [&](Topology& draft) {
            (*all.find(draft))[name.toStdString()] = all.element + "_" + name.toStdString();
        });
    };
    form.addCreateButton(node + ".directories.add", Text::tr("Add a directory"), {{{}, add}});
}

} // namespace redoweave::ui
