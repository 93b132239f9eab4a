#pragma once

#include "engine/spi/SiteLinkPlan.h"

#include <set>

namespace redoweave {

/// All that the servers of a fleet's bus must know, so as to let each site do its part and nothing else.
struct BusPlan {
    struct Site {
        std::string identity;        ///< The common name in its certificate.
        std::set<std::string> peers; ///< The sites with which it exchanges status and commands.
    };

    /// The server's files, which lie beside its configuration.
    static constexpr const char* authorityFile = "ca.pem";
    static constexpr const char* certificateFile = "server.pem";
    static constexpr const char* keyFile = "server.key";

    std::vector<BusSpec> buses;        ///< Already resolved(). Never empty.
    std::map<std::string, Site> sites; ///< Those that are let in. Peers and links may name others too.
    std::vector<SiteLinkPlan> links;
};

} // namespace redoweave
