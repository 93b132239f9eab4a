#pragma once

#include "ui/theme/Widgets.h"

#include <QComboBox>
#include <QLineEdit>

class QDialog;

/// Small widgets shared by the panes under the canvas and their dialogs. Each `name` is a Qt object name.
namespace redoweave::ui {

/// One line of plain text, elided if there is no room, with the full text in its tool tip.
class ElidedLabel final : public QLabel {
public:
    explicit ElidedLabel(const char* name, const char* look = "");

    void setLine(const QString& line);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// Lays a pane out as a row of `tools` above `body`, and returns that row.
QBoxLayout* layOutPane(QWidget* pane, std::initializer_list<LayoutPart> tools, LayoutPart body);

/// A flat button with a text.
QToolButton* chip(const char* name, const QString& text, const std::function<void()>& act = {});
/// A flat button with a themed icon.
QToolButton* iconChip(const char* name, const QString& icon, const QString& tip, const std::function<void()>& act = {});

QLineEdit* searchBox(const char* name, const QString& placeholder);

/// A combo box for a pane's tool row, as wide as its choices up to `widest`.
QComboBox* chooser(const char* name, const QString& accessibleName, int widest);

/// A combo box in which a table's name is chosen or typed.
QComboBox* tableChooser(const char* name, const QString& accessibleName, const QString& placeholder, int width);
/// Replaces a combo box's choices without emitting signals, and keeps the current choice if it remains.
void setChoices(QComboBox& box, const QStringList& choices);

/// A splitter with a list and its details. Its position is saved in QSettings under `name`.
QWidget* sideBySide(const char* name, QWidget* list, QWidget* details, int listPercent);

/// The bottom row of a dialog that stays open: `result`, then `act` and Close in the platform's order.
QBoxLayout* formFoot(QDialog& form, QLabel* result, QPushButton* act);

} // namespace redoweave::ui
