#pragma once

#include "engine/base/Notice.h"
#include "engine/topology/Topology.h"

/// Sets up a fleet: one folder with all that the bus's server needs, and one for each site. See docs/sites.md. The
/// functions block on file I/O, and throw Error.
namespace redoweave {

struct EnrollReport {
    std::filesystem::path configuration; ///< The server's.
    bool changesServer = false;          ///< An earlier configuration or certificate of the server has been replaced.
    std::vector<std::string> added;
    std::vector<std::string> kept;
    std::vector<std::string> revoked; ///< Now, since the topology no longer has them.
    std::vector<std::string> barred;  ///< Revoked earlier, and not named.
};

/// Gives each of `sites` that has no identity one and a folder, or with no `sites`, each that has never had one. Other
/// sites' folders are not touched. Then writes the server's configuration for all that `written` has. `written` must
/// equal its file. After a kill, a second run completes the work.
///
/// A file that lacks an enrolled site may be outdated, so it is refused. With `revokes`, those sites are revoked.
EnrollReport enroll(const Topology& written, const std::filesystem::path& folder, const std::vector<std::string>& sites,
                    bool revokes);

/// The folder from which the site of this topology file was enrolled, if it is an operator's and the folder is there.
std::optional<std::filesystem::path> enrollmentOf(const std::filesystem::path& topologyFile);

/// Follows a retirement: revokes the sites that `before` has and its file no longer does. Returns what there is to say
/// of each, and throws nothing.
std::vector<Notice> revokeRetiredSites(const Topology& before);

} // namespace redoweave
