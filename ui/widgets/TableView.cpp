#include "ui/widgets/TableView.h"

#include "ui/theme/Wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>

namespace redoweave::ui {
namespace {

class CellDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        // A style sheet for items hides the model's background.
        if (const QVariant wash = index.data(Qt::BackgroundRole); wash.isValid()) {
            painter->fillRect(option.rect.adjusted(0, 1, -1, -1), wash.value<QColor>());
        }
        QStyledItemDelegate::paint(painter, option, index);
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        int high = option.fontMetrics.height();
        if (const auto* view = qobject_cast<const QTreeView*>(parent()); !view->uniformRowHeights()) {
            constexpr int mostLines = 4;
            constexpr int iconAndPadding = 36;
            QFont bold = option.font;
            bold.setBold(true);
            const QRect room(0, 0, view->columnWidth(index.column()) - iconAndPadding, 0);
            const int wanted =
                QFontMetrics(bold).boundingRect(room, Qt::TextWordWrap, index.data().toString()).height();
            high = std::clamp(wanted, high, mostLines * option.fontMetrics.lineSpacing());
        }
        return {QStyledItemDelegate::sizeHint(option, index).width(), high + 9};
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& /*index*/) const override {
        auto* editor = new QLineEdit(parent);
        editor->setMaxLength(std::numeric_limits<int>::max()); // Else a long value would be cut short.
        editor->setStyleSheet("padding: 0 3px");
        return editor;
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (const QVariant swatch = index.data(Qt::DecorationRole); swatch.typeId() == QMetaType::QColor) {
            option->icon = iconOf(swatch.value<QColor>(), index.data(RowsModel::strokeRole).toInt());
        }
    }

private:
    /// Cached, since each new pixmap would leave a scaled copy in Qt's pixmap cache.
    const QIcon& iconOf(const QColor& color, int stroke) const {
        QIcon& icon = m_swatches[{color.rgb(), stroke}];
        if (icon.isNull()) {
            QPixmap picture(56, 56);
            picture.fill(Qt::transparent);
            QPainter painter(&picture);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(
                QPen(color, stroke == Qt::SolidLine ? 14 : 6, static_cast<Qt::PenStyle>(stroke), Qt::RoundCap));
            painter.drawLine(8, 28, 48, 28);
            painter.end();
            icon.addPixmap(picture);
            icon.addPixmap(picture, QIcon::Selected);
        }
        return icon;
    }

    mutable std::map<std::pair<QRgb, int>, QIcon> m_swatches;
};

} // namespace

TableView::TableView(const char* name, const QString& title, const std::vector<TableViewColumn>& columns)
    : m_rows(new RowsModel({}, this)), m_shown(new QSortFilterProxyModel(this)) {
    setObjectName(name);
    setAccessibleName(title);
    m_shown->setSourceModel(m_rows);
    m_shown->setSortRole(RowsModel::sortRole);
    m_shown->setFilterKeyColumn(-1);
    m_shown->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setModel(m_shown);
    setItemDelegate(new CellDelegate(this));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setIconSize({14, 14});
    setMinimumHeight(50);
    header()->setSectionsMovable(false);
    header()->setStretchLastSection(false);
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    setColumns(columns);
    connect(this, &TableView::doubleClicked, this,
            [this](const QModelIndex& index) { emit opened(index.data(RowsModel::idRole).toString()); });
}

void TableView::setColumns(const std::vector<TableViewColumn>& columns) {
    m_rows->setHeadings(toQtList(columns, &TableViewColumn::heading));
    m_growing.clear();
    for (int index = 0; const TableViewColumn& column : columns) {
        if (column.grows) {
            m_growing.push_back(index);
        }
        header()->setSectionResizeMode(index, column.width > 0 ? QHeaderView::Interactive : QHeaderView::Stretch);
        setColumnWidth(index++, column.width);
    }
}

void TableView::setRows(std::vector<TableRow> rows) {
    const QScopedValueRollback quiet(m_quiet, true);
    m_rows->setRows(std::move(rows));
    for (const int place : m_growing) {
        constexpr int widest = 230;
        setColumnWidth(place, std::max(columnWidth(place), std::min(sizeHintForColumn(place) + 6, widest)));
    }
}

void TableView::wrapValues() {
    setUniformRowHeights(false);
    setWordWrap(true);
    connect(header(), &QHeaderView::sectionResized, this, &TableView::doItemsLayout, Qt::QueuedConnection);
}

void TableView::setPlaceholder(const QString& text) {
    if (std::exchange(m_placeholder, text) != text) {
        setAccessibleDescription(text);
        viewport()->update();
    }
}

void TableView::setFilter(const QString& text) {
    const QScopedValueRollback quiet(m_quiet, true);
    m_shown->setFilterFixedString(text);
}

QStringList TableView::selectedIds() const {
    QList<int> places;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int place = range.top(); place <= range.bottom(); ++place) {
            places << place;
        }
    }
    std::ranges::sort(places);
    QStringList ids =
        toQtList(places, [this](int place) { return m_shown->index(place, 0).data(RowsModel::idRole).toString(); });
    ids.removeDuplicates();
    return ids;
}

void TableView::select(const QStringList& ids) {
    const QSet<QString> wanted(ids.begin(), ids.end());
    if (const QStringList now = selectedIds(); wanted == QSet<QString>(now.begin(), now.end())) {
        return;
    }
    const QScopedValueRollback quiet(m_quiet, true);
    QItemSelection selection;
    for (int place = 0; place < m_shown->rowCount(); ++place) {
        if (const QModelIndex index = m_shown->index(place, 0);
            wanted.contains(index.data(RowsModel::idRole).toString())) {
            selection.select(index, index);
        }
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    if (!selection.isEmpty()) {
        selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
    }
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTreeView::selectionChanged(selected, deselected);
    if (!m_quiet) {
        emit picked();
    }
}

void TableView::keyPressEvent(QKeyEvent* event) {
    const QModelIndex current = currentIndex();
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (current.isValid() && event == QKeySequence::Copy) {
        QGuiApplication::clipboard()->setText(current.data(Qt::EditRole).toString());
    } else if (current.isValid() && enter && state() != EditingState) {
        emit opened(current.data(RowsModel::idRole).toString());
    } else if (const QModelIndex first = current.siblingAtColumn(0);
               event->key() == Qt::Key_Space && first.flags().testFlag(Qt::ItemIsUserCheckable)) {
        m_shown->setData(first, {}, Qt::CheckStateRole);
    } else {
        QTreeView::keyPressEvent(event);
    }
}

void TableView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (m_shown->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(colors().muted);
        painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         m_rows->rowCount() > 0 ? tr("Nothing matches.") : m_placeholder);
    }
}

} // namespace redoweave::ui
