#include "ui/inspector/Form.h"

#include "ui/theme/Icons.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QWheelEvent>

namespace redoweave::ui {
namespace {

/// Leaves the wheel to the page, so that scrolling past an editor never changes a setting.
template <typename Editor>
class Steady final : public Editor {
public:
    Steady() {
        this->setFocusPolicy(Qt::StrongFocus);
        this->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace

Form::Form(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_rows(column(this, 0, 7)) {
    m_rows->setContentsMargins(14, 12, 14, 14);
    m_rows->addStretch();
}

template <typename T>
std::function<void(const T&)> Form::bind(QWidget* editor, const Field<T>& field, std::function<void(const T&)> show) {
    editor->setObjectName(toQt(field.element + "." + field.key));
    // Showing only a new value leaves alone what is being typed.
    follow([this, field, show = std::move(show), shown = std::make_shared<std::optional<T>>()] {
        if (const T value = field.get(m_workspace.topology()); *shown != value) {
            *shown = value;
            show(value);
        }
    });
    return [this, field](const T& value) {
        if (value != field.get(m_workspace.topology())) {
            m_workspace.document().edit(tr("change %1").arg(toQt(field.element)),
                                        [&](Topology& draft) { field.set(draft, value); });
        }
    };
}

void Form::addHeading(const QString& text) {
    QLabel* heading = paragraph(text, "strong");
    heading->setContentsMargins(0, m_rows->count() > 1 ? 12 : 0, 0, 0);
    addWide(heading);
}

void Form::addWide(QWidget* widget) {
    m_rows->insertWidget(m_rows->count() - 1, widget);
}

void Form::addReading(const QString& label, const std::function<QString()>& read) {
    QLabel* value = paragraph({});
    addRow(label, value, nullptr, {});
    follow([value, read] {
        value->setText(read());
        value->parentWidget()->setVisible(!value->text().isEmpty());
    });
}

void Form::follow(const std::function<void()>& update) {
    update();
    connect(&m_workspace, &Workspace::refreshed, this, update);
}

void Form::addName(const std::string& element) {
    auto* editor = new QLineEdit(toQt(element));
    editor->setObjectName(toQt(element + ".name"));
    addRow(tr("Name"), editor, nullptr, {});
    QLabel* remark = paragraph({}, "muted");
    addWide(remark);
    const auto say = [remark](const QString& text) {
        remark->setText(text);
        remark->setVisible(!text.isEmpty());
    };
    say({});

    const bool guarded = m_workspace.hasState(element);
    if (guarded) {
        editor->setReadOnly(true);
        QAction* unlock = editor->addAction(themedIcon("lock"), QLineEdit::TrailingPosition);
        unlock->setText(tr("Unlock to rename"));
        unlock->setShortcut(Qt::Key_F2);
        unlock->setShortcutContext(Qt::WidgetShortcut);
        connect(unlock, &QAction::triggered, this, [=] {
            say(tr("Under a new name it starts afresh: its queued changes, progress and switch are left behind, "
                   "and its targets may need a new copy."));
            unlock->setVisible(false);
            editor->setReadOnly(false);
            editor->selectAll();
        });
    }
    connect(editor, &QLineEdit::editingFinished, this, [this, editor, element, guarded, say] {
        const std::string name = editor->text().trimmed().toStdString();
        Document& document = m_workspace.document();
        if (name == element || !document.topology().hasName(element)) {
            return;
        }
        if (const QString why = whyNotName(document.topology(), name); !why.isEmpty()) {
            say(why);
            editor->setText(toQt(element));
            return;
        }
        const bool selected = document.selection().contains(element);
        document.edit(tr("rename %1").arg(toQt(element)),
                      [&](Topology& draft) { renameElement(draft, element, name, !guarded); });
        if (selected) {
            document.select({name});
        }
    });
}

void Form::addText(const QString& label, const Field<std::string>& field, const QString& placeholder,
                   QWidget* companion) {
    auto* editor = new QLineEdit;
    editor->setPlaceholderText(placeholder);
    const auto commit =
        bind<std::string>(editor, field, [editor](const std::string& text) { editor->setText(toQt(text)); });
    connect(editor, &QLineEdit::editingFinished, this, [editor, commit] {
        if (editor->isModified()) {
            editor->setModified(false);
            commit(editor->text().toStdString());
        }
    });
    addRow(label, editor, companion, {});
}

void Form::addFlag(const QString& label, const Field<bool>& field, const QString& help) {
    auto* editor = new QCheckBox(label);
    editor->setToolTip(plainTip(help));
    connect(editor, &QCheckBox::clicked, this,
            bind<bool>(editor, field, [editor](bool on) { editor->setChecked(on); }));
    addWide(editor);
}

void Form::addChoice(const QString& label, const Field<int>& field, const QStringList& choices, const QString& help) {
    auto* editor = new Steady<QComboBox>;
    editor->addItems(choices);
    connect(editor, &QComboBox::activated, this,
            bind<int>(editor, field, [editor](int index) { editor->setCurrentIndex(index); }));
    addRow(label, editor, nullptr, help);
}

void Form::addReference(const QString& label, const Field<std::string>& field, const std::vector<std::string>& names,
                        const std::string& implied) {
    QStringList choices;
    std::transform(names.begin(), names.end(), std::back_inserter(choices), toQt);
    const auto get = [=](const Topology& topology) {
        const std::string name = field.get(topology);
        return static_cast<int>(choices.indexOf(toQt(name.empty() ? implied : name)));
    };
    const auto set = [=](Topology& topology, int index) {
        const std::string name = choices.value(index).toStdString();
        field.set(topology, name == implied ? std::string() : name);
    };
    addChoice(label, {field.element, field.key, get, set}, choices, {});
}

void Form::addSize(const QString& label, const Field<std::uint64_t>& field, const QString& help) {
    addAmount(label, field, {{"KB", 1U << 10U}, {"MB", 1U << 20U}, {"GB", 1U << 30U}}, help);
}

void Form::addDuration(const QString& label, const Field<Duration>& field, const QString& help) {
    constexpr std::uint64_t second = Duration::period::den;
    const auto get = [field](const Topology& from) { return static_cast<std::uint64_t>(field.get(from).count()); };
    const auto set = [field](Topology& in, std::uint64_t ticks) { field.set(in, Duration(ticks)); };
    addAmount(label, {field.element, field.key, get, set},
              {{tr("seconds"), second},
               {tr("minutes"), 60 * second},
               {tr("hours"), 3600 * second},
               {tr("days"), 86400 * second}},
              help);
}

void Form::addAmount(const QString& label, const Field<std::uint64_t>& field, const Units& units, const QString& help) {
    auto* number = new Steady<QSpinBox>;
    number->setRange(0, 999'999);
    number->setButtonSymbols(QAbstractSpinBox::NoButtons);
    number->setKeyboardTracking(false);
    auto* unit = new Steady<QComboBox>;
    unit->setAccessibleName(tr("Unit of %1").arg(label));
    for (const auto& [name, size] : units) {
        unit->addItem(name, static_cast<qulonglong>(size));
    }
    const auto commit = bind<std::uint64_t>(number, field, [number, unit](std::uint64_t amount) {
        int index = unit->count() - 1;
        while (index > 0 && (amount == 0 || amount % unit->itemData(index).toULongLong() != 0)) {
            --index;
        }
        const QSignalBlocker blocker(number);
        unit->setCurrentIndex(index);
        number->setValue(static_cast<int>(std::min<qulonglong>(amount / unit->currentData().toULongLong(), 999'999)));
    });
    const auto changed = [=] { commit(static_cast<qulonglong>(number->value()) * unit->currentData().toULongLong()); };
    connect(number, &QSpinBox::valueChanged, this, changed);
    connect(unit, &QComboBox::activated, this, changed);
    addRow(label, number, unit, help);
}

void Form::addRow(const QString& label, QWidget* editor, QWidget* companion, const QString& help) {
    QLabel* caption = paragraph(label, "muted");
    caption->setFixedWidth(92);
    caption->setToolTip(plainTip(help));
    editor->setToolTip(plainTip(help));
    editor->setAccessibleName(label);
    auto* line = new QWidget;
    QBoxLayout* parts = row(line, 0, 6);
    parts->addWidget(caption);
    parts->addWidget(editor, 1);
    if (companion != nullptr) {
        parts->addWidget(companion, 1);
    }
    addWide(line);
}

} // namespace redoweave::ui
