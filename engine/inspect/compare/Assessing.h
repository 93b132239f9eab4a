#pragma once

#include "engine/inspect/compare/Assessment.h"
#include "engine/inspect/compare/Pass.h"

/// Tells the differences that raise an alert from those that the topology allows for.
namespace redoweave::comparing {

/// Adds what a first pass shows by itself: what is left out, and the sheets that are equal.
void assessSums(const Pass& first, const Pass::Suspects& suspects, Assessments& assessments);

/// Adds what a second pass over `suspects` has found. Its differences must have been sorted.
void assessRows(Pass& second, const Pass::Suspects& suspects, Differences& differences, Assessments& assessments);

struct SliceOutcome {
    Assessments assessments;
    std::optional<Cursor> rest; ///< Absent where the slice has reached the target's end.
};

/// Compares one slice in the caller's thread. Throws Error.
SliceOutcome assessSlice(const Topology& topology, const ApplySpec& apply, Slice slice, const Consult& consult,
                         const std::function<void()>& checkInterrupt);

} // namespace redoweave::comparing
