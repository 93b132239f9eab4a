#include "ui/features/mapping/PlanPreview.h"

#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/TableView.h"

#include <QFontDatabase>
#include <QPlainTextEdit>

namespace redoweave::ui {
namespace {

constexpr int longestValue = 200;

/// Marks the values of the columns in `changed`.
void showRows(TableView& view, const PlannedTable::Rows& rows, const std::vector<std::string>& changed) {
    std::vector<TableViewColumn> columns;
    std::vector<TableRow> shown;
    for (const std::vector<LoggedValue>& row : rows) {
        TableRow& line = shown.emplace_back(TableRow{QString::number(shown.size())});
        columns.resize(row.size());
        for (std::size_t i = 0; i < row.size(); ++i) {
            const bool isText = row[i].form == LoggedValue::Form::Text;
            const QString text = toQt(isText ? row[i].text : literalOf(row[i])).left(longestValue);
            line.cells.push_back({.text = text,
                                  .tone = row[i].form == LoggedValue::Form::Null ? &Colors::muted : &Colors::text,
                                  .marked = contains(changed, row[i].column)});
            const int width = std::max(view.fontMetrics().horizontalAdvance(toQt(row[i].column)) + 36,
                                       std::min(view.fontMetrics().horizontalAdvance(text) + 30, 240));
            columns[i] = {toQt(row[i].column), std::max(columns[i].width, width)};
        }
    }
    view.setRows({});
    view.setColumns(columns);
    view.setRows(std::move(shown));
}

void scrollTo(TableView& view, const std::string& column) {
    for (int i = 0; i < view.model()->columnCount(); ++i) {
        if (view.model()->headerData(i, Qt::Horizontal).toString() == toQt(column)) {
            view.doItemsLayout(); // The scroll bar's range is that of the former rows until then.
            view.scrollTo(view.model()->index(0, i));
        }
    }
}

} // namespace

PlanPreview::PlanPreview()
    : m_before(new TableView("rowsBefore", tr("At the source"), {})),
      m_after(new TableView("rowsAfter", tr("At the target"), {})),
      m_ddl(makeNamed<QPlainTextEdit>("plannedDdl", tr("Definition"))),
      m_leftOut(new TableView("leftOut", tr("Left out"), {{tr("Left out")}})) {
    auto* rows = new QWidget;
    QBoxLayout* sides = row(rows, {0, 8, 0, 0}, 10);
    for (TableView* view : {m_before, m_after}) {
        setLook(view, "boxed");
        view->setPlaceholder(tr("No row would arrive."));
        view->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
        view->setCornerWidget(new QWidget); // The style would draw a box there.
        sides->addLayout(column(nullptr, 0, 4, {plainLabel(view->accessibleName(), "muted"), {view, 1}}), 1);
    }
    auto* definition = new QWidget;
    m_ddl->setReadOnly(true);
    m_ddl->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setLook(m_leftOut, "boxed");
    m_leftOut->wrapValues();
    m_leftOut->setPlaceholder(tr("Nothing is left out."));
    row(definition, {0, 8, 0, 0}, 10, {{m_ddl, 3}, {m_leftOut, 2}});
    addTab(rows, tr("Rows"));
    addTab(definition, tr("Definition"));
}

void PlanPreview::reveal(const PlannedColumn& column) {
    scrollTo(*m_before, column.source);
    scrollTo(*m_after, column.target);
}

void PlanPreview::showTable(const PlannedTable& table) {
    const std::vector<PlannedColumn> changed = allWhere(
        table.columns, [](const PlannedColumn& column) { return !column.step.empty() || column.target.empty(); });
    showRows(*m_before, table.before, mapEach(changed, &PlannedColumn::source));
    showRows(*m_after, table.sample, mapEach(changed, &PlannedColumn::target));
    m_ddl->setPlainText(table.exists ? tr("The target has this table already, and keeps it as it is.")
                                     : toQt(table.ddl));
    m_leftOut->setRows(table.leftOut, [](const std::string& part) { return TableRow{toQt(part), {{toQt(part)}}}; });
    setTabText(1,
               table.leftOut.empty() ? tr("Definition") : tr("Definition, with %1 left out").arg(table.leftOut.size()));
}

} // namespace redoweave::ui
