#pragma once

#include "engine/features/compare/Assessment.h"
#include "engine/features/compare/ComparePass.h"

/// Turns the results of comparison passes into assessments: separates the differences that raise an alert from those
/// that the topology allows for. All of it blocks the caller's thread and throws Error.
namespace redoweave::comparing {

/// Adds the results of a first pass: row counts, the tables that were left out, and those whose checksums match.
void assessSums(const ComparePass& first, const ComparePass::Suspects& suspects, Assessments& assessments);

/// Adds the results of a second pass over `suspects`. Requires that `differences` has been sorted.
void assessRows(ComparePass& second, const ComparePass::Suspects& suspects, DifferenceStore& differences,
                Assessments& assessments);

struct SliceOutcome {
    Assessments assessments;
    std::optional<SliceCursor> rest; ///< Where the next slice begins. Absent at the end of the target.
};

/// Runs both passes over one slice of a target, for the Verifier.
SliceOutcome assessSlice(const Topology& topology, const ApplySpec& apply, Slice slice, const Consult& consult,
                         const std::function<void()>& checkInterrupt);

} // namespace redoweave::comparing
