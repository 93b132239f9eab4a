#pragma once

#include "ui/inspector/SpecPath.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

class QLineEdit;

namespace redoweave::ui {

using Suggest = std::function<QStringList()>;

struct TextOptions {
    QString placeholder;
    QString help;
    Suggest suggest;
    std::function<QString(const std::string&)> whyNot; ///< Validates the text. A non-empty reason rejects it.
    QWidget* companion = nullptr;
};

/// A column of labelled rows whose editors are bound to FormFields. Editors follow the Document, and each finished
/// change is one undo step. An editor's object name is "ELEMENT.KEY", by which Workspace::fieldWanted() finds it.
/// Form.cpp lays rows out, and Editors.cpp makes the editors. The Workspace must outlive the form.
class Form final : public QWidget {
    Q_OBJECT

public:
    explicit Form(Workspace& workspace, QWidget* parent = nullptr);

    [[nodiscard]] Workspace& workspace() const { return m_workspace; }
    [[nodiscard]] const Topology& topology() const { return m_workspace.topology(); }
    /// A form with no margins, to put inside this one. Within a card its captions are narrower.
    [[nodiscard]] Form* inner(bool inCard = false) const;

    void addHeading(const QString& text, QWidget* companion = nullptr);
    void addWide(QWidget* widget, int stretch = 0);
    void addHelp(const QString& text) { addWide(paragraph(text, "muted")); }
    void addRow(const QString& label, QWidget* editor, QWidget* companion = nullptr, const QString& help = {});
    /// A read-only row that calls `read` at each refresh, and is hidden while the text is empty.
    void addReading(const QString& label, const std::function<QString()>& read);
    /// Like addReading(), but full width and without a label.
    void addRemark(const std::function<QString()>& read);
    /// An "Add" button, which opens a menu if there are several offers. `name` is its object name.
    void addCreateButton(const std::string& name, const QString& label, const std::vector<Offer>& offers);
    /// A group of rows that `fill` rebuilds whenever `outline` returns a different text. An empty text stands
    /// for no rows.
    void addSection(const std::function<QString()>& outline, const std::function<void(Form&)>& fill);

    /// A group of rows that exists while `shown` holds.
    void addSectionIf(const std::function<bool()>& shown, const std::function<void(Form&)>& fill);
    /// Calls `update` now and at each refresh.
    void follow(const std::function<void()>& update);
    /// For costly work: calls `update` only when the form is visible and Workspace::revision() has changed.
    void followDraft(const std::function<void()>& update);
    /// Applies `edit` as one undo step, labelled with `element`.
    void change(const std::string& element, const std::function<void(Topology&)>& edit) const;

    /// The row that renames an element. An element with stored state keeps that state under its old stored name.
    void addName(const std::string& element);
    void addText(const QString& label, const FormField<std::string>& field, const TextOptions& options = {});
    /// A multi-line SQL editor, which commits when it loses the focus.
    void addScript(const QString& label, const FormField<std::string>& field, const TextOptions& options);
    /// A comma-separated list of names, typed or ticked in a menu.
    void addNames(const QString& label, const FormField<std::vector<std::string>>& field, const TextOptions& options);
    void addFlag(const QString& label, const FormField<bool>& field, const QString& help);
    /// Check boxes with their labels, in two columns.
    void addFlags(const std::vector<std::pair<QString, FormField<bool>>>& fields);
    void addChoice(const QString& label, const FormField<int>& field, const QStringList& choices, const QString& help,
                   QWidget* companion = nullptr);
    /// A choice among names, where an empty value stands for `implied`.
    void addReference(const QString& label, const FormField<std::string>& field, const std::vector<std::string>& names,
                      const std::string& implied = {}, QWidget* companion = nullptr);
    void addSize(const QString& label, const FormField<std::uint64_t>& field, const QString& help);
    /// Bytes a second, where 0 stands for no limit.
    void addRate(const QString& label, const FormField<std::uint64_t>& field, const QString& help);
    /// In these two, `zero` is the text shown in place of 0.
    void addDuration(const QString& label, const FormField<Duration>& field, const QString& help,
                     const QString& zero = {});
    void addCount(const QString& label, const FormField<std::int64_t>& field, const QString& help, const QString& zero);

protected:
    void showEvent(QShowEvent* event) override;

private:
    using Units = std::vector<std::pair<QString, std::uint64_t>>;

    void addAmount(const QString& label, const FormField<std::uint64_t>& field, const Units& units, const QString& help,
                   const QString& zero);
    QLineEdit* addLine(const QString& label, const FormField<std::string>& field, const TextOptions& options);
    /// Adds a line that is hidden while it is empty, and returns the function that sets its text.
    std::function<void(const QString&)> addLineOfText(const char* look);
    /// Names the editor, and calls `show` whenever the field's value changes. Returns the commit function.
    template <typename T>
    std::function<void(const T&)> bind(QWidget* editor, const FormField<T>& field, std::function<void(const T&)> show);
    void catchUpWithDraft();
    void chainFocus();

    Workspace& m_workspace;
    QBoxLayout* m_rows;
    int m_captionWidth = 92;
    std::vector<std::function<void()>> m_draftFollowers;
    int m_revision = -1;
};

} // namespace redoweave::ui
