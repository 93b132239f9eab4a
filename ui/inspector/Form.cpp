#include "ui/inspector/Form.h"

#include <QApplication>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>

namespace redoweave::ui {
namespace {

void collectFocusable(const QLayout& layout, QWidgetList& found) {
    for (int index = 0; index < layout.count(); ++index) {
        QWidget* widget = layout.itemAt(index)->widget();
        const QLayout* within = widget != nullptr ? widget->layout() : layout.itemAt(index)->layout();
        if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0) {
            found << widget;
        } else if (within != nullptr) {
            collectFocusable(*within, found);
        }
    }
}

/// Keeps text that was half typed in a section being rebuilt from being committed to the item that replaces it.
void discardPendingEdits(QWidget& section) {
    for (QWidget* child : section.findChildren<QWidget*>()) {
        child->setObjectName({});
        if (auto* line = qobject_cast<QLineEdit*>(child)) {
            line->setModified(false);
        } else if (auto* script = qobject_cast<QPlainTextEdit*>(child)) {
            script->document()->setModified(false);
        }
    }
}

class ScriptEditor final : public QPlainTextEdit {
public:
    explicit ScriptEditor(std::function<void(const std::string&)> commit) : m_commit(std::move(commit)) {
        setLook(this, "script");
        setTabChangesFocus(true);
        setFixedHeight(84);
    }

protected:
    void focusOutEvent(QFocusEvent* event) override {
        QPlainTextEdit::focusOutEvent(event);
        if (document()->isModified()) {
            document()->setModified(false);
            m_commit(toPlainText().toStdString());
        }
    }

private:
    std::function<void(const std::string&)> m_commit;
};

} // namespace

