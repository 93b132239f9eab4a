#include "app/cli/output/Changes.h"

#include "app/cli/output/Output.h"
#include "engine/features/compare/CompareRunner.h"
#include "engine/model/ValueText.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyKeys.h"

namespace redoweave::cli {
namespace {

/// Cuts a value to fit a table's cell. The JSON output has the whole value.
std::string cellOf(const LoggedValue* value) {
    constexpr std::size_t longest = 60;
    const std::string literal = value != nullptr ? literalOf(*value) : "-";
    return literal.size() <= longest ? literal : literal.substr(0, validUtf8Length(literal.substr(0, longest))) + "...";
}

} // namespace

const char* wordFor(ConflictKind kind) {
    return std::array{"update", "delete", "uniqueness", "missing_row"}.at(static_cast<std::size_t>(kind));
}

const char* wordFor(ConflictMethod method) {
    return keys::wordFor(method);
}

std::string assignmentsOf(const std::vector<LoggedValue>& values) {
    return joined(mapEach(values, [](const LoggedValue& value) { return value.column + " = " + literalOf(value); }));
}

std::string headingOf(const ChangeDetail& change) {
    const std::vector<LoggedValue> key = keyOf(change);
    return change.operation + " " + change.table + (key.empty() ? "" : " (" + assignmentsOf(key) + ")");
}

void sayValues(const ChangeDetail& change) {
    if (!change.sql.empty()) {
        say("    " + change.sql);
        return;
    }
    std::vector<std::vector<std::string>> rows{{"    COLUMN", "OLD", "INCOMING", "AT THE TARGET"}};
    for (const std::string& column : change.columns) {
        rows.push_back({"    " + column, cellOf(valueIn(change.old, column)), cellOf(valueIn(change.incoming, column)),
                        cellOf(valueIn(change.current, column))});
    }
    if (rows.size() > 1) {
        sayTable(rows, rows.front().size());
    }
}

const char* wordFor(RowDifference::Kind kind) {
    return std::array{"missing", "extra", "different"}.at(static_cast<std::size_t>(kind));
}

void sayDifference(const RowDifference& difference) {
    const std::vector<LoggedValue> key = keyOf(difference);
    say(wordFor(difference.kind) + (" in " + difference.table) +
        (difference.key.empty() ? "" : " (" + assignmentsOf(key) + ")") + (difference.repaired ? ": repaired" : ""));
    std::vector<std::vector<std::string>> rows{{"    COLUMN", "EXPECTED", "AT THE TARGET"}};
    for (const LoggedValue& value : difference.expected.empty() ? difference.found : difference.expected) {
        const bool differs = std::ranges::count(difference.differing, value.column) > 0;
        rows.push_back({(differs ? "  * " : "    ") + value.column, cellOf(valueIn(difference.expected, value.column)),
                        cellOf(valueIn(difference.found, value.column))});
    }
    sayTable(rows, rows.front().size());
}

} // namespace redoweave::cli
