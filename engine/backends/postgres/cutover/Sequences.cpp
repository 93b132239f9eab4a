#include "engine/backends/postgres/cutover/Sequences.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/backends/postgres/target/UnquotedNames.h"
#include "engine/base/Sqlite.h"
#include "engine/rules/Matching.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// A column that owns a sequence, or takes its default from it.
struct NumberedColumn {
    SchemaObject table;
    std::string name;
    bool counts = false; ///< It is of an integer type, and gets the sequence's values as they are.
    bool isKey = false;
    std::int64_t most = 0; ///< The highest value of its type.
};

struct Sequence {
    std::string name; ///< Quoted and qualified.
    bool ascends = true;
    bool cycles = false;
    std::vector<NumberedColumn> columns;
    std::optional<std::int64_t> last; ///< The furthest value that is known to be in use.
    bool followed = false;            ///< It stands for an origin's sequence.
};

std::vector<Sequence> sequencesOf(Connection& connection) {
    std::vector<Sequence> sequences;
    for (const ResultRow& row : connection.run(R"(
        SELECT seqrelid::regclass::text, seqincrement > 0, nullif(tn.nspname, 'public'), t.relname, attname,
            atttypid IN (20, 21, 23, 1700) AND coalesce(pg_get_expr(adbin, adrelid) ~ '^\(?nextval\(([^()]*|\([^()]*\)::regclass)\)\)?(::\w+)?$', true),
            EXISTS (SELECT FROM pg_index WHERE indrelid = t.oid AND indisprimary AND indkey[0] = attnum),
            CASE atttypid WHEN 21 THEN 32767 WHEN 23 THEN 2147483647 ELSE 9223372036854775807 END, seqcycle
        FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid
        LEFT JOIN (SELECT objid, refobjid, refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refclassid = classid
                   UNION SELECT refobjid, adrelid, adnum FROM pg_depend JOIN pg_attrdef d ON d.oid = objid AND classid = 'pg_attrdef'::regclass
                   UNION SELECT s.oid, adrelid, adnum FROM pg_attrdef CROSS JOIN -- A name as text is no dependency.
                       parse_ident(substring(pg_get_expr(adbin, adrelid) FROM 'nextval\(\(''([^'']+)''::text'), false) parts
                   JOIN pg_class s ON s.relkind = 'S' AND s.relname = parts[cardinality(parts)]
                   JOIN pg_class owner ON owner.oid = adrelid JOIN pg_namespace n ON n.oid = s.relnamespace
                   WHERE CASE cardinality(parts) WHEN 1 THEN n.oid = owner.relnamespace OR nspname = 'public'
                                                 ELSE nspname = parts[cardinality(parts) - 1] END) AS used(sequence, relation, number) ON sequence = seqrelid
        LEFT JOIN pg_class t ON t.oid = relation LEFT JOIN pg_namespace tn ON tn.oid = t.relnamespace
        LEFT JOIN pg_attribute ON (attrelid, attnum) = (relation, number) LEFT JOIN pg_attrdef ON (adrelid, adnum) = (relation, number)
        WHERE c.relpersistence <> 't' AND has_schema_privilege(c.relnamespace, 'USAGE') ORDER BY 1)")) {
        if (sequences.empty() || sequences.back().name != row.view(0)) {
            sequences.push_back({row.text(0), row.flag(1), row.flag(8)});
        }
        if (const std::string table = qualifiedName(row.text(2), row.text(3)); !row.isNull(4)) {
            sequences.back().columns.push_back(
                {{.name = table, .table = table, .schema = row.text(2), .native = NativeObject()},
                 row.text(4),
                 row.flag(5),
                 row.flag(6),
                 row.integer(7)});
        }
    }
    return sequences;
}

/// The last value that the sequence has given. Nothing where it has yet to give its first.
std::optional<std::int64_t> lastOf(Connection& connection, const Sequence& sequence) {
    const ResultRow state =
        connection
            .run(fmt::format("SELECT last_value, is_called, seqstart, seqincrement FROM {}, pg_sequence "
                             "WHERE seqrelid = $1::regclass",
                             sequence.name),
                 {sequence.name})
            .first();
    if (state.flag(1)) {
        return state.integer(0);
    }
    return state.integer(0) != state.integer(2) ? std::optional(state.integer(0) - state.integer(3)) : std::nullopt;
}

void raise(Sequence& sequence, std::optional<std::int64_t> value) {
    if (value && (!sequence.last || (sequence.ascends ? *value > *sequence.last : *value < *sequence.last))) {
        sequence.last = value;
    }
}

