#include "tests/engine/features/Traces.h"

#include "engine/base/Error.h"
#include "engine/topology/Spelling.h"

namespace redoweave::test {

Trace traceOf(Fixture& f, const RowQuery& row) {
    return traceRow(f.engine(), f.topology, row);
}

QString wayOf(const TracedChange& change) {
    std::vector<std::string> steps;
    for (const TraceStep& step : change.steps) {
        std::string& text = steps.emplace_back(step.element + " " + nameOf(step.outcome));
        if (step.rule && step.rule->index) {
            text += (step.rule->negative ? " -" : " +") + std::to_string(*step.rule->index + 1);
        }
        for (const Notice& note : step.notes) {
            text += " " + note.code;
        }
    }
    return QString::fromStdString(joined(steps));
}

QString lastWay(Fixture& f, const RowQuery& row) {
    try {
        const Trace trace = traceOf(f, row);
        QStringList parts(trace.changes.empty() ? 0 : 1, trace.changes.empty() ? "" : wayOf(trace.changes.back()));
        for (const Notice& remark : trace.remarks) {
            parts << QString::fromStdString(remark.code);
        }
        return parts.join("; ");
    } catch (const Error& error) {
        return "refused " + QString::fromStdString(error.notice().code);
    }
}

QString kindsOf(const Trace& trace) {
    std::vector<std::string> kinds;
    kinds.reserve(trace.changes.size());
    for (const TracedChange& change : trace.changes) {
        kinds.push_back(change.kind == TracedChange::Kind::Copy       ? "copy"
                        : change.kind == TracedChange::Kind::Supposed ? "supposed"
                                                                      : change.change.operation);
    }
    return QString::fromStdString(joined(kinds, " "));
}

QString rowsOf(const std::vector<ChangeDetail>& changes) {
    std::vector<std::string> rows;
    for (const ChangeDetail& change : changes) {
        std::string& text = rows.emplace_back(change.operation + " " + change.table);
        for (const LoggedValue& value : change.incoming.empty() ? change.old : change.incoming) {
            text += " " + value.column + "=" + value.text;
        }
    }
    return QString::fromStdString(joined(rows));
}

} // namespace redoweave::test
