#pragma once

#include "tests/bench/replication/Measure.h"

/// The parts of the benchmark. docs/performance.md says what each measures. They throw where a target is wrong.
namespace redoweave::bench {

// Throughput.cpp
void live(Session& session);
void apply(Session& session);
void firstCopy(Session& session);
void compare(Session& session);
void rules(Session& session);
void window(Session& session);

// Costs.cpp
void latency(Session& session);
void scale(Session& session);
void idle(Session& session);

// Journals.cpp
void journals(Session& session);

// Verification.cpp
void verification(Session& session);

// Postgres.cpp
void postgres(Session& session);

// CutOver.cpp
void cutOver(Session& session);

// Sites.cpp
void sites(Session& session);

// Thousand.cpp
void thousandSites(Session& session); ///< A part of sites().
/// Runs an engine with a backlog for each site's folder in this process, until it is killed. They send it once
/// the standard input ends.
[[noreturn]] void hostSites(const std::vector<std::string>& folders);

// Lines.cpp
void lines(Session& session);

} // namespace redoweave::bench
