#pragma once

#include "ui/theme/Theme.h"

#include <QAbstractTableModel>

#include <optional>
#include <vector>

namespace redoweave::ui {

/// The content and style of one cell of a TableView. All text is plain text.
struct TableCell {
    QString text;
    Tone tone = &Colors::text;
    QString icon;                        ///< A themed icon's name, drawn in `tone`.
    QColor swatch;                       ///< A line's colour, in place of an icon.
    Qt::PenStyle stroke = Qt::SolidLine; ///< The swatch's line style.
    std::optional<double> number;        ///< The sort key. It also aligns the text to the right.
    std::optional<Qt::CheckState> check; ///< A switch.
    QString tip;                         ///< Empty to use the text as the tool tip.
    bool marked = false;                 ///< Bold, on a tinted background.
    bool editable = false;

    bool operator==(const TableCell&) const = default;
};

inline TableCell numberCell(QString text, double number, Tone tone = &Colors::text) {
    return {.text = std::move(text), .tone = tone, .number = number};
}

struct TableRow {
    QString id; ///< Unique in its table.
    std::vector<TableCell> cells;
};

/// The model of a TableView. setRows() takes all rows each time, matches them by id and signals only the differences,
/// so that views keep their selection and scroll position.
class RowsModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int idRole = Qt::UserRole;
    static constexpr int sortRole = Qt::UserRole + 1;
    static constexpr int strokeRole = Qt::UserRole + 2;

    RowsModel(QStringList headings, QObject* parent);

    void setRows(std::vector<TableRow> rows);
    void setHeadings(QStringList headings);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// Only emits toggled() or edited(). The owner then calls setRows().
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void toggled(const QString& id);
    void edited(const QString& id, int column, const QString& text);

private:
    [[nodiscard]] const TableCell& cellAt(int row, int column) const;
    void removeAllBut(const std::vector<TableRow>& rows);

    QStringList m_headings;
    std::vector<TableRow> m_rows;
};

} // namespace redoweave::ui