Form::Form(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_rows(column(this, {14, 12, 14, 14}, 7, {Stretch{}})) {}

Form* Form::inner(bool inCard) const {
    auto* form = new Form(m_workspace);
    form->m_rows->setContentsMargins({});
    form->m_rows->itemAt(0)->spacerItem()->changeSize(0, 0, QSizePolicy::Minimum, QSizePolicy::Fixed);
    form->m_captionWidth = m_captionWidth - (inCard ? 14 : 0);
    return form;
}

void Form::addHeading(const QString& text, QWidget* companion) {
    auto* line = new QWidget;
    QBoxLayout* parts = row(line, {0, m_rows->count() > 1 ? 12 : 0, 0, 0}, 6, {{paragraph(text, "strong"), 1}});
    if (companion != nullptr) {
        parts->addWidget(companion);
    }
    addWide(line);
}

void Form::addWide(QWidget* widget, int stretch) {
    m_rows->insertWidget(m_rows->count() - 1, widget, stretch);
}

void Form::addRow(const QString& label, QWidget* editor, QWidget* companion, const QString& help) {
    QLabel* caption = paragraph(label, "muted");
    caption->setToolTip(plainTip(help));
    editor->setToolTip(plainTip(help));
    editor->setAccessibleName(label);
    editor->setAccessibleDescription(help);
    auto* line = new QWidget(this);
    QBoxLayout* parts = nullptr;
    // A caption with a word that is too long for its place, such as a column's name, stands above its editor.
    if (fontMetrics().boundingRect(QRect(0, 0, m_captionWidth, 0), Qt::TextWordWrap, caption->text()).width() >
        m_captionWidth) {
        column(line, 0, 3, {caption, parts = row(nullptr, 0, 6, {{editor, 1}})});
    } else {
        caption->setFixedWidth(m_captionWidth);
        parts = row(line, 0, 6, {caption, {editor, 1}});
    }
    if (companion != nullptr) {
        parts->addWidget(companion, qobject_cast<QAbstractButton*>(companion) != nullptr ? 0 : 1);
    }
    addWide(line);
}

void Form::addScript(const QString& label, const FormField<std::string>& field, const TextOptions& options) {
    auto* editor = new ScriptEditor([this, field](const std::string& text) {
        change(field.element, [&](Topology& draft) { field.set(draft, text); });
    });
    editor->setObjectName(toQt(field.element + "." + field.key));
    editor->setAccessibleName(label);
    editor->setAccessibleDescription(options.help);
    editor->setPlaceholderText(options.placeholder);
    editor->setToolTip(plainTip(options.help));
    addWide(paragraph(label, "muted"));
    addWide(editor);
    follow([this, field, editor] {
        if (const QString text = toQt(field.get(m_workspace.topology()));
            !editor->document()->isModified() && text != editor->toPlainText()) {
            editor->setPlainText(text);
        }
    });
}

void Form::addReading(const QString& label, const std::function<QString()>& read) {
    QLabel* value = paragraph({});
    addRow(label, value);
    follow([value, read] {
        value->setText(breakable(read()));
        value->parentWidget()->setVisible(!value->text().isEmpty());
    });
}

void Form::addRemark(const std::function<QString()>& read) {
    follow([show = addLineOfText("muted"), read] { show(read()); });
}

std::function<void(const QString&)> Form::addLineOfText(const char* look) {
    QLabel* line = paragraph({}, look);
    addWide(line);
    line->hide();
    return [line](const QString& text) {
        line->setText(breakable(text));
        line->setVisible(!text.isEmpty());
    };
}

void Form::addCreateButton(const std::string& name, const QString& label, const std::vector<Offer>& offers) {
    QPushButton* button = linkButton(themedIcon("add", &Colors::accent), label, name);
    if (offers.size() == 1) {
        connect(button, &QPushButton::clicked, this, offers.front().act);
    } else {
        button->setMenu(new QMenu(button));
        for (const Offer& offer : offers) {
            button->menu()->addAction(offer.label, this, offer.act);
        }
    }
    addWide(button);
}

void Form::addSection(const std::function<QString()>& outline, const std::function<void(Form&)>& fill) {
    auto* holder = new QWidget;
    column(holder, 0, 0);
    addWide(holder);
    follow([this, holder, outline, fill, built = std::make_shared<std::optional<QString>>()] {
        const QString now = outline();
        const std::optional<QString> before = std::exchange(*built, now);
        if (before == now) {
            return;
        }
        const QWidget* focused = QApplication::focusWidget();
        const QString focusedName = holder->isAncestorOf(focused) ? focused->objectName() : QString();
        discardPendingEdits(*holder);
        emptyLayout(holder->layout());
        Form* section = inner();
        holder->layout()->addWidget(section);
        if (!now.isEmpty()) {
            fill(*section);
        }
        section->show();
        holder->setVisible(section->m_rows->count() > 1);
        if (before) {
            chainFocus();
        }
        if (QWidget* successor = focusedName.isEmpty() ? nullptr : section->findChild<QWidget*>(focusedName)) {
            successor->setFocus();
        }
    });
}

void Form::addSectionIf(const std::function<bool()>& shown, const std::function<void(Form&)>& fill) {
    addSection([shown] { return shown() ? "shown" : ""; }, fill);
}

void Form::follow(const std::function<void()>& update) {
    update();
    connect(&m_workspace, &Workspace::refreshed, this, update);
}

void Form::followDraft(const std::function<void()>& update) {
    connect(&m_workspace, &Workspace::refreshed, this, &Form::catchUpWithDraft, Qt::UniqueConnection);
    m_draftFollowers.push_back(update);
}

void Form::change(const std::string& element, const std::function<void(Topology&)>& edit) const {
    m_workspace.document().edit(tr("change %1").arg(toQt(element)), edit);
}

void Form::showEvent(QShowEvent* /*event*/) {
    catchUpWithDraft();
}

void Form::catchUpWithDraft() {
    if (isVisible() && std::exchange(m_revision, m_workspace.revision()) != m_workspace.revision()) {
        for (const auto& update : m_draftFollowers) {
            update();
        }
    }
}

/// Rebuilds the tab order from the layout, since Qt puts new widgets last wherever they are placed.
void Form::chainFocus() {
    const QWidget* outermost = this;
    for (const QWidget* outer = this; outer != nullptr; outer = outer->parentWidget()) {
        outermost = qobject_cast<const Form*>(outer) != nullptr ? outer : outermost;
    }
    QWidgetList order;
    collectFocusable(*outermost->layout(), order);
    for (int index = 1; index < order.size(); ++index) {
        setTabOrder(order[index - 1], order[index]);
    }
}

} // namespace redoweave::ui
