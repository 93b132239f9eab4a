#include "ui/canvas/SearchBox.h"

#include "ui/canvas/Scene.h"
#include "ui/widgets/PanelWidgets.h"
#include "ui/widgets/TableView.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace redoweave::ui {

SearchBox::SearchBox(const Scene& scene, QWidget* canvas)
    : QFrame(canvas), m_scene(scene), m_text(searchBox("canvasSearch", tr("A name, a file or a state"))),
      m_found(new TableView("canvasFound", tr("Found"), {{tr("Name")}, {tr("State"), 130}})) {
    setLook(this, "floating");
    column(this, 6, 4, {m_text, {m_found, 1}});
    m_text->setMaximumWidth(QWIDGETSIZE_MAX);
    m_text->installEventFilter(this);
    m_found->setHeaderHidden(true);
    m_found->setFocusPolicy(Qt::NoFocus);
    m_found->setTextElideMode(Qt::ElideMiddle);
    m_found->setPlaceholder(tr("Nothing matches."));
    connect(m_text, &QLineEdit::textChanged, this, &SearchBox::list);
    connect(m_text, &QLineEdit::returnPressed, this, &SearchBox::choose);
    connect(m_found, &TableView::clicked, this, &SearchBox::choose);
    hide();
}

void SearchBox::open() {
    const QSize room = parentWidget()->size();
    resize(std::min(420, room.width() - 16), std::min(250, room.height() - 16));
    move((room.width() - width()) / 2, 8);
    m_text->clear();
    list();
    show();
    raise();
    m_text->setFocus();
}

void SearchBox::list() {
    const QString wanted = m_text->text().trimmed();
    std::vector<std::pair<std::pair<bool, int>, TableRow>> found;
    const auto consider = [&](const QString& name, const QString& icon, const QString& detail, const StatusMark& mark,
                              bool troubled) {
        if ((name + '\n' + detail + '\n' + mark.word).contains(wanted, Qt::CaseInsensitive)) {
            found.push_back({{name.compare(wanted, Qt::CaseInsensitive) == 0, troubled ? urgencyOf(mark) : 0},
                             {name, {{name, &Colors::text, icon}, {mark.word, mark.tone, mark.icon}}}});
        }
    };
    for (const auto& [name, item] : m_scene.nodes()) {
        const NodeLook& look = item->look();
        consider(look.name, look.icon, look.detail, look.mark, look.troubled);
    }
    for (const BadgeItem* badge : m_scene.badges()) {
        const State state = badge->look().state;
        consider(toQt(badge->name()), "wire", {}, markOf(state), state == State::Failed || state == State::Retrying);
    }
    std::ranges::stable_sort(found, std::greater(), [](const auto& each) { return each.first; });
    m_found->setRows({});
    m_found->setRows(found, [](const auto& each) { return each.second; });
    m_found->select({found.empty() ? QString() : found.front().second.id});
}

void SearchBox::choose() {
    if (const QStringList names = m_found->selectedIds(); !names.isEmpty()) {
        parentWidget()->setFocus();
        hide();
        emit chosen(names.front().toStdString());
    }
}

bool SearchBox::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Escape) {
        parentWidget()->setFocus();
    }
    if (key == Qt::Key_Escape || event->type() == QEvent::FocusOut) {
        hide();
    }
    const bool steps = key == Qt::Key_Up || key == Qt::Key_Down;
    if (steps) {
        QCoreApplication::sendEvent(m_found, event);
    }
    return steps || key == Qt::Key_Escape;
}

} // namespace redoweave::ui
