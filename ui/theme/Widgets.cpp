#include "ui/theme/Widgets.h"

#include "ui/theme/Wording.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QPainter>
#include <QTreeWidget>

namespace redoweave::ui {
namespace {

QBoxLayout* filled(QBoxLayout* layout, Margins margins, int spacing, std::initializer_list<LayoutPart> parts) {
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    for (const LayoutPart& part : parts) {
        part.addTo(*layout);
    }
    return layout;
}

QFrame* boxOf(const char* look, IconLabel* icon, const QString& cause, const QString& remedy,
              const std::vector<Offer>& offers) {
    auto* box = new QFrame;
    setLook(box, look);
    QBoxLayout* lines = column(nullptr, 0, 5, {paragraph(cause)});
    row(box, 10, 8, {{icon, 0, Qt::AlignTop}, {lines, 1}});
    if (!remedy.isEmpty()) {
        lines->addWidget(paragraph(remedy, "muted"));
    }
    for (const Offer& offer : offers) {
        auto* button = new QPushButton(offer.label);
        // Queued, since the action may open a dialog during which this box is deleted.
        QObject::connect(button, &QPushButton::clicked, QCoreApplication::instance(), offer.act, Qt::QueuedConnection);
        lines->addWidget(button, 0, Qt::AlignLeft);
    }
    return box;
}

} // namespace

void setLook(QWidget* widget, const char* look) {
    if (widget->property("look") != QString(look)) {
        widget->setProperty("look", QString(look));
        if (widget->testAttribute(Qt::WA_WState_Polished)) {
            widget->style()->unpolish(widget);
            widget->style()->polish(widget);
        }
    }
}

QLabel* plainLabel(const QString& text, const char* look) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setLook(label, look);
    return label;
}

QLabel* paragraph(const QString& text, const char* look) {
    QLabel* label = plainLabel(breakable(text), look);
    label->setWordWrap(true);
    label->setMinimumWidth(40);
    return label;
}

QPushButton* pushButton(const QString& text, const std::function<void()>& act) {
    auto* button = new QPushButton(text);
    QObject::connect(button, &QPushButton::clicked, button, act);
    return button;
}

QPushButton* linkButton(const QIcon& icon, const QString& text, const std::string& name) {
    auto* button = new QPushButton(icon, text);
    button->setObjectName(toQt(name));
    setLook(button, "link");
    return button;
}

QToolButton* iconButton(const QString& icon, const QString& purpose, const std::string& name,
                        const std::function<void()>& act) {
    auto* button = makeNamed<QToolButton>(toQt(name), purpose);
    if (act) {
        QObject::connect(button, &QToolButton::clicked, button, act);
    }
    button->setIcon(themedIcon(icon));
    button->setIconSize({16, 16});
    button->setToolTip(plainTip(purpose));
    button->setFocusPolicy(Qt::StrongFocus); // Taking the focus commits a field that is being edited.
    return button;
}

QTreeWidget* plainTable(const QString& accessibleName, const QStringList& headings) {
    auto* table = new QTreeWidget;
    table->ensurePolished(); // Else rows that are added before it shows miss the style's padding.
    table->setAccessibleName(accessibleName);
    table->setHeaderLabels(headings);
    table->setRootIsDecorated(false);
    table->header()->setSectionsMovable(false);
    return table;
}

QBoxLayout* column(QWidget* parent, Margins margins, int spacing, std::initializer_list<LayoutPart> parts) {
    return filled(new QVBoxLayout(parent), margins, spacing, parts);
}

QBoxLayout* row(QWidget* parent, Margins margins, int spacing, std::initializer_list<LayoutPart> parts) {
    return filled(new QHBoxLayout(parent), margins, spacing, parts);
}

void emptyLayout(QLayout* layout) {
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        delete item;
    }
}

IconLabel::IconLabel(QString name, Tone tone, int side) : m_name(std::move(name)), m_tone(tone) {
    setFixedSize(side, side);
}

void IconLabel::setIcon(const QString& name, Tone tone) {
    if (name != m_name || tone != m_tone) {
        m_name = name;
        m_tone = tone;
        update();
    }
}

void IconLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintIcon(painter, rect(), m_name, colors().*m_tone);
}

QFrame* noticeBox(bool error, const QString& cause, const QString& remedy, const std::vector<Offer>& offers) {
    return boxOf(error ? "error" : "warning",
                 new IconLabel(error ? "failed" : "warning", error ? &Colors::error : &Colors::warning, 16), cause,
                 remedy, offers);
}

QFrame* mistakeBox(const QString& cause, const QString& remedy, const std::vector<Offer>& offers) {
    return boxOf("mistake", new IconLabel("edit", &Colors::draft, 16), Text::tr("In your edits: %1").arg(cause), remedy,
                 offers);
}

} // namespace redoweave::ui
