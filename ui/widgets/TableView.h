#pragma once

#include "ui/widgets/RowsModel.h"

#include <QTreeView>
#include <algorithm>

class QSortFilterProxyModel;

namespace redoweave::ui {

struct TableViewColumn {
    QString heading;
    int width = 0;      ///< In pixels. Columns with 0 share the remaining width.
    bool grows = false; ///< It widens to its longest text, within reason.
};

/// A flat, filterable view of a RowsModel. It keeps its selection and scroll position when the rows change, and shows a
/// placeholder when there are none.
class TableView final : public QTreeView {
    Q_OBJECT

public:
    /// `name` is its object name, and `title` what a screen reader calls it.
    TableView(const char* name, const QString& title, const std::vector<TableViewColumn>& columns);

    [[nodiscard]] RowsModel& rows() const { return *m_rows; }
    void setColumns(const std::vector<TableViewColumn>& columns);
    void setRows(std::vector<TableRow> rows);
    /// A row for each of `items`.
    template <typename Items, typename RowOf>
    void setRows(const Items& items, const RowOf& rowOf) {
        std::vector<TableRow> made;
        std::ranges::transform(items, std::back_inserter(made), rowOf);
        setRows(std::move(made));
    }
    /// Wraps long values onto several lines, since they often differ only towards their ends.
    void wrapValues();
    /// What to show while there are no rows.
    void setPlaceholder(const QString& text);
    void setFilter(const QString& text); ///< Shows only the rows that contain `text`, ignoring case.

    /// In the order shown.
    [[nodiscard]] QStringList selectedIds() const;
    void select(const QStringList& ids);

signals:
    /// The user has changed the selection.
    void picked();
    void opened(const QString& id); ///< Emitted on Enter or a double click.

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    RowsModel* m_rows;
    QSortFilterProxyModel* m_shown;
    std::vector<int> m_growing;
    QString m_placeholder;
    bool m_quiet = false;
};

} // namespace redoweave::ui
