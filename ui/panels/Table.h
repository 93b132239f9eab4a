#pragma once

#include "ui/panels/RowsModel.h"

#include <QTreeView>

class QSortFilterProxyModel;

namespace redoweave::ui {

struct Column {
    QString heading;
    int width = 0; ///< In pixels. The columns with none share what is left.
};

/// A flat view of rows. It keeps its selection and its place when they change, and says so when it has none.
class Table final : public QTreeView {
    Q_OBJECT

public:
    /// `name` is its object name, and `title` what a screen reader calls it.
    Table(const char* name, const QString& title, const std::vector<Column>& columns);

    [[nodiscard]] RowsModel& rows() const { return *m_rows; }
    void setColumns(const std::vector<Column>& columns);
    void setRows(std::vector<TableRow> rows);
    /// What to show while there are no rows.
    void setPlaceholder(const QString& text);
    /// Shows only the rows that have this text somewhere.
    void setFilter(const QString& text);

    /// In the order shown.
    [[nodiscard]] QStringList selectedIds() const;
    void select(const QStringList& ids);

signals:
    /// The user has changed the selection.
    void picked();
    /// Enter, or a double click.
    void opened(const QString& id);

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    RowsModel* m_rows;
    QSortFilterProxyModel* m_shown;
    QString m_placeholder;
    bool m_quiet = false;
};

} // namespace redoweave::ui
