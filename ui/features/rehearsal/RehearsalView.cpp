#include "ui/features/rehearsal/RehearsalView.h"

#include <QToolButton>

namespace redoweave::ui {
namespace {

std::vector<TableRow> rowsOf(const std::vector<Rehearsal>& rehearsals) {
    std::vector<TableRow> rows;
    for (const Rehearsal& rehearsal : rehearsals) {
        const auto countCell = [&](std::uint64_t count) {
            return numberCell(countText(count) + (rehearsal.counted ? "" : "+"), static_cast<double>(count),
                              count > 0 ? &Colors::text : &Colors::muted);
        };
        const QString route = toQt(rehearsal.origin + " → " + rehearsal.apply);
        for (const RehearsedTable& table : rehearsal.tables) {
            for (const Notice& difference : table.differences) {
                TableRow& row = rows.emplace_back(
                    TableRow{QString::number(rows.size()), {{}, {}, {causeText(difference)}, {}, {}, {}}});
                if (&difference == &table.differences.front()) {
                    row.cells = {{route, &Colors::muted}, {toQt(table.table)},      row.cells[2],
                                 countCell(table.added),  countCell(table.removed), countCell(table.rewritten)};
                }
            }
        }
    }
    return rows;
}

} // namespace

RehearsalView::RehearsalView(Workspace& workspace, QWidget* parent)
    : TaskDialog(workspace, tr("Rehearsal"), {1000, 460}, "rehearsalResult", parent) {
    auto* table = new TableView("rehearsedTables", tr("Differences"),
                                {{tr("Route"), 120, true},
                                 {tr("Table"), 110, true},
                                 {tr("Difference from what runs")},
                                 {tr("Added"), 84},
                                 {tr("Removed"), 84},
                                 {tr("Rewritten"), 84}});
    setLook(table, "boxed");
    table->wrapValues();
    table->setPlaceholder(tr("No table's rules differ from those that run."));
    column(this, 16, 10,
           {paragraph(tr("What the edits would do"), "title"),
            m_result,
            {table, 1},
            row(nullptr, 0, 12,
                {{paragraph(tr("Nothing has changed yet. Once the edits are active, the target offers to copy or "
                               "rewrite these rows."),
                            "muted"),
                  1},
                 pushButton(tr("Close"), [this] { accept(); })})});
    const auto follow = [this, table] {
        const std::vector<Rehearsal>& rehearsals = m_workspace.rehearser().rehearsals();
        const QStringList lines = toQtList(rehearsals, [](const Rehearsal& each) {
            return toQt(each.origin + " → " + each.apply) + ": " + summaryOf(each);
        });
        showResult(lines.mid(0, 4).join('\n'), false);
        table->setRows(rowsOf(rehearsals));
    };
    connect(&workspace.rehearser(), &Rehearser::updated, this, follow);
    follow();
}

RehearsalStrip::RehearsalStrip(Workspace& workspace) {
    setLook(this, "draft");
    QLabel* text = paragraph({});
    text->setObjectName("rehearsal");
    row(this, {14, 3, 8, 3}, 7,
        {new IconLabel("edit", &Colors::draft, 14),
         {text, 1},
         chip("showRehearsal", tr("Differences…"),
              [this, &workspace] { (new RehearsalView(workspace, window()))->show(); })});
    hide();
    connect(&workspace, &Workspace::refreshed, this, [this, text, &workspace] {
        text->setText(workspace.rehearser().summary());
        setVisible(!text->text().isEmpty());
    });
}

} // namespace redoweave::ui
