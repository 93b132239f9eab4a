#pragma once

#include "engine/api/Undelivered.h"

#include <vector>

/// The two commands that retire a node, each at one site. Retirement sends them in order.
namespace redoweave::command {

/// Has the captures whose routes begin at, pass or end at a node poll their logs. Answers with all that the site still
/// holds for those routes.
struct Drain {
    using Answer = std::vector<Undelivered>;
    std::string site;
    std::string node;
};

/// Has a site remove a node from its file, reload, and delete the node's state. Answers with the messages that this
/// discarded. A remote site does so only if it accepts deployments.
struct Release {
    using Answer = std::vector<Undelivered>;
    std::string site;
    std::string node;
};

} // namespace redoweave::command
