#pragma once

#include "engine/model/Undelivered.h"

#include <vector>

/// The two steps of retiring a node, each at one site. Retirement.h takes them in order.
namespace redoweave::command {

/// Has the captures whose changes begin at, pass or reach a node look at their logs. Answers with all that the site
/// holds for those ways.
struct Drain {
    using Answer = std::vector<Undelivered>;
    std::string site;
    std::string node;
};

/// Has a site take a node out of its file, go on without it, and delete what it kept for it. Answers with what that
/// discarded. Another site does so only if it accepts a deployment.
struct Release {
    using Answer = std::vector<Undelivered>;
    std::string site;
    std::string node;
};

} // namespace redoweave::command
