#pragma once

#include "ui/theme/Theme.h"

#include <QFrame>

#include <functional>
#include <vector>

class QBoxLayout;
class QLabel;
class QToolButton;
class QTreeWidget;

/// Small widgets and layout helpers that all panes share. A `look` names a style in the application's style sheet.
namespace redoweave::ui {

void setLook(QWidget* widget, const char* look);

/// A label that never interprets its text as HTML.
QLabel* plainLabel(const QString& text, const char* look = "");
/// A plain label that wraps, and never makes its pane wider.
QLabel* paragraph(const QString& text, const char* look = "");

/// A button that shows only an icon. `purpose` is its tool tip and its accessible name.
QToolButton* iconButton(const QString& icon, const QString& purpose);

/// A flat list with these column headings.
QTreeWidget* plainTable(const QString& accessibleName, const QStringList& headings);

QBoxLayout* column(QWidget* parent, int margin, int spacing);
QBoxLayout* row(QWidget* parent, int margin, int spacing);

/// Removes and hides every widget in `layout`. Deletion is deferred, so one of their own handlers may call this.
void emptyLayout(QLayout* layout);

/// A fixed-size square that shows a themed icon.
class IconLabel final : public QWidget {
public:
    IconLabel(QString name, Tone tone, int side);

    void setIcon(const QString& name, Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_name;
    Tone m_tone;
};

/// A button's label, and what a click does.
struct Offer {
    QString label;
    std::function<void()> act;
};

/// An error or warning box with a cause, a remedy and a button for each of `offers`.
QFrame* noticeBox(bool error, const QString& cause, const QString& remedy, const std::vector<Offer>& offers);

} // namespace redoweave::ui
