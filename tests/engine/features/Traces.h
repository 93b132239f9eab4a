#pragma once

#include "engine/features/trace/RowTracer.h"
#include "tests/engine/runtime/Fixture.h"

namespace redoweave::test {

Trace traceOf(Fixture& f, const RowQuery& row);

/// Each step as its element, its outcome, its rule's place and the codes of its notes.
QString wayOf(const TracedChange& change);
/// The way of the last change, or else the codes of the remarks, or of the refusal.
QString lastWay(Fixture& f, const RowQuery& row);
/// What each change is: "copy", "supposed", or its operation.
QString kindsOf(const Trace& trace);
/// Such as "update t id=1 v=x".
QString rowsOf(const std::vector<ChangeDetail>& changes);

} // namespace redoweave::test
