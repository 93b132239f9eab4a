#include "ui/inspector/Tasks.h"

#include "engine/spi/Backend.h"
#include "engine/topology/Sites.h"
#include "ui/document/Bypass.h"
#include "ui/features/cutover/CutOverForm.h"
#include "ui/features/enroll/EnrollForm.h"
#include "ui/features/mapping/MappingView.h"
#include "ui/features/messages/SendForm.h"
#include "ui/features/retire/RetireForm.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace redoweave::ui {
namespace {

bool hasQueue(const Workspace& workspace, const std::string& element) {
    return workspace.topology().nodeOfQueue(queueOf(workspace.topology(), element)) != nullptr;
}

Task splitting(const char* name, const QString& label, const char* keys, const QString& purpose, bool split) {
    return {name,
            label,
            keys,
            purpose,
            [split](const Workspace& workspace, const std::string& element) {
                const PropagationStatus* wire = workspace.statusOf(&Snapshot::propagations, element);
                return wire != nullptr && wire->split != split;
            },
            [split](Workspace& workspace, const std::string& element, QWidget* /*parent*/) {
                workspace.execute(command::SetSplit{element, split});
            }};
}

/// The captures that have run, among `element` itself and those on the node of that name.
std::vector<std::string> capturesAt(const Workspace& workspace, const std::string& element) {
    return allWhere(concatenated(namesOn(workspace.topology().captures, element), {element}),
                    [&](const std::string& name) { return workspace.snapshot().captures.contains(name); });
}

void rewind(Workspace& workspace, const std::string& element, QWidget* parent) {
    const std::vector<std::string> captures = capturesAt(workspace, element);
    const std::optional<int> chosen = captures.size() == 1 ? 0
                                                           : ask(parent->window(), Text::tr("Rewind which capture?"),
                                                                 {}, toQtList(captures).replaceInStrings("&", "&&"));
    if (!chosen) {
        return;
    }
    const std::string& capture = captures.at(static_cast<std::size_t>(*chosen));
    const CaptureStatus* status = statusIn(workspace.snapshot().captures, capture);
    // Suggest the SCN of the target that is furthest behind.
    Scn suggested = status != nullptr ? status->scn : 0;
    for (const auto& [name, apply] : workspace.snapshot().applies) {
        if (const OriginStatus* origin = statusIn(apply.origins, nodeOf(workspace.topology(), capture))) {
            suggested = std::min(suggested, origin->scn);
        }
    }
    askToRewind(workspace, capture, suggested, parent);
}

void bypass(Workspace& workspace, const std::string& node, QWidget* parent) {
    Topology trial = workspace.topology();
    const QStringList notes = bypassNode(trial, node);
    if (notes.isEmpty() ||
        ask(parent->window(), Text::tr("Bypass %1?").arg(toQt(node)), notes.join("\n\n"), {Text::tr("Bypass")})) {
        workspace.document().edit(Text::tr("bypass %1").arg(toQt(node)),
                                  [&](Topology& draft) { bypassNode(draft, node); });
    }
}

} // namespace

