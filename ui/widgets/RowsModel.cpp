#include "ui/widgets/RowsModel.h"

#include "ui/theme/Icons.h"
#include "ui/theme/Wording.h"

#include <QFont>
#include <QHash>

namespace redoweave::ui {
namespace {

constexpr qsizetype longestShown = 400;
constexpr qsizetype longestTip = 1500;

QString cut(const QString& text, qsizetype length) {
    return text.size() > length ? text.left(length) + "…" : text;
}

} // namespace

RowsModel::RowsModel(QStringList headings, QObject* parent)
    : QAbstractTableModel(parent), m_headings(std::move(headings)) {}

void RowsModel::setHeadings(QStringList headings) {
    if (headings != m_headings) {
        beginResetModel();
        m_headings = std::move(headings);
        m_rows.clear();
        endResetModel();
    }
}

void RowsModel::removeAllBut(const std::vector<TableRow>& rows) {
    QHash<QString, qsizetype> places;
    for (const TableRow& row : rows) {
        places.insert(row.id, places.size());
    }
    // A row that changed its order is removed too, and inserted again as a new one.
    std::vector<bool> stays;
    qsizetype reached = -1;
    for (const TableRow& row : m_rows) {
        const qsizetype place = places.value(row.id, -1);
        stays.push_back(place > reached);
        reached = std::max(reached, place);
    }
    for (int end = rowCount(); end > 0; --end) {
        int first = end;
        while (first > 0 && !stays[static_cast<std::size_t>(first - 1)]) {
            --first;
        }
        if (first < end) {
            beginRemoveRows({}, first, end - 1);
            m_rows.erase(m_rows.begin() + first, m_rows.begin() + end);
            endRemoveRows();
            end = first;
        }
    }
}

void RowsModel::setRows(std::vector<TableRow> rows) {
    removeAllBut(rows);
    int firstChanged = -1;
    int lastChanged = -1;
    for (auto next = rows.begin(); next != rows.end();) {
        const auto place = static_cast<int>(next - rows.begin());
        const auto old = m_rows.begin() + place;
        const auto kept = std::find_if(next, rows.end(),
                                       [&](const TableRow& row) { return old != m_rows.end() && row.id == old->id; });
        if (kept != next) {
            beginInsertRows({}, place, place + static_cast<int>(kept - next) - 1);
            m_rows.insert(old, std::make_move_iterator(next), std::make_move_iterator(kept));
            endInsertRows();
            next = kept;
            continue;
        }
        if (old->cells != next->cells) {
            old->cells = std::move(next->cells);
            firstChanged = firstChanged < 0 ? place : firstChanged;
            lastChanged = place;
        }
        ++next;
    }
    if (firstChanged >= 0) {
        emit dataChanged(index(firstChanged, 0), index(lastChanged, columnCount() - 1));
    }
}

int RowsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
}

const TableCell& RowsModel::cellAt(int row, int column) const {
    static const TableCell blank;
    if (row < 0 || row >= rowCount()) {
        return blank;
    }
    const std::vector<TableCell>& cells = m_rows[static_cast<std::size_t>(row)].cells;
    return column >= 0 && column < std::ssize(cells) ? cells[static_cast<std::size_t>(column)] : blank;
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const TableCell& cell = cellAt(index.row(), index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cut(cell.text, longestShown).replace('\n', u'↵').replace('\r', ' ');
    case Qt::EditRole:
        return cell.text;
    case Qt::ToolTipRole:
        return plainTip(cut(cell.tip.isEmpty() ? cell.text : cell.tip, longestTip));
    case Qt::AccessibleDescriptionRole:
        return cell.tip;
    case Qt::DecorationRole:
        if (cell.swatch.isValid()) {
            return cell.swatch;
        }
        return cell.icon.isEmpty() ? QVariant() : themedIcon(cell.icon, cell.tone);
    case Qt::ForegroundRole:
        return colors().*cell.tone;
    case Qt::BackgroundRole:
        return cell.marked ? tinted(colors().*cell.tone, 0.14F) : QVariant();
    case Qt::FontRole:
        if (QFont bold; cell.marked) {
            bold.setWeight(QFont::DemiBold);
            return bold;
        }
        return {};
    case Qt::TextAlignmentRole:
        return ((cell.number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    case Qt::CheckStateRole:
        return cell.check ? static_cast<int>(*cell.check) : QVariant();
    case idRole:
        return m_rows[static_cast<std::size_t>(index.row())].id;
    case strokeRole:
        return static_cast<int>(cell.stroke);
    case sortRole:
        if (cell.check) {
            return static_cast<int>(*cell.check);
        }
        return cell.number ? QVariant(*cell.number) : cell.text;
    default:
        return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole) {
        return ((cellAt(0, section).number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    }
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
}

Qt::ItemFlags RowsModel::flags(const QModelIndex& index) const {
    const TableCell& cell = cellAt(index.row(), index.column());
    return QAbstractTableModel::flags(index)
        .setFlag(Qt::ItemIsUserCheckable, cell.check.has_value())
        .setFlag(Qt::ItemIsEditable, cell.editable);
}

bool RowsModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const TableCell cell = cellAt(index.row(), index.column());
    if (role == Qt::CheckStateRole && cell.check) {
        emit toggled(data(index, idRole).toString());
    } else if (role == Qt::EditRole && cell.editable && value.toString() != cell.text) {
        emit edited(data(index, idRole).toString(), index.column(), value.toString());
    } else {
        return false;
    }
    return true;
}

} // namespace redoweave::ui
