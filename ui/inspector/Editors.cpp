#include "engine/topology/Units.h"
#include "ui/inspector/Form.h"

#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>
#include <QStringListModel>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace redoweave::ui {
namespace {

/// Leaves the wheel to the page, so that scrolling past an editor never changes a setting.
template <typename Editor>
class WheelIgnoring final : public Editor {
public:
    WheelIgnoring() {
        this->setFocusPolicy(Qt::StrongFocus);
        this->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        if constexpr (std::is_same_v<Editor, QComboBox>) {
            this->setItemDelegate(new QStyledItemDelegate(this)); // Qt's own ignores the style sheet.
            this->setMaxVisibleItems(16);
        }
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }

    /// Selects all on a click, so that typing replaces the number or the word that stands for 0.
    void focusInEvent(QFocusEvent* event) override {
        Editor::focusInEvent(event);
        if constexpr (std::is_same_v<Editor, QSpinBox>) {
            if (event->reason() == Qt::MouseFocusReason) {
                QTimer::singleShot(0, this, &QSpinBox::selectAll);
            }
        }
    }
};

QSpinBox* numberEditor(int most, const QString& zero) {
    auto* number = new WheelIgnoring<QSpinBox>;
    number->setRange(0, most);
    number->setButtonSymbols(QAbstractSpinBox::NoButtons);
    number->setKeyboardTracking(false);
    number->setSpecialValueText(zero);
    return number;
}

/// A name that holds a comma or a quote, or has a space at an end, stands in double quotes.
std::string joinNames(const std::vector<std::string>& names) {
    QStringList parts = toQtList(names);
    for (QString& part : parts) {
        if (part.contains(',') || part.contains('"') || part != part.trimmed()) {
            part = '"' + part.replace("\"", "\"\"") + '"';
        }
    }
    return parts.join(", ").toStdString();
}

std::vector<std::string> splitNames(const std::string& text) {
    std::vector<std::string> names;
    QString part;
    for (const QString& piece : toQt(text).split(',')) {
        part += piece;
        if (part.count('"') % 2 != 0) {
            part += ',';
            continue;
        }
        QString name = std::exchange(part, {}).trimmed();
        if (name.startsWith('"') && name.endsWith('"')) {
            name = name.mid(1, name.size() - 2).replace("\"\"", "\"");
        }
        if (!name.isEmpty()) {
            names.push_back(name.toStdString());
        }
    }
    return names;
}

QAction* addListAction(QLineEdit& editor) {
    QAction* list = editor.addAction(themedIcon("collapse"), QLineEdit::TrailingPosition);
    list->setText(Text::tr("Choose from a list"));
    list->setShortcut(Qt::ALT | Qt::Key_Down);
    list->setShortcutContext(Qt::WidgetShortcut);
    return list;
}

void commitText(QLineEdit& editor, const QString& text) {
    editor.setText(text);
    editor.setModified(true);
    emit editor.editingFinished();
}

} // namespace

template <typename T>
std::function<void(const T&)> Form::bind(QWidget* editor, const FormField<T>& field,
                                         std::function<void(const T&)> show) {
    editor->setObjectName(toQt(field.element + "." + field.key));
    // Update the editor only when the value changes, so that a refresh does not overwrite what is being typed.
    follow([this, field, show = std::move(show), shown = std::make_shared<std::optional<T>>()] {
        if (const T value = field.get(m_workspace.topology()); *shown != value) {
            *shown = value;
            show(value);
        }
    });
    return [this, field](const T& value) {
        if (value != field.get(m_workspace.topology())) {
            change(field.element, [&](Topology& draft) { field.set(draft, value); });
        }
    };
}

namespace {

FormField<std::string> storedNameField(const std::string& element) {
    return {element, "stored_as", [element](const Topology& topology) { return StoredNames(topology).stored(element); },
            [element](Topology& draft, const std::string& stored) { setStoredName(draft, element, stored); }};
}

/// An element that may have state, here or on another site, keeps its stored name. A new one gets an unused one.
void rename(Workspace& workspace, Topology& draft, const std::string& from, const std::string& to) {
    const Topology& saved = workspace.document().saved();
    if (workspace.hasState(from) || StoredNames(draft).stored(from) != from ||
        (saved.hasName(from) && !sitesOf(saved).empty())) {
        renameKeepingState(draft, from, to);
        return;
    }
    const std::string stored = unusedName(draft, to);
    renameElement(draft, from, to, true);
    setStoredName(draft, to, stored);
}

} // namespace

