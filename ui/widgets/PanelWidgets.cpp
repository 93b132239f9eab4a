#include "ui/widgets/PanelWidgets.h"

#include "ui/theme/Wording.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPainter>
#include <QSettings>
#include <QSplitter>

namespace redoweave::ui {

ElidedLabel::ElidedLabel(const char* name, const char* look) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setLook(this, look);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::setLine(const QString& line) {
    if (const QString flat = line.simplified(); flat != text()) {
        setText(flat);
        setToolTip(plainTip(line));
    }
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.drawText(contentsRect(), alignment().toInt(),
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

QBoxLayout* layOutPane(QWidget* pane, std::initializer_list<LayoutPart> tools, LayoutPart body) {
    QBoxLayout* toolRow = row(nullptr, {10, 5, 8, 3}, 4, tools);
    column(pane, 0, 0, {toolRow, std::move(body)});
    return toolRow;
}

QToolButton* chip(const char* name, const QString& text, const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setFocusPolicy(Qt::TabFocus);
    setLook(button, "chip");
    if (act) {
        QObject::connect(button, &QToolButton::clicked, button, act);
    }
    return button;
}

QToolButton* iconChip(const char* name, const QString& icon, const QString& tip, const std::function<void()>& act) {
    QToolButton* button = chip(name, tip, act);
    button->setIcon(themedIcon(icon));
    button->setToolTip(tip);
    return button;
}

QLineEdit* searchBox(const char* name, const QString& placeholder) {
    auto* box = makeNamed<QLineEdit>(name, placeholder);
    box->setPlaceholderText(placeholder);
    box->setClearButtonEnabled(true);
    box->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    box->setMaximumWidth(220);
    return box;
}

QComboBox* chooser(const char* name, const QString& accessibleName, int widest) {
    auto* box = makeNamed<QComboBox>(name, accessibleName);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(widest);
    return box;
}

QComboBox* tableChooser(const char* name, const QString& accessibleName, const QString& placeholder, int width) {
    auto* box = makeNamed<QComboBox>(name, accessibleName);
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->lineEdit()->setPlaceholderText(placeholder);
    box->setFixedWidth(width);
    return box;
}

void setChoices(QComboBox& box, const QStringList& choices) {
    QStringList present;
    for (int index = 0; index < box.count(); ++index) {
        present << box.itemText(index);
    }
    if (present != choices) {
        const QSignalBlocker quiet(box);
        const QString chosen = box.currentText();
        box.clear();
        box.addItems(choices);
        box.setCurrentText(chosen);
    }
}

QWidget* sideBySide(const char* name, QWidget* list, QWidget* details, int listPercent) {
    auto* splitter = new QSplitter;
    const QString key = QString("panes/") + name;
    splitter->addWidget(list);
    splitter->addWidget(details);
    splitter->setSizes({listPercent * 100, (100 - listPercent) * 100});
    splitter->restoreState(QSettings().value(key).toByteArray());
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    QObject::connect(splitter, &QSplitter::splitterMoved, splitter,
                     [splitter, key] { QSettings().setValue(key, splitter->saveState()); });
    return splitter;
}

QBoxLayout* formFoot(QDialog& form, QLabel* result, QPushButton* act) {
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(act, QDialogButtonBox::AcceptRole);
    buttons->addButton(Text::tr("Close"), QDialogButtonBox::RejectRole)->setAutoDefault(false);
    act->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &form, &QDialog::reject);
    return row(nullptr, 0, 6, {{result, 1}, {buttons, 0, Qt::AlignBottom}});
}

} // namespace redoweave::ui
