#include "tests/engine/features/Compared.h"

#include "engine/base/Error.h"

namespace redoweave::test {
namespace {

QString wordsFor(const RowDifference& row, bool repair) {
    std::string words =
        std::array{"missing ", "extra ", "different "}.at(static_cast<std::size_t>(row.kind)) + row.table;
    for (const LoggedValue& value : keyOf(row)) {
        words += " " + (value.form == LoggedValue::Form::Null ? "NULL" : value.text);
    }
    for (const std::string& column : row.differing) {
        words += " " + column;
    }
    return QString::fromStdString(words + (repair && !row.repaired ? " unrepaired" : ""));
}

QString outcomeOf(Fixture& f, const command::Compare& request) {
    QStringList found;
    try {
        runComparison(f.engine(), request, [&](const ComparisonReport& report) {
            if (report.unsettled > 0 && found.isEmpty()) {
                found << QString("left %1").arg(report.unsettled);
            }
            for (const Notice& notice : report.notices) {
                found << QString::fromStdString(notice.code);
            }
            for (const RowDifference& row : report.differences) {
                found << wordsFor(row, request.repair);
            }
            return true;
        });
    } catch (const Error& error) {
        qInfo("%s", error.what());
        return QString::fromStdString(error.notice().code);
    }
    found.sort();
    return found.join("; ");
}

} // namespace

QString compared(Fixture& f, const std::string& apply, const std::vector<std::string>& tables) {
    return outcomeOf(f, {.apply = apply, .tables = tables});
}

QString repaired(Fixture& f, const std::string& apply) {
    return outcomeOf(f, {.apply = apply, .repair = true});
}

} // namespace redoweave::test