void Form::addName(const std::string& element) {
    auto* editor = new QLineEdit(toQt(element));
    editor->setObjectName(toQt(element + ".name"));
    editor->setCursorPosition(0);
    addRow(tr("Name"), editor);
    const auto say = addLineOfText("complaint");

    if (StoredNames(m_workspace.topology()).stored(element) != element) {
        addLine(tr("Stored as"), storedNameField(element),
                {.help = tr("Its queued changes and progress are kept under this name, which is also what an origin "
                            "column shows. With another, it starts afresh.")});
    }
    connect(editor, &QLineEdit::editingFinished, this, [this, editor, element, say] {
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
                      [&](Topology& draft) { rename(m_workspace, draft, element, name); });
        if (selected) {
            document.select({name});
        }
    });
}

QLineEdit* Form::addLine(const QString& label, const FormField<std::string>& field, const TextOptions& options) {
    auto* editor = new QLineEdit;
    editor->setPlaceholderText(options.placeholder);
    const auto commit = bind<std::string>(editor, field, [editor](const std::string& text) {
        editor->setText(toQt(text));
        editor->setCursorPosition(editor->hasFocus() ? static_cast<int>(editor->text().size()) : 0);
    });
    addRow(label, editor, options.companion, options.help);
    const auto say = options.whyNot ? addLineOfText("complaint") : [](const QString& /*why*/) {};
    connect(editor, &QLineEdit::editingFinished, this, [editor, commit, say, whyNot = options.whyNot] {
        if (editor->isModified()) {
            editor->setModified(false);
            const QString why = whyNot ? whyNot(editor->text().toStdString()) : QString();
            say(why);
            if (why.isEmpty()) {
                commit(editor->text().toStdString());
            }
        }
    });
    return editor;
}

void Form::addText(const QString& label, const FormField<std::string>& field, const TextOptions& options) {
    QLineEdit* editor = addLine(label, field, options);
    if (!options.suggest) {
        return;
    }
    auto* names = new QStringListModel(editor);
    auto* completer = new QCompleter(names, editor);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    completer->setMaxVisibleItems(12);
    editor->setCompleter(completer);
    connect(editor, &QLineEdit::textEdited, this, [names, suggest = options.suggest](const QString& text) {
        if (text.size() <= 1 || names->rowCount() == 0) {
            names->setStringList(suggest());
        }
    });
    connect(addListAction(*editor), &QAction::triggered, this, [=, suggest = options.suggest] {
        editor->setFocus();
        names->setStringList(suggest());
        completer->setCompletionPrefix({});
        completer->complete();
    });
    connect(completer, qOverload<const QString&>(&QCompleter::activated), this,
            [editor](const QString& text) { commitText(*editor, text); });
}

void Form::addNames(const QString& label, const FormField<std::vector<std::string>>& field,
                    const TextOptions& options) {
    TextOptions checked = options;
    checked.whyNot = [](const std::string& text) {
        return std::ranges::count(text, '"') % 2 != 0 ? tr("A double quote is not closed.") : QString();
    };
    QLineEdit* editor = addLine(label, field.as<std::string>(joinNames, splitNames), checked);
    if (!options.suggest) {
        return;
    }
    connect(addListAction(*editor), &QAction::triggered, this, [editor, suggest = options.suggest] {
        auto* menu = new QMenu(editor);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        const std::vector<std::string> chosen = splitNames(editor->text().toStdString());
        for (const QString& name : suggest()) {
            std::vector<std::string> toggled = chosen;
            const bool ticked = std::erase(toggled, name.toStdString()) > 0;
            if (!ticked) {
                toggled.push_back(name.toStdString());
            }
            QAction* entry = menu->addAction(QString(name).replace("&", "&&"), editor,
                                             [editor, toggled] { commitText(*editor, toQt(joinNames(toggled))); });
            entry->setCheckable(true);
            entry->setChecked(ticked);
        }
        menu->popup(editor->mapToGlobal(editor->rect().bottomLeft()));
    });
}

void Form::addFlag(const QString& label, const FormField<bool>& field, const QString& help) {
    auto* editor = new QCheckBox(label);
    editor->setToolTip(plainTip(help));
    connect(editor, &QCheckBox::clicked, this,
            bind<bool>(editor, field, [editor](bool on) { editor->setChecked(on); }));
    addWide(editor);
}