std::vector<Task> tasks() {
    return {
        {"mapping", Text::tr("Mapping…"), "Ctrl+Shift+A",
         Text::tr("Shows the tables, columns and rows that will arrive, and edits them."),
         [](const Workspace& workspace, const std::string& element) {
             return mappedRouteOf(workspace.topology(), element).has_value();
         },
         [](Workspace& workspace, const std::string& element, QWidget* parent) {
             (new MappingView(workspace, element, parent->window()))->show();
         }},
        {"browse", Text::tr("Browse the queue"), "Ctrl+B", Text::tr("Shows what the queue holds, and takes nothing."),
         hasQueue,
         [](Workspace& workspace, const std::string& element, QWidget* /*parent*/) {
             emit workspace.fieldWanted(element, "messages");
         }},
        {"send", Text::tr("Send a message…"), "Ctrl+M", Text::tr("Enqueues text, JSON, bytes, a row change or a file."),
         hasQueue,
         [](Workspace& workspace, const std::string& element, QWidget* parent) {
             (new SendForm(workspace, queueOf(workspace.topology(), element), parent->window()))->show();
         }},
        splitting("split", Text::tr("Split off"), "Ctrl+Shift+K",
                  Text::tr("Moves what is kept for the destinations behind this wire to a queue of their own, so that "
                           "the shared queue drains."),
                  true),
        splitting("merge", Text::tr("Merge back"), "Ctrl+Shift+M",
                  Text::tr("Has the destinations behind this wire use the shared queue again."), false),
        {"rewind", Text::tr("Rewind…"), "Ctrl+Shift+R", Text::tr("Sends changes again from the capture's archive."),
         [](const Workspace& workspace, const std::string& element) { return !capturesAt(workspace, element).empty(); },
         rewind},
        {"bypass", Text::tr("Bypass this node"), "Ctrl+Shift+B",
         Text::tr("Removes the node and wires its senders to its destinations. The origins still hold what it held."),
         [](const Workspace& workspace, const std::string& element) {
             return isIntermediate(workspace.topology(), element);
         },
         bypass},
        {"retire", Text::tr("Retire…"), "Ctrl+Shift+E",
         Text::tr("Waits until all that is on its way from or to this node has arrived, and then takes it out."),
         [](const Workspace& workspace, const std::string& element) {
             return workspace.snapshot().running && !workspace.isDraft(element) &&
                    named(workspace.topology().nodes, element) != nullptr;
         },
         [](Workspace& workspace, const std::string& element, QWidget* parent) {
             (new RetireForm(workspace, element, parent->window()))->show();
         }},
        {"enroll", Text::tr("Enroll sites…"), "Ctrl+Shift+N",
         Text::tr("Makes the bus's configuration, and an identity and a folder for each site."),
         [](const Workspace& workspace, const std::string& element) {
             const NodeSpec* node = named(workspace.topology().nodes, element);
             return (element.empty() || (node != nullptr && !node->site.empty())) &&
                    spansMachines(workspace.topology());
         },
         [](Workspace& workspace, const std::string& element, QWidget* parent) {
             (new EnrollForm(workspace, element, parent->window()))->show();
         }},
        {"compare", Text::tr("Compare with the origins"), "Ctrl+Shift+C",
         Text::tr("Finds the rows here that differ from what the rules should have delivered."),
         [](const Workspace& workspace, const std::string& element) {
             return std::ranges::any_of(workspace.topology().applies, [&](const ApplySpec& apply) {
                 return (apply.name == element || apply.node == element) && workspace.hasState(apply.name);
             });
         },
         [](Workspace& workspace, const std::string& element, QWidget* /*parent*/) {
             emit workspace.fieldWanted(element, "compare");
         }},
        {"cutOver", Text::tr("Cut over…"), "Ctrl+Shift+O",
         Text::tr("Makes this database fit for the application to run on, and lists what is not."),
         [](const Workspace& workspace, const std::string& element) {
             const NodeSpec* node = named(workspace.topology().nodes, element);
             const std::vector<std::string> applies = namesOn(workspace.topology().applies, element);
             return node != nullptr && node->members.empty() && !applies.empty() && workspace.hasState(applies.front());
         },
         [](Workspace& workspace, const std::string& element, QWidget* parent) {
             (new CutOverForm(workspace, element, parent->window()))->show();
         }},
    };
}

Task taskNamed(std::string_view name) {
    const std::vector<Task> all = tasks();
    return *named(all, name);
}

void askToRewind(Workspace& workspace, const std::string& capture, Scn suggested, QWidget* parent) {
    command::Rewind request{capture};
    QWidget fields;
    auto* scn = makeNamed<QLineEdit>("rewindScn", Text::tr("Send again after SCN"));
    scn->setText(QString::number(suggested));
    scn->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{1,19}"), scn));
    scn->selectAll();
    row(&fields, 0, 8, {plainLabel(scn->accessibleName(), "muted"), {scn, 1}});
    while (ask(parent->window(), Text::tr("Rewind %1?").arg(toQt(request.stream)),
               Text::tr("What follows this SCN is sent again from the archive. Each apply skips what it already has, "
                        "so nothing is applied twice."),
               {Text::tr("Rewind")}, &fields)) {
        if (scn->hasAcceptableInput()) {
            request.scn = scn->text().toULongLong();
            workspace.execute(request);
            return;
        }
    }
}

} // namespace redoweave::ui
