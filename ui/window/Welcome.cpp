#include "ui/window/Welcome.h"

#include "ui/theme/Widgets.h"

#include <QAction>
#include <QDropEvent>
#include <QMimeData>

namespace redoweave::ui {

Welcome::Welcome() : m_choices(row(nullptr, 0, 16)), m_templates(row(nullptr, 0, 10)), m_recent(column(nullptr, 0, 0)) {
    setLook(this, "backdrop");
    setAcceptDrops(true);
    QBoxLayout* names =
        column(nullptr, 0, 0,
               {plainLabel("Redoweave", "hero"),
                plainLabel(tr("Draw how your databases replicate, press Start, and watch it run."), "muted")});
    QBoxLayout* header = row(nullptr, 0, 16, {new IconLabel("redoweave", &Colors::accent, 64), {names, 1}});

    auto* content = new QWidget;
    QBoxLayout* patterns = column(
        nullptr, 0, 8, {plainLabel(tr("Start from a template, or drop a database file here"), "heading"), m_templates});
    column(content, 0, 20, {header, m_choices, patterns, m_recent});
    column(this, 16, 0, {Stretch{2}, {content, 0, Qt::AlignHCenter}, Stretch{3}});
}

void Welcome::dragEnterEvent(QDragEnterEvent* event) {
    event->setDropAction(Qt::CopyAction); // Never a move, or a file manager would delete the file.
    event->setAccepted(event->mimeData()->urls().value(0).isLocalFile());
}

void Welcome::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    const QString file = event->mimeData()->urls().value(0).toLocalFile();
    file.endsWith(".toml") ? emit fileChosen(file) : emit databaseDropped(file);
}

void Welcome::addChoice(QAction* action, const QString& icon, const QString& title, const QString& detail) {
    auto* card = new QPushButton;
    setLook(card, "card");
    card->setFixedSize(264, 140);
    card->setAccessibleName(title);
    card->setAccessibleDescription(detail);
    card->setCursor(Qt::PointingHandCursor);
    column(
        card, 18, 6,
        {new IconLabel(icon, &Colors::accent, 28), plainLabel(title, "title"), paragraph(detail, "muted"), Stretch{}});
    connect(card, &QPushButton::clicked, action, &QAction::trigger);
    m_choices->addWidget(card);
}

void Welcome::addTemplate(QAction* action) {
    auto* card = new QPushButton;
    setLook(card, "card");
    card->setFixedHeight(88);
    card->setAccessibleName(action->iconText());
    card->setToolTip(action->toolTip());
    card->setCursor(Qt::PointingHandCursor);
    QLabel* title = paragraph(action->iconText());
    title->setAlignment(Qt::AlignCenter);
    column(card, 8, 2, {{new IconLabel(action->objectName(), &Colors::accent, 32), 0, Qt::AlignHCenter}, {title, 1}});
    connect(card, &QPushButton::clicked, action, &QAction::trigger);
    m_templates->addWidget(card, 1);
}

void Welcome::addRecent(const QStringList& files) {
    if (!files.isEmpty()) {
        QLabel* heading = plainLabel(tr("Recent"), "heading");
        heading->setContentsMargins(0, 0, 0, 6);
        m_recent->addWidget(heading);
    }
    for (const QString& file : files.mid(0, 5)) {
        QPushButton* link =
            linkButton(themedIcon("file"), fontMetrics().elidedText(file, Qt::ElideMiddle, 660).replace("&", "&&"));
        connect(link, &QPushButton::clicked, this, [this, file] { emit fileChosen(file); });
        m_recent->addWidget(link);
    }
}

} // namespace redoweave::ui
