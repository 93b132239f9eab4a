#include "engine/backends/postgres/cutover/TableDetails.h"

#include "engine/backends/postgres/ReplicaIdentity.h"

namespace redoweave::postgres {
namespace {

/// Each detail as its relation's OID, a key, the beginning of the statement that sets it, the rest of that
/// statement, and the column whose type it sets. The beginning names the object as its own database does, so that the
/// rest can be a new name.
///
/// No statement makes a column that a table has of its own an inherited one, so steps 13 to 15 do it as pg_upgrade
/// does.
constexpr const char* detailsQuery = R"(
WITH rel AS (SELECT c.*, c.oid::regclass::text AS name, 'ALTER TABLE ' || c.oid::regclass || ' ' AS alter
             FROM pg_class c WHERE c.oid >= 16384 AND relkind IN ('r', 'p', 'S') AND relpersistence <> 't'),
domain AS (SELECT t.*, t.oid::regtype::text AS name, 'ALTER DOMAIN ' || t.oid::regtype || ' ' AS alter
           FROM pg_type t WHERE t.oid >= 16384 AND typtype = 'd'),
col AS (SELECT rel.oid, name, relispartition, a.*, format('ALTER TABLE ONLY %s ALTER %I ', name, attname) AS alter
        FROM rel JOIN pg_attribute a ON attrelid = rel.oid AND attnum > 0 AND NOT attisdropped AND relkind <> 'S')
SELECT oid, name || ' ' || step || ' ' || key, head, rest, CASE step WHEN 0 THEN key END FROM (
    SELECT col.oid, name, 1, attname::text, 'ALTER TABLE ' || name, format(' ADD %I %s GENERATED ALWAYS AS (%s) %s', attname,
        format_type(atttypid, atttypmod), pg_get_expr(adbin, adrelid), CASE attgenerated WHEN 's' THEN 'STORED' END)
    FROM col JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) WHERE attgenerated <> '' AND attislocal
    UNION ALL SELECT oid, name, 0, attname, format('ALTER TABLE %s ALTER %I ', name, attname),
        format('TYPE %s COLLATE %s', format_type(atttypid, atttypmod), attcollation::regcollation)
    FROM col WHERE attcollation <> 0 AND NOT relispartition
    UNION ALL SELECT col.oid, name, 2, attname, alter, coalesce('SET DEFAULT ' || pg_get_expr(adbin, adrelid), 'DROP DEFAULT')
    FROM col LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) WHERE attgenerated = '' AND attidentity = ''
    UNION ALL SELECT oid, name, 3, attname, alter, CASE WHEN attnotnull THEN 'SET' ELSE 'DROP' END || ' NOT NULL' FROM col
    UNION ALL SELECT rel.oid, name, 4, conname, alter, format('ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(k.oid))
    FROM rel JOIN pg_constraint k ON conrelid = rel.oid AND contype = 'c' AND convalidated
    UNION ALL SELECT col.oid, name, 5, attname, format('ALTER TABLE %s RENAME CONSTRAINT %I TO ', name, conname), quote_ident(conname)
    FROM col JOIN pg_constraint ON conrelid = col.oid AND contype = 'n' AND conkey[1] = attnum
    UNION ALL SELECT rel.oid, name, 6, '', alter, 'SET (' || string_agg(
        format('%s%s=%L', prefix, split_part(option, '=', 1), substr(option, strpos(option, '=') + 1)), ', ') || ')'
    FROM rel, LATERAL (SELECT '', unnest(reloptions) UNION ALL SELECT 'toast.', unnest(t.reloptions) FROM pg_class t
                       WHERE t.oid = rel.reltoastrelid) options(prefix, option) GROUP BY rel.oid, name, alter
    UNION ALL SELECT oid, name, 7, '', alter, 'OF ' || reloftype::regtype FROM rel WHERE reloftype <> 0
    UNION ALL SELECT col.oid, name, 8, attname, format('ALTER SEQUENCE %s RENAME TO ', objid::regclass), quote_ident(s.relname)
    FROM col JOIN pg_depend ON (refobjid, refobjsubid, deptype) = (col.oid, attnum, 'i') AND classid = 'pg_class'::regclass
    JOIN pg_class s ON s.oid = objid AND s.relkind = 'S'
    UNION ALL SELECT rel.oid, name, 9, pg_partition_root(indexrelid)::text, format('ALTER INDEX %s RENAME TO ', indexrelid::regclass), quote_ident(i.relname)
    FROM rel JOIN pg_index ON indrelid = rel.oid JOIN pg_class i ON i.oid = indexrelid AND i.relispartition
    UNION ALL SELECT rel.oid, name, 10, '', alter || 'RENAME CONSTRAINT ' || quote_ident(conname) || ' TO ', quote_ident(conname)
    FROM rel JOIN pg_constraint ON conrelid = rel.oid AND contype = 'p' AND NOT relispartition
    UNION ALL SELECT oid, name, 11, '', 'ALTER SEQUENCE ' || name,
        format(' AS %s START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s %s', format_type(seqtypid, NULL), seqstart,
               seqincrement, seqmin, seqmax, seqcache, CASE WHEN seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END)
    FROM rel JOIN pg_sequence ON seqrelid = oid
    UNION ALL SELECT oid, name, 12, inhseqno::text, alter, 'INHERIT ' || inhparent::regclass
    FROM rel JOIN pg_inherits ON inhrelid = oid AND NOT relispartition
    UNION ALL SELECT oid, name, 13, attname, '', format('UPDATE pg_attribute SET attislocal = false '
        'WHERE attrelid = %L::regclass AND attname = %L AND attinhcount > 0', name, attname)
    FROM col WHERE NOT attislocal AND NOT relispartition
    UNION ALL SELECT rel.oid, name, 14, conname, '', format('UPDATE pg_constraint SET conislocal = false '
        'WHERE conrelid = %L::regclass AND conname = %L AND coninhcount > 0', name, conname)
    FROM rel JOIN pg_constraint ON conrelid = rel.oid AND NOT conislocal AND NOT relispartition
    UNION ALL SELECT oid, name, 15, attname, '', format('UPDATE pg_constraint SET conislocal = false FROM pg_attribute '
            'WHERE attrelid = %L::regclass AND attname = %L AND (conrelid, conkey[1]) = (attrelid, attnum) '
            'AND contype = ''n'' AND coninhcount > 0', name, attname)
        FROM col WHERE NOT attislocal AND NOT relispartition
        AND EXISTS (SELECT FROM pg_inherits JOIN pg_attribute p ON p.attrelid = inhparent
                    WHERE inhrelid = col.oid AND p.attname = col.attname AND p.attnotnull)
        AND NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, contype, conkey[1]) = (col.oid, 'n', attnum) AND conislocal)
    UNION ALL SELECT oid, name, 1, '', alter, coalesce('SET DEFAULT ' || pg_get_expr(typdefaultbin, 0), 'DROP DEFAULT') FROM domain
    UNION ALL SELECT oid, name, 2, '', alter, 'SET NOT NULL' FROM domain WHERE typnotnull
    UNION ALL SELECT domain.oid, name, 3, conname, alter, format('ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(k.oid))
    FROM domain JOIN pg_constraint k ON contypid = domain.oid AND contype = 'c' AND convalidated
) details(oid, name, step, key, head, rest) ORDER BY oid, step, key)";

} // namespace

