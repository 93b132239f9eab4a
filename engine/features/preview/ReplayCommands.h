#pragma once

#include "engine/api/Command.h"
#include "engine/base/Clock.h"
#include "engine/base/Notice.h"
#include "engine/model/Stream.h"

namespace redoweave {

/// What edited rules would have made of past row changes, against the rules that run.
struct ReplayCounts {
    std::uint64_t changes = 0;
    std::uint64_t more = 0;        ///< They pass only under the edited rules.
    std::uint64_t fewer = 0;       ///< They pass only under the running ones.
    std::uint64_t altered = 0;     ///< They pass under both, with different results.
    std::uint64_t failing = 0;     ///< The edited rules cannot be followed for them.
    std::optional<Notice> failure; ///< Why not, for the first.
    std::optional<Position> next;  ///< Where to go on. Absent at the end.

    void fields(auto& field) {
        field("changes", changes)("more", more)("fewer", fewer)("altered", altered)("failing", failing);
        field("failure", failure)("next", next);
    }
};

namespace command {

/// Passes a stretch of a capture's archive through two routes' rules, and changes nothing. Copies are skipped.
struct ReplayArchive {
    std::string capture;
    std::string origin;  ///< As the rules name it.
    std::string running; ///< As from formatRules(), like `edited`.
    std::string edited;
    Time since;
    Scn through = 0;
    std::optional<Position> from; ///< An answer's `next`.

    static constexpr CommandSpec spec{"ReplayArchive", 28, 16, {RunsAt::Element, Effect::Reads}};
    static constexpr auto subject = &ReplayArchive::capture;
    void fields(auto& field) {
        field("capture", capture, Holds::Name)("origin", origin)("running", running)("edited", edited);
        field("since", since)("through", through)("from", from);
    }
    ReplayCounts run(FeatureContext& engine) const;
};

} // namespace command
} // namespace redoweave