/// Raises `last` in the target's sequences (`own`) to what one origin's of the same names or columns have reached.
void follow(std::vector<Sequence>& own, ServerOrigin& origin) {
    for (const Sequence& theirs : sequencesOf(origin.connection)) {
        std::set<std::pair<std::string, std::string>> columns;
        for (const NumberedColumn& column : theirs.columns) {
            for (const std::string& table : namesAfter(origin.spec.rules, origin.spec.node, column.table)) {
                columns.emplace(table, column.name);
            }
        }
        const auto isTheirs = [&](const NumberedColumn& column) {
            return columns.contains({column.table.name, column.name});
        };
        for (Sequence& mine : own) {
            if ((mine.name == theirs.name && columns.empty() == theirs.columns.empty()) ||
                std::ranges::any_of(mine.columns, isTheirs)) {
                raise(mine, lastOf(origin.connection, theirs));
                mine.followed = true;
            }
        }
    }
}

/// Beside an origin's sequence, a value in the upper half of the range is one that was reserved, out of its way.
std::optional<std::int64_t> furthestIn(Connection& target, const Sequence& sequence, const NumberedColumn& column) {
    const std::string table = sqlNameOf(column.table.schema, column.table.name);
    if (!column.counts || Bookkeeping(target).ownersOf(table).sources.empty()) {
        return std::nullopt;
    }
    const ResultRow range =
        target
            .run("SELECT seqmin, seqmax FROM pg_sequence WHERE seqrelid = $1::regclass AND NOT seqcycle "
                 "UNION ALL SELECT 1, 0",
                 {sequence.name})
            .first();
    const std::int64_t top = std::min(range.integer(1), column.most) / (sequence.followed && sequence.ascends ? 2 : 1);
    const ResultRow most =
        target
            .run(fmt::format("SELECT {0}({1})::bigint FROM {2} WHERE {1} BETWEEN $1::bigint AND $2::bigint",
                             sequence.ascends ? "max" : "min", sql::quoted(column.name), table),
                 {range.text(0), std::to_string(top)})
            .first();
    const bool inReservedRun = sequence.followed && !most.isNull(0) && most.integer(0) == top;
    return most.isNull(0) || inReservedRun ? std::nullopt : std::optional(most.integer(0));
}

} // namespace

std::vector<AdvancedSequence> advanceSequences(Connection& target, const std::vector<ServerOrigin*>& servers,
                                               const std::map<std::string, std::int64_t>& counters,
                                               Findings& findings) {
    std::vector<Sequence> own = sequencesOf(target);
    for (ServerOrigin* origin : servers) {
        follow(own, *origin);
    }
    std::map<std::string, std::int64_t> met;
    for (const auto& [table, value] : counters) {
        met[metTableName(target, table)] = value;
    }
    std::vector<AdvancedSequence> set;
    for (Sequence& sequence : own) {
        for (const NumberedColumn& column : sequence.columns) {
            raise(sequence, furthestIn(target, sequence, column));
            const SchemaObject& table = column.table; // One from SQLite has no schema in its name.
            if (const auto counter = met.find(bareName(table.schema, table.name));
                column.isKey && counter != met.end() && counter->second > 0 &&
                !Bookkeeping(target).ownersOf(sqlNameOf(table.schema, table.name)).sources.empty()) {
                raise(sequence, counter->second);
            }
        }
        if (sequence.last) {
            raise(sequence, sequence.cycles ? std::nullopt : lastOf(target, sequence));
            const bool isFull = std::ranges::any_of(sequence.columns, [&](const NumberedColumn& column) {
                return column.counts && *sequence.last >= column.most;
            });
            if (isFull && !sequence.followed) {
                findings.push_back(notices::sequenceExhausted(sequence.name, *sequence.last));
                continue;
            }
            target.run("SELECT setval($1, $2)", {sequence.name, std::to_string(*sequence.last)});
            set.push_back({sequence.name, *sequence.last});
        } else if (servers.empty() && sequence.columns.empty() && !lastOf(target, sequence)) {
            findings.push_back(notices::sequenceUnplaced(sequence.name));
        }
    }
    return set;
}

std::map<std::string, std::int64_t> countersOf(Connection& connection) {
    std::map<std::string, std::int64_t> counters;
    for (const Sequence& sequence : sequencesOf(connection)) {
        for (const NumberedColumn& column : sequence.columns) {
            if (const auto last =
                    column.isKey && column.counts && sequence.ascends ? lastOf(connection, sequence) : std::nullopt) {
                counters[column.table.name] = *last;
            }
        }
    }
    return counters;
}

} // namespace redoweave::postgres
