#include "app/cli/Subcommand.h"
#include "app/cli/output/Changes.h"
#include "app/cli/output/Json.h"
#include "engine/api/ChangeValues.h"
#include "engine/features/trace/RowTracer.h"
#include "engine/model/ValueText.h"
#include "engine/runtime/wiring/RunningTopology.h"

#include <algorithm>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    RowQuery row;
    std::optional<std::uint64_t> most;
    bool json = false;

    std::vector<Option> options{
        {.name = "TABLE", .value = &row.table, .purpose = "As its source or a target names it", .required = true},
        {.name = "KEY",
         .value = &row.key,
         .purpose = "A value for each column of its key: 7, Ann, x'00ff' or NULL",
         .required = true},
        {.name = "--by",
         .value = &row.by,
         .purpose = "The values are for these columns, and not for the key",
         .placeholder = "COLUMN,...",
         .commaSeparated = true},
        {"--last", &most, "Show so many changes from each capture (100)", "N", std::pair(1, 10'000)},
        option::json(json),
        option::extensions()};
};

std::string titleOf(const TracedChange& change) {
    const std::string heading = headingOf(change.change);
    const std::string row = heading.substr(heading.find(' ') + 1);
    if (!change.scn || !change.time) {
        return fmt::format("Now at {}: {}", change.origin, change.kind == TracedChange::Kind::Supposed ? row : heading);
    }
    return fmt::format("SCN {} from {}, {}: {}", *change.scn, change.origin, stampOf(*change.time),
                       change.kind == TracedChange::Kind::Copy ? "copy of " + row : heading);
}

/// Cuts long values short. The JSON output has them whole.
std::string briefly(std::vector<LoggedValue> values) {
    constexpr std::size_t longest = 120;
    for (LoggedValue& value : values) {
        if (value.text.size() > longest) {
            value.text = value.text.substr(0, validUtf8Length(value.text.substr(0, longest))) + "...";
        }
    }
    return assignmentsOf(values);
}

/// The `values` that differ from the same column of `row`.
std::vector<LoggedValue> differing(std::vector<LoggedValue> values, const std::vector<LoggedValue>& row) {
    return allWhere(std::move(values), [&](const LoggedValue& value) {
        const LoggedValue* other = valueIn(row, value.column);
        return other != nullptr && (other->form != value.form || other->text != value.text);
    });
}

/// Prints each change's row. For an update, that is the new row and the old values that it replaces.
void sayRows(const std::string& indent, const char* label, const std::vector<ChangeDetail>& changes) {
    for (const ChangeDetail& change : changes) {
        const std::vector<LoggedValue> replaced = differing(change.old, change.incoming);
        say(fmt::format("{}{:<8}{} {}: {}{}", indent, label, change.operation, change.table,
                        briefly(change.incoming.empty() ? change.old : change.incoming),
                        replaced.empty() ? "" : " (was " + briefly(replaced) + ")"));
    }
}

void sayChange(const TracedChange& change) {
    say(titleOf(change));
    std::size_t width = 0;
    for (const TraceStep& step : change.steps) {
        width = std::max(width, step.element.size());
    }
    const std::string indent(6, ' ');
    std::string above;
    for (const TraceStep& step : change.steps) {
        say(fmt::format("  {:<{}}  {}{}", step.element, width, nameOf(step.outcome),
                        step.previous == above ? "" : "  (from " + step.previous + ")"));
        above = step.element;
        if (step.rule && step.rule->index) {
            say(indent + "rule    " + ruleText(*step.rule));
        }
        if (step.transformed || step.previous.empty()) {
            sayRows(indent, step.transformed ? "before" : "row", step.before);
        }
        if (step.transformed) {
            sayRows(indent, "after", step.after);
        }
        for (const ChangeDetail& left : step.after) {
            if (const std::vector<LoggedValue> other = differing(left.current, left.incoming); !other.empty()) {
                say(indent + "target  now has " + briefly(other));
            }
        }
        for (const Notice& note : step.notes) {
            say(indent + describe(note));
        }
    }
}

Exit trace(const Arguments& arguments, const Topology& loaded) {
    Topology topology = loaded;
    Trace found;
    {
        const std::unique_ptr<Client> client = attachOrOpenState(topology);
        if (client->snapshot().running) {
            topology = RunningTopology().of(topology.file).value_or(topology);
        }
        found = traceRow(*client, topology, arguments.row, arguments.most.value_or(usualTraceLength));
    }
    for (const TracedChange& change : found.changes) {
        if (arguments.json) {
            for (const TraceStep& step : change.steps) {
                say(jsonOf(change, step));
            }
            continue;
        }
        if (&change != &found.changes.front()) {
            say("");
        }
        sayChange(change);
    }
    bool whole = true;
    for (const Notice& remark : found.remarks) {
        whole = whole && remark.nature() == Nature::Remark;
        (arguments.json || remark.nature() != Nature::Remark ? complain : say)(worded(remark));
    }
    return whole ? Exit::Done : Exit::Problem;
}

const Subcommand subcommand({80, "trace", "Follow one row: where it is, or what stopped it", "shop.toml orders 1042",
                             /*literalBrackets*/ true},
                            trace);

} // namespace
} // namespace redoweave::cli
