#pragma once

#include "engine/model/ChangeValues.h"

#include <QWidget>

namespace redoweave::ui {

class Table;

/// A value as SQL would spell it, but with text left as it is inside its quotes.
QString literalOf(const LoggedValue& value);
/// Reads what literalOf() writes; what looks like no other literal is text. Nothing for a malformed one.
std::optional<LoggedValue> parseLiteral(const std::string& column, const QString& literal);
/// As in "name = 'a', price = 2".
QString assignmentsText(const std::vector<LoggedValue>& values);
QString operationText(const std::string& operation);

/// The columns in which the target's row stands in a change's way: it has neither the old value nor the incoming one.
std::vector<std::string> clashingColumns(const ChangeDetail& change);

/// One change's old and incoming values beside the target's row, with the differences marked.
class Comparison final : public QWidget {
    Q_OBJECT

public:
    Comparison(const char* name, bool editable);

    /// The edits of other changes are passed over.
    void showChange(const ChangeDetail& change, const std::vector<ValueEdit>& edits = {});
    void showText(const QString& text);

signals:
    /// With `undone`, the value is again the one that the change has.
    void edited(const redoweave::ValueEdit& edit, bool undone);
    void refused(const QString& why);

private:
    void edit(const QString& id, int place, const QString& text);

    Table* m_table;
    bool m_editable;
    ChangeDetail m_change;
};

} // namespace redoweave::ui
