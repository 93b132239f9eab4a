#pragma once

#include <QLabel>

#include <functional>

class QBoxLayout;
class QComboBox;
class QDialog;
class QLineEdit;
class QPushButton;
class QToolButton;

/// Small parts of the panes under the canvas, and of their forms. Each `name` is an object name.
namespace redoweave::ui {

/// One line of plain text that ends in an ellipsis where there is no room, with all of it in its tip.
class ElidedLabel final : public QLabel {
public:
    explicit ElidedLabel(const char* name, const char* look = "");

    void setLine(const QString& line);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// The row of controls at the top of a pane, added to `pane`.
QBoxLayout* toolRow(QBoxLayout* pane);

/// A flat button with a text.
QToolButton* chip(const char* name, const QString& text, const std::function<void()>& act = {});
/// A flat button with one of resources/icons/.
QToolButton* iconChip(const char* name, const QString& icon, const QString& tip, const std::function<void()>& act = {});

QLineEdit* searchBox(const char* name, const QString& placeholder);

/// Gives a combo box these choices, keeping the chosen one where it can. It signals nothing.
void setChoices(QComboBox& box, const QStringList& choices);

/// A list and its details, side by side. The user's division is remembered under `name`.
QWidget* sideBySide(const char* name, QWidget* list, QWidget* details, int listPercent);

/// The foot of a form that stays open: what came of it, then its own button and Close, in the order of all dialogs.
QBoxLayout* formFoot(QDialog& form, QLabel* result, QPushButton* act);

} // namespace redoweave::ui
