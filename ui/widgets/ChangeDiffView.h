#pragma once

#include "engine/api/ChangeValues.h"

#include <QWidget>

namespace redoweave::ui {

class TableView;

/// Parses literalOf()'s output. Input that resembles no literal is taken as text. Nullopt for a malformed literal.
std::optional<LoggedValue> parseLiteral(const std::string& column, const QString& literal);
/// As in "name = 'a', price = 2".
QString assignmentsText(const std::vector<LoggedValue>& values);
QString operationText(const std::string& operation);

/// The conflicting columns: those that the change touches, and where the target's value differs from the old value or,
/// lacking one, from the incoming value.
std::vector<std::string> clashingColumns(const ChangeDetail& change);

/// A table of one change's old and incoming values beside the target's current row, with the differences marked.
class ChangeDiffView final : public QWidget {
    Q_OBJECT

public:
    ChangeDiffView(const char* name, bool editable);

    /// Edits that belong to other changes are ignored.
    void showChange(const ChangeDetail& change, const std::vector<ValueEdit>& edits = {});
    void showText(const QString& text);

signals:
    /// `undone` means that the user restored the change's original value.
    void edited(const redoweave::ValueEdit& edit, bool undone);
    void refused(const QString& why);

private:
    void edit(const QString& id, int place, const QString& text);

    TableView* m_table;
    bool m_editable;
    ChangeDetail m_change;
};

} // namespace redoweave::ui
