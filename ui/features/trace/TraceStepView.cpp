#include "ui/features/trace/TraceStepView.h"

#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/ChangeDiffView.h"
#include "ui/widgets/TableView.h"

namespace redoweave::ui {
namespace {

QString ruleLine(const TraceStep& step) {
    if (!step.rule || !step.rule->index) {
        return {};
    }
    return (step.rule->negative ? TraceStepView::tr("Negative rule %1: %2") : TraceStepView::tr("Positive rule %1: %2"))
        .arg(QString::number(*step.rule->index + 1), toQt(step.rule->text));
}

QString literalIn(const std::vector<LoggedValue>& row, const std::string& column) {
    const LoggedValue* value = valueIn(row, column);
    return value != nullptr ? toQt(literalOf(*value)) : QString();
}

/// A column's value in the last of `changes`, as "old → new" if the two differ.
QString cellTextOf(const std::vector<ChangeDetail>& changes, const std::string& column) {
    QStringList values;
    if (!changes.empty()) {
        values << literalIn(changes.back().old, column) << literalIn(changes.back().incoming, column);
    }
    values = distinct(values);
    return values.isEmpty() ? "—" : values.join(" → ");
}

QString titleOf(const std::vector<ChangeDetail>& changes) {
    const auto title = [](const ChangeDetail& one) { return operationText(one.operation) + ' ' + toQt(one.table); };
    return toQtList(changes, title).join(", ");
}

} // namespace

QString reasonText(const TraceStep& step) {
    return step.notes.empty() ? ruleLine(step) : toQtList(step.notes, noticeText).join(' ');
}

TraceStepView::TraceStepView() : m_words(paragraph({})), m_values(new TableView("traceValues", tr("Values"), {})) {
    m_words->setObjectName("traceWords");
    m_words->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_words->setContentsMargins(10, 4, 8, 4);
    m_words->setAlignment(Qt::AlignTop);
    m_words->setMaximumHeight(4 * fontMetrics().lineSpacing() + 8);
    m_values->setSelectionBehavior(QAbstractItemView::SelectItems);
    column(this, 0, 0, {m_words, {m_values, 1}});
}

void TraceStepView::showStep(const TraceStep& step) {
    const QStringList words = withoutEmpty({step.notes.empty() ? QString() : reasonText(step), ruleLine(step)});
    m_words->setText(words.join('\n'));
    m_words->setToolTip(plainTip(m_words->text()));
    m_words->setVisible(!words.isEmpty());

    const std::vector<LoggedValue> current =
        step.after.empty() ? std::vector<LoggedValue>() : step.after.back().current;
    std::vector<TableViewColumn> headings{{tr("Column"), 90, true},
                                          {step.transformed ? tr("Before") : titleOf(step.before)}};
    if (step.transformed) {
        headings.push_back({tr("After: %1").arg(titleOf(step.after))});
    }
    if (!current.empty()) {
        headings.push_back({tr("At the target now")});
    }
    QStringList names;
    for (const std::vector<ChangeDetail>* changes : {&step.before, &step.after}) {
        names << (changes->empty() ? QStringList() : toQtList(changes->back().columns));
    }
    names.removeDuplicates();
    std::vector<TableRow> rows;
    for (const QString& name : names) {
        const std::string column = name.toStdString();
        const QString before = cellTextOf(step.before, column);
        TableRow& row = rows.emplace_back(TableRow{name, {{name, &Colors::muted}, {before}}});
        if (const QString after = cellTextOf(step.after, column); step.transformed) {
            row.cells.push_back(
                {.text = after, .tone = after != before ? &Colors::accent : &Colors::text, .marked = after != before});
        }
        if (!current.empty()) {
            row.cells.push_back({literalIn(current, column)});
        }
    }
    // Put the columns that the step changed first, so that a wide table does not hide them.
    std::ranges::stable_partition(rows, [&](const TableRow& row) { return step.transformed && row.cells[2].marked; });
    m_values->setRows({});
    m_values->setColumns(headings);
    m_values->setRows(std::move(rows));
}

} // namespace redoweave::ui
