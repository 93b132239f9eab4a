#include "app/cli/Subcommand.h"
#include "engine/runtime/enroll/Enrollment.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string folder;
    std::vector<std::string> sites;
    bool revoke = false;

    std::vector<Option> options{{.name = "FOLDER",
                                 .value = &folder,
                                 .purpose = "Gets a folder for the bus and one for each site",
                                 .required = true},
                                {"SITE", &sites, "Only these"},
                                {.name = "--revoke",
                                 .value = &revoke,
                                 .purpose = "Revoke the enrolled sites that the file does not have",
                                 .excludes = {"SITE"}}};
};

std::string briefly(const std::vector<std::string>& sites) {
    constexpr std::size_t mostListed = 12;
    return sites.size() <= mostListed ? joined(sites) : fmt::format("{} sites", sites.size());
}

Exit enrollSites(const Arguments& arguments, const Topology& /*expanded*/) {
    const Topology topology = readTopology(arguments.file).topology;
    const EnrollReport report = enroll(topology, arguments.folder, arguments.sites, arguments.revoke);
    if (!report.added.empty()) {
        say(fmt::format("Enrolled {}. Give each site its folder alone, and there: redoweave-cli run {} --site SITE",
                        briefly(report.added), topology.file.filename().string()));
    }
    if (!report.kept.empty()) {
        say(fmt::format("Left as they were: {}. To give them this topology, deploy it.", briefly(report.kept)));
    }
    if (!report.revoked.empty()) {
        say(fmt::format("Revoked, since the file does not have them: {}.", joined(report.revoked)));
    }
    if (!report.barred.empty()) {
        say(fmt::format("Still revoked: {}. To give a site a new identity, name it.", joined(report.barred)));
    }
    say(fmt::format(report.changesServer
                        ? fmt::runtime("{} has changed. Restart the bus's server with it, which loses nothing.")
                        : fmt::runtime("The bus's server starts from {}, in that folder."),
                    report.configuration.string()));
    return Exit::Done;
}

const Subcommand subcommand({145, "enroll", "Make the bus's configuration, and an identity and a folder for each site",
                             "shop.toml fleet"},
                            enrollSites);

} // namespace
} // namespace redoweave::cli
