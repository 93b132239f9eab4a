#pragma once

#include "ui/theme/Theme.h"

#include <QFrame>

#include <functional>
#include <vector>

class QBoxLayout;
class QLabel;
class QToolButton;
class QTreeWidget;

/// Small parts that the panes share. A `look` is one of those in resources/style.qss.
namespace redoweave::ui {

void setLook(QWidget* widget, const char* look);

/// A label that never takes its text for HTML.
QLabel* plainLabel(const QString& text, const char* look = "");
/// A plain label that wraps, and never makes its pane wider.
QLabel* paragraph(const QString& text, const char* look = "");

/// A button that shows only an icon. `purpose` is its tool tip and its accessible name.
QToolButton* iconButton(const QString& icon, const QString& purpose);

/// A flat list with these column headings.
QTreeWidget* plainTable(const QString& accessibleName, const QStringList& headings);

QBoxLayout* column(QWidget* parent, int margin, int spacing);
QBoxLayout* row(QWidget* parent, int margin, int spacing);

/// Takes every widget out of `layout`. They go once the event in hand has been dealt with.
void emptyLayout(QLayout* layout);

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

/// A button that is offered with a message.
struct Offer {
    QString label;
    std::function<void()> act;
};

/// A cause, its remedy and what can be done about it on the spot.
QFrame* noticeBox(bool error, const QString& cause, const QString& remedy, const std::vector<Offer>& offers);

} // namespace redoweave::ui
