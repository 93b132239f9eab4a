#pragma once

#include "ui/theme/Icons.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include <functional>
#include <vector>

class QTreeWidget;

/// Small widgets and layout helpers that all panes share. A `look` names a style in the application's style sheet.
namespace redoweave::ui {

void setLook(QWidget* widget, const char* look);

/// A label that never interprets its text as HTML.
QLabel* plainLabel(const QString& text, const char* look = "");
/// A plain label that wraps, and never makes its pane wider.
QLabel* paragraph(const QString& text, const char* look = "");

/// A button that calls `act` on a click.
QPushButton* pushButton(const QString& text, const std::function<void()>& act);
/// A button that looks like a link. `name` is its object name, here and below.
QPushButton* linkButton(const QIcon& icon, const QString& text, const std::string& name = {});
/// A button that shows only an icon. `purpose` is its tool tip and its accessible name.
QToolButton* iconButton(const QString& icon, const QString& purpose, const std::string& name = {},
                        const std::function<void()>& act = {});
/// Makes a widget with an object name, and with the name that a screen reader calls it.
template <typename Widget>
Widget* makeNamed(const QString& name, const QString& accessibleName) {
    auto* widget = new Widget;
    widget->setObjectName(name);
    widget->setAccessibleName(accessibleName);
    return widget;
}

/// A flat list with these column headings.
QTreeWidget* plainTable(const QString& accessibleName, const QStringList& headings);

struct Stretch {
    int factor = 0;
};
struct Gap {
    int pixels = 0;
};

/// One entry of a row or a column: a widget, a nested layout or empty space.
struct LayoutPart {
    LayoutPart(QWidget* widget, int stretch = 0, Qt::Alignment alignment = {})
        : addTo([=](QBoxLayout& box) { box.addWidget(widget, stretch, alignment); }) {}
    LayoutPart(QLayout* layout, int stretch = 0) : addTo([=](QBoxLayout& box) { box.addLayout(layout, stretch); }) {}
    LayoutPart(Stretch space) : addTo([=](QBoxLayout& box) { box.addStretch(space.factor); }) {}
    LayoutPart(Gap space) : addTo([=](QBoxLayout& box) { box.addSpacing(space.pixels); }) {}

    std::function<void(QBoxLayout&)> addTo;
};

/// One margin for all sides, or the left, top, right and bottom ones.
struct Margins : QMargins {
    using QMargins::QMargins;
    Margins(int all) : QMargins(all, all, all, all) {}
};

/// Lays `parts` out in `parent`. Without a parent, the layout is for nesting in another.
QBoxLayout* column(QWidget* parent, Margins margins, int spacing, std::initializer_list<LayoutPart> parts = {});
QBoxLayout* row(QWidget* parent, Margins margins, int spacing, std::initializer_list<LayoutPart> parts = {});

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
/// The same for a mistake in an edit that is not active.
QFrame* mistakeBox(const QString& cause, const QString& remedy, const std::vector<Offer>& offers);

} // namespace redoweave::ui
