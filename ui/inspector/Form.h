#pragma once

#include "ui/session/Workspace.h"

#include <QWidget>

class QBoxLayout;

namespace redoweave::ui {

/// Reads and writes one key of one element.
template <typename T>
struct Field {
    std::string element;
    std::string key; ///< As in the file.
    std::function<T(const Topology&)> get;
    std::function<void(Topology&, const T&)> set;
};

/// The field that `path` leads to in an element of `list`, converted to and from T.
template <typename T, typename Spec, typename... Path>
Field<T> fieldOf(std::vector<Spec> Topology::*list, const std::string& element, const char* key, Path... path) {
    return {element, key,
            [=](const Topology& topology) {
                const Spec* spec = named(topology.*list, element);
                return spec != nullptr ? static_cast<T>((*spec.*....*path)) : T();
            },
            [=](Topology& topology, const T& value) {
                if (Spec* spec = named(topology.*list, element)) {
                    auto& member = (*spec.*....*path);
                    member = static_cast<std::remove_reference_t<decltype(member)>>(value);
                }
            }};
}

/// A column of labelled rows. Its editors follow the document, and each finished change is one undo step. An editor's
/// object name is "ELEMENT.KEY".
class Form final : public QWidget {
    Q_OBJECT

public:
    explicit Form(Workspace& workspace, QWidget* parent = nullptr);

    [[nodiscard]] Workspace& workspace() const { return m_workspace; }

    void addHeading(const QString& text);
    void addWide(QWidget* widget);
    /// A text that is worked out again at each refresh. Its row is hidden while it is empty.
    void addReading(const QString& label, const std::function<QString()>& read);
    /// Calls `update` now and at each refresh.
    void follow(const std::function<void()>& update);

    /// An element that has state is guarded, since its state goes by its name.
    void addName(const std::string& element);
    void addText(const QString& label, const Field<std::string>& field, const QString& placeholder = {},
                 QWidget* companion = nullptr);
    void addFlag(const QString& label, const Field<bool>& field, const QString& help);
    void addChoice(const QString& label, const Field<int>& field, const QStringList& choices, const QString& help);
    /// A choice among names, where an empty value stands for `implied`.
    void addReference(const QString& label, const Field<std::string>& field, const std::vector<std::string>& names,
                      const std::string& implied = {});
    void addSize(const QString& label, const Field<std::uint64_t>& field, const QString& help);
    void addDuration(const QString& label, const Field<Duration>& field, const QString& help);

private:
    using Units = std::vector<std::pair<QString, std::uint64_t>>;

    void addAmount(const QString& label, const Field<std::uint64_t>& field, const Units& units, const QString& help);
    void addRow(const QString& label, QWidget* editor, QWidget* companion, const QString& help);
    /// Names the editor, and calls `show` whenever the value changes. Returns what commits a new value.
    template <typename T>
    std::function<void(const T&)> bind(QWidget* editor, const Field<T>& field, std::function<void(const T&)> show);

    Workspace& m_workspace;
    QBoxLayout* m_rows;
};

} // namespace redoweave::ui
