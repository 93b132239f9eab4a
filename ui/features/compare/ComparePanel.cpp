#include "ui/features/compare/ComparePanel.h"

#include "engine/api/EnteredValue.h"
#include "engine/features/compare/CompareRunner.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Groups.h"
#include "ui/theme/Dialogs.h"
#include "ui/widgets/ChangeDiffView.h"

#include <QProgressBar>

namespace redoweave::ui {
namespace {

TableCell kindCell(const RowDifference& row) {
    const QStringList words{ComparePanel::tr("missing"), ComparePanel::tr("extra"), ComparePanel::tr("different")};
    const QString word = words.value(static_cast<int>(row.kind));
    return row.repaired ? TableCell{ComparePanel::tr("%1, repaired").arg(word), &Colors::good, "done"}
                        : TableCell{word, &Colors::error, "differs"};
}

TableCell valueCell(const std::vector<LoggedValue>& row, std::size_t column) {
    if (row.empty()) {
        return {column == 0 ? ComparePanel::tr("no such row") : "—", &Colors::muted};
    }
    return {toQt(literalOf(row[column])), row[column].form == LoggedValue::Form::Null ? &Colors::muted : &Colors::text};
}

QString summaryOf(const ComparisonReport& report, bool repair) {
    if (allLeftOut(report)) {
        return ComparePanel::tr("No table could be compared.");
    }
    QStringList parts{ComparePanel::tr("Differences: %1").arg(countText(report.total))};
    if (repair) {
        parts << ComparePanel::tr("repaired: %1").arg(countText(report.repaired));
    }
    if (report.differences.size() < report.total) {
        parts << ComparePanel::tr("shown: %1").arg(countText(report.differences.size()));
    }
    parts << ComparePanel::tr("rows: %1").arg(countText(report.rows))
          << ComparePanel::tr("tables: %1").arg(countText(report.tables));
    if (report.unsettled > 0) {
        parts << ComparePanel::tr("rows left out, with changes on their way: %1").arg(countText(report.unsettled));
    }
    return parts.join(" · ");
}

/// An earlier report, with what has come of the repair of one of its differences.
ComparisonReport withRepairOf(const std::string& id, ComparisonReport earlier, const ComparisonReport& repair) {
    RowDifference* row =
        firstWhere(earlier.differences, [&](const RowDifference& each) { return each.id == id && !each.repaired; });
    if (row != nullptr && repair.repaired > 0) {
        row->repaired = true;
        ++earlier.repaired;
    }
    appendAllOnce(earlier.notices, repair.notices);
    return earlier;
}

QString detailOf(const Notice& notice) {
    return isTargetsRefusal(notice) ? causeText(notice) : noticeText(notice);
}

QString introText() {
    return ComparePanel::tr("Compare finds the rows of a target that differ from what the rules should have delivered. "
                            "Changes on their way are no differences, so writers need not stop.");
}

} // namespace

ComparePanel::ComparePanel(Workspace& workspace)
    : Panel(workspace), m_applies(chooser("compareApply", tr("Apply", "noun"), 240)),
      m_start(chip("startCompare", tr("Compare"), [this] { start(false); })),
      m_cancel(chip("cancelCompare", tr("Cancel"), [this] { cancel(); })),
      m_repair(chip("repair", tr("Repair all…"), [this] { askToRepair(); })),
      m_repairOne(chip("repairOne", tr("Repair this row…"), [this] { repairChosen(); })),
      m_trace(chip("traceDifference", tr("Trace this row"), [this] { traceChosen(); })),
      m_progress(makeNamed<QProgressBar>({}, tr("Progress"))), m_status(new ElidedLabel("compareStatus", "muted")),
      m_list(new TableView("differences", tr("Differences"),
                           {{tr("Finding"), 150}, {tr("Table"), 90, true}, {tr("Row")}})),
      m_values(new TableView("differingValues", tr("Values"),
                             {{tr("Column"), 90, true}, {tr("Expected")}, {tr("At the target")}})) {
    m_progress->setFixedWidth(140);
    m_progress->setTextVisible(false);
    m_values->wrapValues();

    layOutPane(this, {m_applies, m_start, m_cancel, m_progress, Gap{8}, {m_status, 1}, m_trace, m_repairOne, m_repair},
               {sideBySide("compare", m_list, m_values, 47), 1});

    const auto forget = [this] { showResult({}, {}, introText()); };
    connect(m_applies, &QComboBox::textActivated, this, forget);
    connect(m_list, &TableView::opened, this, &ComparePanel::traceChosen);
    connect(m_list, &TableView::picked, this, &ComparePanel::showChosen);
    connect(&workspace.document(), &Document::replaced, this, forget);
    forget();
}

ComparePanel::~ComparePanel() {
    m_running.request_stop();
}

void ComparePanel::refresh() {
    const QString chosen = m_applies->currentText();
    setChoices(*m_applies, nameList(expanded(m_workspace.monitor().topology()).applies));
    if (!chosen.isEmpty() && m_applies->currentText() != chosen) {
        showResult({}, {}, introText());
    }
    m_applies->setVisible(m_applies->count() > 0);
    m_start->setEnabled(m_applies->count() > 0 && m_workspace.monitor().hasState());
}

void ComparePanel::compareAt(const std::string& element) {
    refresh();
    const Topology topology = expanded(m_workspace.monitor().topology());
    const std::string first = instancesOf(topology.groups, element).front();
    for (const ApplySpec& apply : topology.applies) {
        if (!m_running.stop_possible() && (apply.name == first || apply.node == first)) {
            m_applies->setCurrentText(toQt(apply.name));
            start(false);
        }
    }
}

/// The job opens its own Client: with no engine running, the comparison lives only as long as that Client.
void ComparePanel::start(bool repair, const RowDifference* only) {
    static constexpr std::size_t mostShown = 1000;
    command::Compare request{.apply = m_applies->currentText().toStdString(), .repair = repair && only == nullptr};
    if (only != nullptr) {
        request.tables = {only->table};
        request.repairOnly = only->id;
    }
    const ComparisonReport earlier = only != nullptr ? m_report : ComparisonReport();
    showResult({}, {}, {});
    m_running = std::stop_source();
    showProgress({});
    m_worker.post(
        [this, stop = m_running.get_token(), topology = m_workspace.monitor().topology(), request, earlier] {
            ComparisonReport result;
            runComparison(*attachOrOpenState(topology), request, [&](const ComparisonReport& report) {
                if (report.phase != ComparisonReport::Phase::Done) {
                    QMetaObject::invokeMethod(this, [this, stop, report] {
                        if (!stop.stop_requested()) {
                            showProgress(report);
                        }
                    });
                } else if (result.phase != report.phase) {
                    result = report;
                } else {
                    appendAll(result.differences, report.differences);
                }
                return !stop.stop_requested() && result.differences.size() < mostShown;
            });
            result.differences.resize(std::min(result.differences.size(), mostShown));
            return request.repairOnly.empty() ? result : withRepairOf(request.repairOnly, earlier, result);
        },
        [this, stop = m_running.get_token(), repair](const JobResult<ComparisonReport>& outcome) {
            if (stop.stop_requested()) {
                return;
            }
            if (outcome.failure) {
                showResult({}, tr("The comparison failed."), noticeText(*outcome.failure));
            } else {
                showResult(outcome.value, summaryOf(outcome.value, repair),
                           tr("The target holds what the rules should have delivered."));
            }
        });
}

void ComparePanel::cancel() {
    showResult({}, tr("Cancelled. A table is repaired whole or not at all."), introText());
}

void ComparePanel::askToRepair() {
    if (ask(this, tr("Repair the target of %1?").arg(m_applies->currentText()),
            tr("It is compared again. Then missing rows are inserted, different ones are overwritten, and extra ones "
               "are deleted for good. The apply stands still meanwhile, and no origin is changed."),
            {tr("Repair")})) {
        start(true);
    }
}

const RowDifference* ComparePanel::chosenDifference() const {
    const QStringList chosen = m_list->selectedIds();
    const std::size_t index = chosen.value(0).toULongLong() - m_report.notices.size();
    return !chosen.isEmpty() && index < m_report.differences.size() ? &m_report.differences[index] : nullptr;
}

void ComparePanel::repairChosen() {
    const RowDifference row = *chosenDifference();
    const QStringList effects{tr("It is inserted at the target."), tr("It is deleted from the target for good."),
                              tr("Its differing values are overwritten at the target.")};
    if (ask(this, tr("Repair the row of %1 with %2?").arg(toQt(row.table), assignmentsText(keyOf(row)).left(200)),
            effects.value(static_cast<int>(row.kind)), {tr("Repair")})) {
        start(true, &row);
    }
}

void ComparePanel::traceChosen() {
    if (const RowDifference* row = chosenDifference()) {
        std::vector<LoggedValue> key = keyOf(*row);
        // The origin does not have the column that an apply adds.
        if (const ApplySpec* apply =
                named(m_workspace.monitor().topology().applies, m_applies->currentText().toStdString())) {
            std::erase_if(key, [&](const LoggedValue& value) { return value.column == apply->originColumn; });
        }
        emit m_workspace.traceWanted(queryFor(row->table, key));
    }
}

void ComparePanel::showProgress(const ComparisonReport& report) {
    const QStringList words{tr("Hashing both sides…"), tr("Narrowing down what differs…"), tr("Repairing…")};
    m_status->setLine(words.value(static_cast<int>(report.phase)));
    m_progress->setValue(static_cast<int>(100 * report.fraction));
    m_applies->setEnabled(false);
    m_start->hide();
    m_cancel->show();
    m_progress->show();
}

void ComparePanel::showResult(ComparisonReport report, const QString& status, const QString& placeholder) {
    std::exchange(m_running, std::stop_source(std::nostopstate)).request_stop();
    m_report = std::move(report);
    std::vector<TableRow> rows;
    for (const Notice& notice : m_report.notices) {
        const bool remark = notice.nature() == Nature::Remark;
        rows.push_back({QString::number(rows.size()),
                        {remark ? TableCell{tr("note"), &Colors::warning, "info"}
                                : TableCell{tr("problem"), &Colors::error, "failed"},
                         {},
                         {causeText(notice)}}});
    }
    for (const RowDifference& row : m_report.differences) {
        rows.push_back(
            {QString::number(rows.size()), {kindCell(row), {toQt(row.table)}, {assignmentsText(keyOf(row))}}});
    }
    m_list->setHeaderHidden(rows.empty());
    m_list->setRows(std::move(rows));
    m_list->setPlaceholder(placeholder);
    const std::size_t open = indexWhere(m_report.differences, std::not_fn(&RowDifference::repaired)).value_or(0);
    m_list->select({QString::number(m_report.differences.empty() ? 0 : m_report.notices.size() + open)});
    m_status->setLine(status);
    m_applies->setEnabled(true);
    m_start->show();
    m_cancel->hide();
    m_progress->hide();
    m_repair->setVisible(needsAttention(m_report));
    showChosen();
}

void ComparePanel::showChosen() {
    const QStringList chosen = m_list->selectedIds();
    const std::size_t index = chosen.value(0).toULongLong();
    const bool isNotice = index < m_report.notices.size();
    m_values->setVisible(!m_report.notices.empty() || !m_report.differences.empty());
    m_values->setPlaceholder(isNotice && !chosen.isEmpty() ? detailOf(m_report.notices[index]) : QString());
    std::vector<TableRow> rows;
    const RowDifference* difference = chosenDifference();
    m_trace->setVisible(difference != nullptr);
    m_repairOne->setVisible(difference != nullptr && !difference->repaired && !difference->id.empty());
    if (difference != nullptr) {
        const RowDifference& row = *difference;
        for (const LoggedValue& value : row.kind == RowDifference::Kind::Extra ? row.found : row.expected) {
            TableRow line{toQt(value.column),
                          {{toQt(value.column), &Colors::muted, contains(row.key, value.column) ? "key" : ""},
                           valueCell(row.expected, rows.size()),
                           valueCell(row.found, rows.size())}};
            if (contains(row.differing, value.column)) {
                line.cells[1].marked = true;
                line.cells[2] = {.text = line.cells[2].text, .tone = &Colors::error, .icon = "differs", .marked = true};
            }
            rows.push_back(std::move(line));
        }
        // Put key and differing columns first, so that a wide table does not hide them.
        std::ranges::stable_partition(
            rows, [](const TableRow& line) { return !line.cells[0].icon.isEmpty() || line.cells[1].marked; });
    }
    m_values->setHeaderHidden(rows.empty());
    m_values->setRows(std::move(rows));
}

} // namespace redoweave::ui
