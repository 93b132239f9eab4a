#include "ui/document/RuleListEdits.h"
#include "ui/inspector/Pages.h"
#include "ui/inspector/Tasks.h"

namespace redoweave::ui {
namespace {

/// The first stage that uses `shared`, directly or through other shared definitions. Empty if there is none.
std::string stageUsing(const Topology& topology, const std::string& shared) {
    Names seen;
    for (std::vector<std::string> open{shared}; !open.empty(); open.erase(open.begin())) {
        for (const std::string& user : usersOf(topology, open.front())) {
            if (!isShared(topology, user)) {
                return user;
            }
            if (seen.insert(user).second) {
                open.push_back(user);
            }
        }
    }
    return {};
}

template <typename Spec>
Offer creating(Form& form, const QString& label, std::vector<Spec> Topology::*list, const char* stem) {
    return {label, [&form, list, stem] {
                const std::string name = unusedName(form.topology(), stem);
                form.change(name, [&](Topology& draft) { (draft.*list).push_back({name}); });
                form.workspace().document().select({name});
            }};
}

void addUsers(Form& form, const std::string& shared) {
    const std::vector<std::string> users = usersOf(form.topology(), shared);
    for (const std::string& user : users) {
        addLink(form, user, "forward");
    }
    form.addHelp(users.empty() ? Text::tr("Nothing uses it yet. Choose it in an element's rules or schedule.")
                               : Text::tr("If it is removed, each of these keeps a copy of its own."));
    form.addWide(pushButton(Text::tr("Remove"), [&form, shared] {
        form.workspace().document().edit(Text::tr("remove %1").arg(toQt(shared)),
                                         [&](Topology& draft) { removeElements(draft, {shared}); });
    }));
}

} // namespace

void addLink(Form& form, const std::string& element, const char* icon) {
    QPushButton* link = linkButton(themedIcon(icon), toQt(element).replace("&", "&&"), element + ".link");
    link->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(link, &QPushButton::clicked, &form,
                     [&form, element] { form.workspace().document().select({element}); });
    form.addWide(link);
}

void addTasks(Form& form, const std::string& element, const std::vector<const char*>& names) {
    Workspace& workspace = form.workspace();
    for (const char* name : names) {
        const Task task = taskNamed(name);
        QPushButton* button = linkButton(themedIcon(name, &Colors::accent), task.label, element + "." + name);
        button->setToolTip(plainTip(task.purpose));
        form.addWide(button);
        // Queued and owned by the window, since a task may open a dialog during which this page is deleted.
        QObject::connect(
            button, &QPushButton::clicked, form.window(),
            [&workspace, task, element, window = form.window()] {
                if (task.suits(workspace, element)) { // The draft may have changed since the click.
                    task.run(workspace, element, window);
                }
            },
            Qt::QueuedConnection);
        form.follow([&workspace, task, element, button] { button->setVisible(task.suits(workspace, element)); });
    }
}

void addSharedSettings(Form& form, const std::string& shared) {
    const Topology& topology = form.topology();
    const std::string stage = stageUsing(topology, shared);
    form.addName(shared);
    if (named(topology.ruleSets, shared) != nullptr) {
        form.addText(Text::tr("Note"), specPath(&Topology::ruleSets, shared).field("note", &RuleSetSpec::note));
        form.addHeading(Text::tr("Rules"));
        addSharedRules(form, shared, stage);
        addOwnership(form, specPath(&Topology::ruleSets, shared).member({}, &RuleSetSpec::ownership));
    } else if (named(topology.functions, shared) != nullptr) {
        const SpecPath<FunctionSpec> function = specPath(&Topology::functions, shared);
        form.addText(Text::tr("Note"), function.field("note", &FunctionSpec::note));
        form.addHeading(Text::tr("Steps"));
        addSteps(form, function.member("steps", &FunctionSpec::steps),
                 [&form, stage] { return tablesAt(form.workspace(), stage, {}); });
        addOwnership(form, function.member({}, &FunctionSpec::ownership));
    } else {
        const SpecPath<ScheduleSpec> schedule = specPath(&Topology::schedules, shared);
        form.addText(Text::tr("Note"), schedule.field("note", &ScheduleSpec::note));
        addState(form, shared);
        form.addFlag(Text::tr("On at the first start"), schedule.field("enabled", &ScheduleSpec::enabled),
                     Text::tr("After the first start, its switch is remembered instead."));
        addSchedule(form, schedule.member({}, &ScheduleSpec::schedule));
    }
    form.addHeading(Text::tr("Used by"));
    form.addSection([&form, shared] { return "users " + toQtList(usersOf(form.topology(), shared)).join('\n'); },
                    [shared](Form& section) { addUsers(section, shared); });
}

void addSharedList(Form& form) {
    const Topology& topology = form.topology();
    form.addHeading(Text::tr("Shared definitions"));
    const auto addLinks = [&](const auto& list, const char* icon) {
        for (const auto& shared : list) {
            addLink(form, shared.name, icon);
        }
    };
    addLinks(topology.ruleSets, "rules");
    addLinks(topology.functions, "function");
    addLinks(topology.schedules, "waiting");
    form.addCreateButton("shared.add", Text::tr("Add a rule set, function or schedule"),
                         {creating(form, Text::tr("Rule set"), &Topology::ruleSets, "rules"),
                          creating(form, Text::tr("Function"), &Topology::functions, "function"),
                          creating(form, Text::tr("Schedule"), &Topology::schedules, "schedule")});
}

QWidget* sharedButton(Form& form, const std::function<std::string()>& shared) {
    QToolButton* button = iconButton("edit", Text::tr("Open the shared definition"), {},
                                     [&form, shared] { form.workspace().document().select({shared()}); });
    button->setParent(&form);
    form.follow([&form, shared, button] { button->setVisible(isShared(form.topology(), shared())); });
    return button;
}

QString sharingText(const Topology& topology, const std::string& shared, const std::string& user) {
    std::vector<std::string> others = shared.empty() ? std::vector<std::string>() : usersOf(topology, shared);
    std::erase(others, user);
    return others.empty() ? QString() : Text::tr("A change here also affects %1.").arg(listText(toQtList(others)));
}

} // namespace redoweave::ui
