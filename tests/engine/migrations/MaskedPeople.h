#pragma once

#include "tests/engine/migrations/Migrating.h"

/// A table with a secret, and the rules that mask it, for the tests of what stays hidden.
namespace redoweave::test {

inline const std::string people =
    "CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT, ssn TEXT); INSERT INTO person VALUES (1, 'one', '" +
    secret + "1');";
inline const std::string mask = R"({ table = "person", transform = [{ set_column = "ssn", value = "'hidden'" }] })";
inline const std::string masking = "include = [" + mask + R"(, { table = "*" }])";

/// The rows of a test for each kind of source, with the rules at each stage.
inline void addStages() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("element");
    for (const QString source : {"a", "p"}) {
        for (const QString& element : {source + "_capture", source + "_to_b", QString("b_apply")}) {
            QTest::addRow("%s", qPrintable(source + ", " + element)) << source << element;
        }
    }
}

/// What holds the secret at node b. Its own queue may, since that has what its apply's rules have yet to see.
inline QString leaks(Mixed& f, const QString& element) {
    const QString holders = holdersOf(f, "b", secret);
    return element == "b_apply" && !holders.contains("b.db") ? QString() : holders;
}

} // namespace redoweave::test
