#pragma once

#include "ui/inspector/Place.h"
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
    std::function<QString(const std::string&)> whyNot; ///< A text that it objects to is not taken over.
    QWidget* companion = nullptr;
};

/// A column of labelled rows. Its editors follow the document, and each finished change is one undo step. An editor's
/// object name is "ELEMENT.KEY". Form.cpp lays rows out, and Editors.cpp makes the editors.
class Form final : public QWidget {
    Q_OBJECT

public:
    explicit Form(Workspace& workspace, QWidget* parent = nullptr);

    [[nodiscard]] Workspace& workspace() const { return m_workspace; }
    /// A form with no margins, to put inside this one. Within a card its captions are narrower.
    [[nodiscard]] Form* inner(bool inCard = false) const;

    void addHeading(const QString& text, QWidget* companion = nullptr);
    void addWide(QWidget* widget, int stretch = 0);
    void addRow(const QString& label, QWidget* editor, QWidget* companion = nullptr, const QString& help = {});
    /// A text that is worked out again at each refresh. Its row is hidden while it is empty.
    void addReading(const QString& label, const std::function<QString()>& read);
    /// The same, across the form and with no label.
    void addRemark(const std::function<QString()>& read);
    /// With several offers, the button opens a menu of them. `name` is its object name.
    void addAdder(const std::string& name, const QString& label, const std::vector<Offer>& offers);
    /// Rows that are made afresh whenever `outline` gives another text.
    void addSection(const std::function<QString()>& outline, const std::function<void(Form&)>& fill);

    /// Calls `update` now and at each refresh.
    void follow(const std::function<void()>& update);
    /// For costly work: calls `update` only while the form shows, and the draft or its databases have changed.
    void followDraft(const std::function<void()>& update);
    /// One undo step.
    void change(const std::string& element, const std::function<void(Topology&)>& edit) const;

    /// An element that has state is guarded, since its state goes by its name.
    void addName(const std::string& element);
    void addText(const QString& label, const Field<std::string>& field, const TextOptions& options = {});
    /// Several lines of SQL, which are taken over when the editor is left.
    void addScript(const QString& label, const Field<std::string>& field, const TextOptions& options);
    /// Names with commas between them, typed or ticked in a menu.
    void addNames(const QString& label, const Field<std::vector<std::string>>& field, const TextOptions& options);
    void addFlag(const QString& label, const Field<bool>& field, const QString& help);
    /// A set of flags, as the bits of a number. `keys` end their object names.
    void addFlags(const Field<unsigned>& field, const QStringList& labels, const QStringList& keys);
    void addChoice(const QString& label, const Field<int>& field, const QStringList& choices, const QString& help,
                   QWidget* companion = nullptr);
    /// A choice among names, where an empty value stands for `implied`.
    void addReference(const QString& label, const Field<std::string>& field, const std::vector<std::string>& names,
                      const std::string& implied = {}, QWidget* companion = nullptr);
    void addSize(const QString& label, const Field<std::uint64_t>& field, const QString& help);
    /// `zero` is what these two show in place of 0.
    void addDuration(const QString& label, const Field<Duration>& field, const QString& help, const QString& zero = {});
    void addCount(const QString& label, const Field<std::int64_t>& field, const QString& help, const QString& zero);

protected:
    void showEvent(QShowEvent* event) override;

private:
    using Units = std::vector<std::pair<QString, std::uint64_t>>;

    void addAmount(const QString& label, const Field<std::uint64_t>& field, const Units& units, const QString& help,
                   const QString& zero);
    QLineEdit* addLine(const QString& label, const Field<std::string>& field, const TextOptions& options);
    /// A line under a row, which shows what the returned function is given.
    std::function<void(const QString&)> addComplaint();
    /// Names the editor, and calls `show` whenever the value changes. Returns what commits a new value.
    template <typename T>
    std::function<void(const T&)> bind(QWidget* editor, const Field<T>& field, std::function<void(const T&)> show);
    void catchUpWithDraft();
    void chainFocus();

    Workspace& m_workspace;
    QBoxLayout* m_rows;
    int m_captionWidth = 92;
    std::vector<std::function<void()>> m_draftFollowers;
    int m_revision = -1;
};

} // namespace redoweave::ui
