#include "tests/engine/backends/postgres/EveryType.h"

namespace redoweave::test {

const char* const everyType = R"(
    CREATE TABLE t(id int, b bool, f4 real, f8 float8, n numeric, m money, c char(4), x text, y bytea, d date, ts timestamp,
        tz timestamptz, tt timetz, i interval, j json, jb jsonb, a text[], u uuid, pt point, bits bit(3), ip inet, doc xml);
    CREATE TABLE seed AS SELECT * FROM t; INSERT INTO seed VALUES
        (1, true, 0.1, 0.1::float8 + 0.2, 98765432109876543210.0123456789, 1.23, 'ab', E'tab\t\\N\n"表', E'\\x00ff', '2024-02-03',
         '2024-02-03 04:05:06.789012', '2024-02-03 04:05:06.5+01', '04:05+02', '-1 year +2 days -3 hours', '{"a":  1, "a": 2}',
         '{"b": 1.10}', '{NULL,"NULL","a,b"}', gen_random_uuid(), '(0.1,1e300)', '101', '10.0.0.0/8', '<a/>text'),
        (2, false, 'NaN', '-Infinity', 'NaN', -5, '', '', '', '0044-03-15 BC', '-infinity', 'infinity', NULL, '0', 'null', 'null', '{}',
         NULL, NULL, NULL, NULL, NULL),
        (3, NULL, '-1e-45', 5e-324, 1.00, NULL, NULL, NULL, NULL, '12345-01-01', NULL, '0001-01-01 00:00+00 BC', NULL, NULL, NULL, NULL,
         NULL, NULL, NULL, NULL, NULL, NULL);
    INSERT INTO t SELECT * FROM seed)";

} // namespace redoweave::test
