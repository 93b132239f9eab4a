#include "app/cli/Subcommand.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Sites.h"
#include "engine/platform/File.h"
#include "engine/topology/Sites.h"
#include "engine/topology/file/Encoding.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::vector<std::string> sites;
    bool discard = false;

    std::vector<Option> options{option::discard(discard), {"SITE", &sites, "Only to these"}, option::extensions()};
};

/// Deploys to the known sites first, while this site can still reach them on the old bus. Then reloads this site, which
/// only then can reach the new sites.
Exit deploy(const Arguments& arguments) {
    const auto topology = loadRunnable(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    for (const std::string& site : arguments.sites) {
        requireOneOf(site, sitesOf(*topology), notices::noSuchSite);
    }
    const std::unique_ptr<Client> engine = attachToEngine(topology->file);
    const std::string own = storedSite(*topology);
    if (!engine || own.empty()) {
        throw Error(notices::noSiteRunning());
    }
    std::vector<std::string> sites = arguments.sites.empty() ? sitesOf(*topology) : arguments.sites;
    const std::map<std::string, SiteStatus> known = engine->snapshot().sites;
    const auto firstNew = std::stable_partition(sites.begin(), sites.end(),
                                                [&](const std::string& site) { return known.contains(site); });
    std::stable_partition(sites.begin(), firstNew, [&](const std::string& site) { return site != own; });

    const std::string text = decodeText(readFile(topology->file));
    const std::string revision = revisionOf(*topology);

    Exit exit = Exit::Done;
    for (const std::string& site : sites) {
        try {
            if (site == own) {
                engine->ask(command::Reload{arguments.discard});
            } else {
                engine->ask(command::Deploy{site, text, arguments.discard});
            }
            say(fmt::format("{}: revision {}", site, revision));
        } catch (const Error& error) {
            if (arguments.sites.empty() && !known.contains(site) && notices::siteDidNotAnswer.matches(error.notice())) {
                say(fmt::format("{}: new, and not running yet. Give it this file, and start it.", site));
                continue;
            }
            complain(fmt::format("error: {}: {}", site, worded(error.notice())));
            exit = Exit::Problem;
            if (notices::editStrands.matches(error.notice())) {
                complain("The deployment ends here.");
                break;
            }
        }
    }
    return exit;
}

const Subcommand subcommand({150, "deploy", "Send the file to the sites that accept it, and reload this one",
                             "shop.toml office depot"},
                            deploy);

} // namespace
} // namespace redoweave::cli
