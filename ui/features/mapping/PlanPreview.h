#pragma once

#include "engine/features/preview/Plan.h"

#include <QTabWidget>

class QPlainTextEdit;

namespace redoweave::ui {

class TableView;

/// One planned table's first rows before and after the rules, its DDL, and what is left out of it.
class PlanPreview final : public QTabWidget {
    Q_OBJECT

public:
    PlanPreview();

    void showTable(const PlannedTable& table);
    void reveal(const PlannedColumn& column); ///< Scrolls both sides to it.

private:
    TableView* m_before;
    TableView* m_after;
    QPlainTextEdit* m_ddl;
    TableView* m_leftOut;
};

} // namespace redoweave::ui
