#include "engine/backends/postgres/PostgresInspector.h"

#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/Sqlite.h"
#include "engine/rules/Matching.h"
#include "engine/topology/Routes.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

struct Sequence {
    std::string name; ///< Quoted and qualified.
    std::string schema;
    std::string definition;
    bool ascends = true;
    std::optional<std::int64_t> last; ///< The furthest value that is known to be in use.
    SchemaObject table;               ///< Has no name where no column owns the sequence.
    std::string column;
    bool counts = false; ///< The owning column is of an integer type.
};

std::vector<Sequence> sequencesOf(Connection& connection) {
    std::vector<Sequence> sequences;
    for (const ResultRow& row : connection.run(R"(
        SELECT s.seqrelid::regclass, n.nspname, s.seqincrement, s.seqstart,
            format('AS %s START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s %s', format_type(s.seqtypid, NULL),
                   s.seqstart, s.seqincrement, s.seqmin, s.seqmax, s.seqcache, CASE WHEN s.seqcycle THEN 'CYCLE' END),
            nullif(tn.nspname, 'public'), t.relname, a.attname, a.atttypid IN (20, 21, 23)
        FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
        LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.refclassid = d.classid
        LEFT JOIN pg_class t ON t.oid = d.refobjid LEFT JOIN pg_namespace tn ON tn.oid = t.relnamespace
        LEFT JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = d.refobjsubid
        WHERE c.relpersistence <> 't' AND has_schema_privilege(n.oid, 'USAGE') ORDER BY 1)")) {
        const std::string table = qualifiedName(row.text(5), row.text(6));
        sequences.push_back({row.text(0),
                             row.text(1),
                             row.text(4),
                             row.integer(2) > 0,
                             std::nullopt,
                             {.name = table, .table = table, .schema = row.text(5), .native = NativeObject()},
                             row.text(7),
                             row.flag(8)});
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

/// Raises `last` in the target's sequences (`own`) to what one origin's have reached. With no rules on the route, also
/// creates the origin's free-standing sequences that the target lacks.
void follow(Connection& target, std::vector<Sequence>& own, const NodeSpec& origin,
            const std::vector<ElementRules>& rules) {
    Connection source(origin.address.text, shortTimeout(origin.address.text));
    for (const Sequence& theirs : sequencesOf(source)) {
        const bool owned = !theirs.column.empty();
        const std::vector<std::string> tables =
            owned ? namesAfter(rules, origin.name, theirs.table) : std::vector<std::string>();
        bool met = false;
        for (Sequence& mine : own) {
            if (owned ? !tables.empty() && (mine.name == theirs.name ||
                                            (mine.column == theirs.column && contains(tables, mine.table.name)))
                      : mine.name == theirs.name) {
                raise(mine, lastOf(source, theirs));
                met = true;
            }
        }
        if (!met && !owned && std::ranges::all_of(rules, [](const ElementRules& each) { return each.empty(); })) {
            if (target.run("SELECT FROM pg_namespace WHERE nspname = $1", {theirs.schema}).empty()) {
                target.run("CREATE SCHEMA " + sql::quoted(theirs.schema));
            }
            target.run("CREATE SEQUENCE " + theirs.name + " " + theirs.definition);
            own.emplace_back(theirs).last = lastOf(source, theirs);
        }
    }
}

} // namespace

std::vector<AdvancedSequence> PostgresInspector::advanceSequences(const Topology& topology,
                                                                  const ApplySpec& apply) const {
    const Address& address = named(topology.nodes, apply.node)->address;
    Connection target(address.text, nullptr);
    std::vector<Sequence> own = sequencesOf(target);
    for (const Route& route : routesOf(topology)) {
        const CaptureSpec* capture = route.apply == apply.name ? named(topology.captures, route.capture) : nullptr;
        if (const NodeSpec* origin = capture != nullptr ? named(topology.nodes, capture->node) : nullptr;
            origin != nullptr && origin->address.kind == address.kind) {
            follow(target, own, *origin, rulesOn(topology, route));
        }
    }
    Bookkeeping bookkeeping(target);
    std::vector<AdvancedSequence> set;
    for (Sequence& sequence : own) {
        const std::string table = sqlNameOf(sequence.table.schema, sequence.table.name);
        if (sequence.counts && bookkeeping.exists() && !bookkeeping.ownersOf(table).sources.empty()) {
            const ResultRow most = target
                                       .run(fmt::format("SELECT {0}({1}) FROM {2}, pg_sequence s WHERE s.seqrelid = "
                                                        "$1::regclass AND {1} BETWEEN s.seqmin AND s.seqmax",
                                                        sequence.ascends ? "max" : "min",
                                                        "t." + sql::quoted(sequence.column), table + " t"),
                                            {sequence.name})
                                       .first();
            raise(sequence, most.isNull(0) ? std::nullopt : std::optional(most.integer(0)));
        }
        if (sequence.last) {
            raise(sequence, lastOf(target, sequence));
            target.run("SELECT setval($1, $2)", {sequence.name, std::to_string(*sequence.last)});
            set.push_back({sequence.name, *sequence.last});
        }
    }
    return set;
}

} // namespace redoweave::postgres
