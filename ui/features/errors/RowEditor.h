#pragma once

#include "engine/features/preview/Inflows.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QScrollArea;

namespace redoweave::ui {

/// Edits one row change for SendForm: its table, its operation, and old and new values for the table's columns.
class RowEditor final : public QWidget {
    Q_OBJECT

public:
    /// An LCR as JSON, or else why the input is invalid.
    struct Result {
        QString json;
        QString complaint;
    };

    RowEditor();

    /// Typed values are kept unless `tables` differs from the current list.
    void setTables(std::vector<TableOutline> tables);
    [[nodiscard]] Result result() const;

private:
    struct Value {
        std::string column;
        bool old = false;
        QLineEdit* editor = nullptr;
    };

    void showColumns();

    std::vector<TableOutline> m_tables;
    std::vector<Value> m_values;
    QComboBox* m_table;
    QComboBox* m_operation;
    QScrollArea* m_columns;
};

/// A text as a JSON string.
QString jsonText(const QString& text);

} // namespace redoweave::ui