TableDetails::TableDetails(Connection& source, Connection& target, const ColumnsByTable& retyped) {
    std::map<std::string, ResultRow> held;
    for (const ResultRow& row : target.run(detailsQuery)) {
        held.emplace(row.text(1), row);
    }
    for (const ResultRow& row : source.run(detailsQuery)) {
        if (entryOrDefault(retyped, row.oid(0)).contains(row.text(4))) {
            continue;
        }
        const auto own = held.find(row.text(1));
        // A new name for what is not there yet would be the name that it has.
        if (own != held.end() ? own->second.view(3) != row.view(3) : !row.view(2).ends_with(" TO ")) {
            m_alterations[row.oid(0)].push_back((own != held.end() ? own->second : row).text(2) + row.text(3));
        }
    }
    for (const FullIdentity& relation : ourFullIdentities(source)) {
        const char* query = "SELECT FROM pg_class WHERE oid = to_regclass($1) AND relreplident = 'd'";
        if (relation.former != "DEFAULT" && !target.run(query, {relation.name}).empty()) {
            m_alterations[relation.oid].push_back("ALTER TABLE ONLY " + relation.name + " REPLICA IDENTITY " +
                                                  relation.former);
        }
    }
}

std::vector<std::string> TableDetails::alterationsOf(Oid relation) const {
    return entryOrDefault(m_alterations, relation);
}

} // namespace redoweave::postgres