void Form::addFlags(const std::vector<std::pair<QString, FormField<bool>>>& fields) {
    auto* flags = new QWidget;
    auto* grid = new QGridLayout(flags);
    grid->setContentsMargins(0, 4, 0, 4);
    const auto rows = static_cast<int>(fields.size() + 1) / 2;
    for (const auto& [label, field] : fields) {
        auto* editor = new QCheckBox(label);
        connect(editor, &QCheckBox::clicked, this,
                bind<bool>(editor, field, [editor](bool on) { editor->setChecked(on); }));
        grid->addWidget(editor, grid->count() % rows, grid->count() / rows);
    }
    addWide(flags);
}

void Form::addChoice(const QString& label, const FormField<int>& field, const QStringList& choices, const QString& help,
                     QWidget* companion) {
    auto* editor = new WheelIgnoring<QComboBox>;
    editor->addItems(choices);
    connect(editor, &QComboBox::activated, this,
            bind<int>(editor, field, [editor](int index) { editor->setCurrentIndex(index); }));
    addRow(label, editor, companion, help);
}

void Form::addReference(const QString& label, const FormField<std::string>& field,
                        const std::vector<std::string>& names, const std::string& implied, QWidget* companion) {
    const QStringList choices = toQtList(names);
    const auto toIndex = [=](const std::string& name) {
        return static_cast<int>(choices.indexOf(toQt(name.empty() ? implied : name)));
    };
    const auto toName = [=](int index) {
        const std::string name = choices.value(index).toStdString();
        return name == implied ? std::string() : name;
    };
    addChoice(label, field.as<int>(toIndex, toName), choices, {}, companion);
}

void Form::addSize(const QString& label, const FormField<std::uint64_t>& field, const QString& help) {
    addAmount(label, field, {{"KB", 1U << 10U}, {"MB", 1U << 20U}, {"GB", 1U << 30U}}, help, {});
}

void Form::addRate(const QString& label, const FormField<std::uint64_t>& field, const QString& help) {
    const auto usable = [](std::uint64_t rate) { return rate == 0 ? rate : std::max(rate, lowestRate); };
    addAmount(label, field.as<std::uint64_t>(std::identity(), usable),
              {{"kbit/s", 125}, {"KB/s", 1U << 10U}, {"Mbit/s", 125'000}, {"MB/s", 1U << 20U}}, help,
              Text::tr("No limit"));
}

void Form::addDuration(const QString& label, const FormField<Duration>& field, const QString& help,
                       const QString& zero) {
    constexpr std::uint64_t second = Duration::period::den;
    const auto get = [field](const Topology& from) { return static_cast<std::uint64_t>(field.get(from).count()); };
    const auto set = [field](Topology& in, std::uint64_t ticks) { field.set(in, Duration(ticks)); };
    addAmount(label, {field.element, field.key, get, set},
              {{tr("ms"), second / 1000},
               {tr("seconds"), second},
               {tr("minutes"), 60 * second},
               {tr("hours"), 3600 * second},
               {tr("days"), 86400 * second}},
              help, zero);
}

void Form::addCount(const QString& label, const FormField<std::int64_t>& field, const QString& help,
                    const QString& zero) {
    QSpinBox* number = numberEditor(std::numeric_limits<int>::max(), zero);
    connect(number, &QSpinBox::valueChanged, this, bind<std::int64_t>(number, field, [number](std::int64_t count) {
                const QSignalBlocker blocker(number);
                number->setValue(static_cast<int>(std::min<std::int64_t>(count, number->maximum())));
            }));
    addRow(label, number, nullptr, help);
}

void Form::addAmount(const QString& label, const FormField<std::uint64_t>& field, const Units& units,
                     const QString& help, const QString& zero) {
    QSpinBox* number = numberEditor(999'999, zero);
    auto* unit = new WheelIgnoring<QComboBox>;
    unit->setAccessibleName(tr("Unit of %1").arg(label));
    for (const auto& [name, size] : units) {
        unit->addItem(name, static_cast<qulonglong>(size));
    }
    const auto commit = bind<std::uint64_t>(number, field, [number, unit](std::uint64_t amount) {
        // Keep the unit just entered, or 24 hours would turn into 1 day while the user types.
        if (amount != 0 && amount == static_cast<qulonglong>(number->value()) * unit->currentData().toULongLong()) {
            return;
        }
        int index = amount == 0 ? unit->count() / 2 : unit->count() - 1;
        while (index > 0 && amount % unit->itemData(index).toULongLong() != 0) {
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
    // A word that stands for 0 has no unit.
    const auto showUnit = [number, unit, zero] { unit->setVisible(number->text() != zero); };
    connect(number->findChild<QLineEdit*>(), &QLineEdit::textChanged, unit, showUnit);
    follow(showUnit);
}

} // namespace redoweave::ui
