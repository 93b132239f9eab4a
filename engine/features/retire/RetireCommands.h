#pragma once

#include "engine/api/Command.h"
#include "engine/features/retire/Undelivered.h"

/// The two commands that retire a node, each at one site. Retirement sends them in order.
namespace redoweave::command {

/// Has the captures whose routes begin at, pass or end at a node poll their logs. Answers with all that the site still
/// holds for those routes.
struct Drain {
    std::string site;
    std::string node;

    static constexpr CommandSpec spec{
        "Drain",
        21,
        11,
        {.runsAt = RunsAt::Site, .effect = Effect::UsesState, .needsRunning = true, .servesReplication = true}};
    static constexpr auto subject = &Drain::site;
    void fields(auto& field) { field("site", site)("node", node, Holds::Name); }
    std::vector<Undelivered> run(FeatureContext& engine) const;
};

/// Has a site remove a node from its file, reload, and delete the node's state. Answers with the messages that this
/// discarded. A remote site does so only if it accepts deployments.
struct Release {
    std::string site;
    std::string node;

    static constexpr CommandSpec spec{
        "Release", 22, 11, {.runsAt = RunsAt::Site, .effect = Effect::Rewires, .needsRunning = true}};
    static constexpr auto subject = &Release::site;
    void fields(auto& field) { field("site", site)("node", node, Holds::Name); }
    std::vector<Undelivered> run(FeatureContext& engine) const;
};

} // namespace redoweave::command
