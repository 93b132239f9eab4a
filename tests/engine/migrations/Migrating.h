#pragma once

#include "tests/engine/backends/postgres/Mixed.h"

namespace redoweave::test {

/// A value that rules hide.
inline const std::string secret = "zq9secret";

/// The statements by which frameworks change a table where SQLite has no ALTER TABLE.
std::vector<std::string> rebuildOf(const std::string& table, const std::string& columns,
                                   const std::string& values = "*");

/// How the steps of a migration meet the engine.
enum class Timing { OneTransaction, Steps, StepsMinedApart, Gap, GapAfterEachStep };

/// The rows of a test that runs with each of them, in the column `timing`, and with a target of each kind in `target`.
void addTimings();

/// Runs the steps at node a, and lets the engine settle.
void migrate(Mixed& f, Timing timing, const std::vector<std::string>& steps);

/// The codes of the alerts that stand.
QString alertsOf(Fixture& f);

/// The names of a node's database files and queues that have the text in any byte. A server's tables are searched by
/// their rows.
QString holdersOf(Mixed& f, const std::string& node, const std::string& text);

} // namespace redoweave::test

Q_DECLARE_METATYPE(redoweave::test::Timing)
