#pragma once

#include "engine/capture/CatchUpSink.h"
#include "engine/database/Source.h"
#include "engine/topology/Routes.h"

namespace redoweave {

/// The first reason why a capture has missed commits, since it last followed its log.
struct Gap {
    GapCause cause = GapCause::Downtime;
    std::string failure; ///< The code of the error, for GapCause::Failure.
    /// How many rows its catch-up would have deleted when it was held, and so what a `resume` agrees to.
    std::optional<std::uint64_t> heldDeletes;
};

/// The rules that test a tag on the ways of a capture's changes, and of what other nodes capture of them again.
std::vector<Rule> tagRulesAfter(const Topology& topology, const std::vector<Route>& routes, const CaptureSpec& capture);

/// Why what was mined must wait for `resume`, if it must.
std::optional<Notice> reasonToHold(OnGap onGap, const std::vector<Rule>& tagRules, GapCause cause,
                                   const Source::Mined& mined, const CatchUpSink& changes);

/// The event for a catch-up that has been sent.
Notice catchUpEvent(const Gap& gap, const Source::Mined& mined, const CatchUpSink& changes);

} // namespace redoweave
