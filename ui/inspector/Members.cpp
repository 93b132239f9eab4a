#include "ui/inspector/Pages.h"
#include "ui/widgets/TableView.h"

#include <QHeaderView>

namespace redoweave::ui {
namespace {

TableRow rowOf(const Workspace& workspace, const std::string& element, const std::string& member) {
    const std::string name = memberName(element, member);
    const SwitchState toggle = workspace.switchOf(name);
    const Condition condition = workspace.conditionOf(name);
    const std::optional<Backlog> backlog = backlogOf(workspace.snapshot(), name);
    const bool away = condition.notice && condition.notice->code == "site_silent";
    const StatusMark mark =
        away ? StatusMark{Text::tr("Unreachable"), "warning", &Colors::warning} : markOf(condition.state);
    const Qt::CheckState settled = toggle.on ? Qt::Checked : Qt::Unchecked;
    TableCell figure =
        backlog ? numberCell(countText(backlog->messages), static_cast<double>(backlog->messages)) : TableCell();
    figure.tip = backlog ? Text::tr("lag %1").arg(durationText(backlog->lagSeconds)) : QString();
    return {toQt(name),
            {{.check = toggle.pending ? Qt::PartiallyChecked : settled,
              .tip = toggle.on ? Text::tr("Switch off") : Text::tr("Switch on")},
             {toQt(member)},
             {.text = mark.word,
              .tone = mark.tone,
              .icon = mark.icon,
              .tip = condition.notice ? noticeText(*condition.notice) : QString()},
             figure}};
}

} // namespace

void addMembers(Form& form, const std::string& node) {
    const auto members = specPath(&Topology::nodes, node).field("members", &NodeSpec::members);
    form.addNames(Text::tr("Members"), members,
                  {Text::tr("A single node"),
                   Text::tr("Names with commas between. The node, its parts and its wires then exist once for each.")});
    form.addRemark([&form, members] {
        const std::size_t count = members.get(form.topology()).size();
        return count == 0 ? QString()
                          : Text::tr("A group of %1. Write {member} for each one's name in the database, the site, "
                                     "the folders and the rules.")
                                .arg(count);
    });
}

void addMemberList(Form& form, const std::string& element) {
    Workspace& workspace = form.workspace();
    const auto members = [&workspace, element] {
        const std::vector<std::string>* known = statusIn(workspace.monitor().topology().groups, element);
        return known != nullptr && workspace.monitor().hasState() ? *known : std::vector<std::string>();
    };
    const auto fill = [&workspace, element, members](Form& section) {
        const QString last = named(workspace.topology().captures, element) != nullptr ? "" : Text::tr("Backlog");
        auto* table = new TableView("", Text::tr("Members"),
                                    {{Text::tr("On"), 42}, {Text::tr("Member")}, {Text::tr("State"), 112}, {last, 70}});
        table->setObjectName(toQt(element + ".memberList"));
        table->setSortingEnabled(true);
        setLook(table, "boxed");
        section.addWide(table);
        QObject::connect(&table->rows(), &RowsModel::toggled, table,
                         [&workspace](const QString& id) { workspace.flipSwitch(id.toStdString()); });
        section.follow([&workspace, element, members, table] {
            table->setRows(members(), [&](const std::string& member) { return rowOf(workspace, element, member); });
            constexpr int mostShown = 8;
            const int shown = std::min(table->rows().rowCount(), mostShown);
            table->setFixedHeight(table->header()->sizeHint().height() + shown * table->sizeHintForRow(0) + 6);
        });
    };
    form.addSectionIf([members] { return !members().empty(); }, fill);
}

} // namespace redoweave::ui
