#include "ui/window/DraftList.h"

#include "engine/topology/Groups.h"
#include "engine/topology/StoredNames.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QMenu>

namespace redoweave::ui {
namespace {

struct ChangesOfKind {
    QString pattern;
    const char* icon;
    QStringList names;
};

std::vector<ChangesOfKind> groupsOf(Workspace& workspace) {
    std::vector<ChangesOfKind> groups{{Text::tr("Removes %1"), "delete", {}},
                                      {Text::tr("Restarts %1"), "retrying", {}},
                                      {Text::tr("Adds %1"), "add", {}},
                                      {Text::tr("Renames %1"), "edit", {}}};
    const StoredNames names(workspace.topology());
    const Names renamed = renamedBetween(workspace.monitor().topology(), expanded(workspace.topology()));
    for (const std::string& name : workspace.draftElements()) {
        const std::size_t kept =
            renamed.contains(names.stored(instancesOf(redoweave::groupsOf(workspace.topology()), name).front())) ? 3
            : workspace.isDraft(name)                                                                            ? 2
                                                                                                                 : 1;
        groups[workspace.topology().hasName(name) ? kept : 0].names << toQt(name);
    }
    return allWhere(std::move(groups), [](const ChangesOfKind& group) { return !group.names.isEmpty(); });
}

} // namespace

DraftList::DraftList(Workspace& workspace)
    : m_workspace(workspace), m_button(makeNamed<QToolButton>("draft", Text::tr("What will change"))) {
    m_button->setIcon(themedIcon("chevron", &Colors::accent));
    m_button->setIconSize({14, 14});
    m_button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_button->setPopupMode(QToolButton::InstantPopup);
    m_button->setMenu(new QMenu(m_button));
    setLook(m_button, "draft");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setMinimumWidth(28);
    row(this, 0, 0)->addWidget(m_button, 0, Qt::AlignLeft);
    connect(m_button->menu(), &QMenu::aboutToShow, this, &DraftList::fillMenu);
    connect(&workspace, &Workspace::refreshed, this, &DraftList::refresh);
    refresh();
}

QStringList DraftList::lines(int most) const {
    return toQtList(groupsOf(m_workspace), [most](const ChangesOfKind& group) {
        const auto count = static_cast<std::uint64_t>(group.names.size());
        return group.pattern.arg(most > 0 ? listText(group.names, most) : countText(count));
    });
}

void DraftList::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

void DraftList::refresh() {
    m_button->setVisible(m_workspace.draftChanges() > 0);
    if (m_button->isHidden()) {
        return;
    }
    constexpr int iconAndPadding = 44;
    const QString between = "  ·  ";
    QStringList texts{lines(3).join(between), lines(1).join(between), lines(0).join(between),
                      m_button->accessibleName(), Text::tr("Details")};
    texts.removeIf(
        [this](const QString& text) { return fontMetrics().horizontalAdvance(text) + iconAndPadding > width(); });
    m_button->setText(texts.value(0).replace("&", "&&"));
    m_button->setToolTip(plainTip(lines(30).join('\n')));
}

void DraftList::fillMenu() {
    QMenu& menu = *m_button->menu();
    menu.clear();
    for (const ChangesOfKind& group : groupsOf(m_workspace)) {
        menu.addSeparator();
        for (const QString& name : group.names) {
            menu.addAction(themedIcon(group.icon), group.pattern.arg(name).replace("&", "&&"), this,
                           [this, name] { m_workspace.document().select({name.toStdString()}); });
        }
    }
}

} // namespace redoweave::ui
