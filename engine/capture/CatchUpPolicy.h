#pragma once

#include "engine/capture/CatchUpSink.h"
#include "engine/spi/Source.h"
#include "engine/topology/Routes.h"

/// Decides whether a *catch-up*, the net difference across commits that a capture missed, may be sent or must be held.
namespace redoweave {

/// The first reason why a capture has missed commits, since it last followed its log.
struct CaptureGap {
    GapCause cause = GapCause::Downtime;
    std::string failure; ///< The code of the error, for GapCause::Failure.
    /// How many rows the catch-up would have deleted when it was held, and so what a `resume` agrees to.
    std::optional<std::uint64_t> heldDeletes;
};

/// The rules that test a tag on a capture's routes, and on the routes of nodes that capture its changes again.
std::vector<Rule> tagRulesAfter(const Topology& topology, const std::vector<Route>& routes, const CaptureSpec& capture);

/// The reason why the mined changes must be held until `resume`, if there is one.
std::optional<Notice> reasonToHold(OnGap onGap, const std::vector<Rule>& tagRules, GapCause cause,
                                   const Source::Mined& mined, const CatchUpSink& changes);

/// The event for a catch-up that has been sent.
Notice catchUpEvent(const CaptureGap& gap, const Source::Mined& mined, const CatchUpSink& changes);

} // namespace redoweave
