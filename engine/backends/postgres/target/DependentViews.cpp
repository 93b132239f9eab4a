#include "engine/backends/postgres/target/DependentViews.h"

namespace redoweave::postgres {
namespace {

/// Pairs of a view's DROP statement and one of the statements that recreate it. A view follows those that it uses.
constexpr const char* viewsOnColumn = R"(
    WITH RECURSIVE users(view, depth) AS (
        SELECT r.ev_class, 1 FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid AND d.classid = 'pg_rewrite'::regclass
        WHERE d.refobjid = $1::regclass
            AND ($2 = '' OR d.refobjsubid = (SELECT attnum FROM pg_attribute WHERE attrelid = d.refobjid AND attname = $2))
        UNION SELECT r.ev_class, depth + 1 FROM users
            JOIN pg_depend d ON d.refobjid = view AND d.classid = 'pg_rewrite'::regclass
            JOIN pg_rewrite r ON r.oid = d.objid AND r.ev_class <> view
        WHERE depth < 100)
    SELECT format('DROP %s IF EXISTS %s', kind, c.oid::regclass), statement
    FROM (SELECT view, max(depth) AS depth FROM users GROUP BY view) u
        JOIN pg_class c ON c.oid = view,
        LATERAL (SELECT CASE c.relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END) k(kind),
        LATERAL (SELECT 1, format('CREATE %s %s %s AS %s %s', kind, c.oid::regclass,
                                  'WITH (' || array_to_string(c.reloptions, ', ') || ')', rtrim(pg_get_viewdef(c.oid), ';'),
                                  CASE WHEN NOT c.relispopulated THEN 'WITH NO DATA' END)
                 UNION ALL SELECT 2, pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid
                 UNION ALL SELECT 3, format('ALTER %s %s OWNER TO %s', kind, c.oid::regclass, c.relowner::regrole)
                 UNION ALL SELECT 4, format('GRANT %s ON %s TO %s%s', privilege_type, c.oid::regclass,
                                            coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'),
                                            CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
                           FROM aclexplode(c.relacl)
                 UNION ALL SELECT 5, format('COMMENT ON %s %s IS %L', kind, c.oid::regclass, obj_description(c.oid, 'pg_class'))
                ) s(step, statement)
    WHERE (c.relkind = 'v' OR c.relkind = 'm' AND $3) AND NOT c.relhastriggers
        AND (SELECT count(*) FROM pg_rewrite WHERE ev_class = c.oid) = 1
        AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid
                        AND (atthasdef OR attacl IS NOT NULL OR col_description(c.oid, attnum) IS NOT NULL))
        AND NOT EXISTS (SELECT FROM pg_default_acl WHERE defaclobjtype = 'r' AND defaclrole = quote_ident(current_user)::regrole)
    ORDER BY depth, c.oid, step)";

/// The DROP and CREATE statements of each policy that uses a column.
constexpr const char* policiesOnColumn = R"(
    SELECT format('DROP POLICY IF EXISTS %I ON %s', polname, polrelid::regclass),
        format('CREATE POLICY %I ON %s AS %s FOR %s TO %s %s %s', polname, polrelid::regclass, permissive, cmd,
               (SELECT string_agg(quote_ident(role), ', ') FROM unnest(roles) role),
               'USING (' || qual || ')', 'WITH CHECK (' || with_check || ')')
    FROM pg_policy p JOIN pg_policies ON policyname = polname AND format('%I.%I', schemaname, tablename)::regclass = polrelid
    WHERE EXISTS (SELECT FROM pg_depend JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
                  WHERE classid = 'pg_policy'::regclass AND objid = p.oid AND refobjid = $1::regclass AND attname = $2))";

} // namespace

void withViewsDropped(Connection& connection, const std::string& table, const std::string& column,
                      const std::function<void()>& work) {
    connection.atomically([&] {
        // A materialised view is computed again, which must not be from a table that has been emptied for a copy.
        const char* filled = connection.run("SELECT FROM " + table + " LIMIT 1").empty() ? "f" : "t";
        QueryResult users = connection.run(viewsOnColumn, {table, clipped(column), filled});
        const QueryResult policies = connection.run(policiesOnColumn, {table, clipped(column)});
        users.rows.insert(users.rows.end(), policies.begin(), policies.end());
        for (auto user = users.rows.rbegin(); user != users.rows.rend(); ++user) {
            connection.run(user->text(0));
        }
        work();
        for (const ResultRow& user : users) {
            connection.run(user.text(1));
        }
    });
}

void withReferencesDropped(Connection& connection, const std::string& table, const std::function<void()>& work) {
    const QueryResult keys = connection.run(R"(
        SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
        FROM pg_constraint WHERE contype = 'f' AND confrelid = $1::regclass AND conrelid <> confrelid AND conparentid = 0)",
                                            {table});
    for (const ResultRow& key : keys) {
        connection.run(key.text(0));
    }
    withViewsDropped(connection, table, {}, work);
    for (const ResultRow& key : keys) {
        if (!connection.tryRun(key.text(1))) { // The rows that it refers to may be yet to come.
            connection.run(key.text(1) + " NOT VALID");
        }
    }
}

} // namespace redoweave::postgres
