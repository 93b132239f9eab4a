#pragma once

#include "tests/engine/runtime/Fixture.h"

namespace redoweave::test {

/// Adds whole sections to the topology.
void extend(Fixture& f, const std::string& sections);

/// a > hub > b with no capture and no apply, and the client "reader" on b.
void wireForMessages(Fixture& f);

/// Enqueues lines as one transaction, and returns where and why they were refused, if they were.
QString enqueue(Fixture& f, const std::string& queue, std::string_view lines, const std::string& tag = {});

/// Dequeues and acknowledges all that waits.
QStringList dequeue(Fixture& f, const std::string& client = "reader");

/// Settles, and dequeues: each payload alone, or else the whole line, joined by spaces.
QString delivered(Fixture& f, const std::string& client = "reader");

/// A line for each of the words, with that as its payload.
std::string payloads(const QString& words);

/// The line of an insert into t.
std::string insertion(int id);

/// How many messages a queue holds, and for whom.
QString holdings(Fixture& f, const std::string& queue);

} // namespace redoweave::test
