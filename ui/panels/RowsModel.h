#pragma once

#include "ui/theme/Theme.h"

#include <QAbstractTableModel>

#include <optional>
#include <vector>

namespace redoweave::ui {

/// All of its text is plain text.
struct Cell {
    QString text;
    Tone tone = &Colors::text;
    QString icon;                        ///< One of resources/icons/, in the cell's tone.
    QColor swatch;                       ///< A line's colour, in place of an icon.
    Qt::PenStyle stroke = Qt::SolidLine; ///< Of the swatch.
    std::optional<double> number;        ///< To sort by. It also aligns the text to the right.
    std::optional<Qt::CheckState> check; ///< A switch.
    QString tip;                         ///< Without one, the text is its own tip.
    bool marked = false;                 ///< Bold, on a wash.
    bool editable = false;

    bool operator==(const Cell&) const = default;
};

inline Cell numberCell(QString text, double number, Tone tone = &Colors::text) {
    return {.text = std::move(text), .tone = tone, .number = number};
}

struct TableRow {
    QString id; ///< Unique in its table.
    std::vector<Cell> cells;
};

/// A table of values that is given whole each time, and tells its views only what differs.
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
    /// Changes nothing here: it signals, and the owner gives new rows.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void toggled(const QString& id);
    void edited(const QString& id, int column, const QString& text);

private:
    [[nodiscard]] const Cell& cellAt(int row, int column) const;
    void removeAllBut(const std::vector<TableRow>& rows);

    QStringList m_headings;
    std::vector<TableRow> m_rows;
};

} // namespace redoweave::ui
