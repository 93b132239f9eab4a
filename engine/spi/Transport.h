#pragma once

#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/spi/Bus.h"
#include "engine/spi/BusPlan.h"
#include "engine/spi/Link.h"

namespace redoweave {

/// One way of carrying chunks, status and commands between sites. A bus's url chooses it. It has no state, and any
/// thread may call it. A BusSpec that it is given must have been resolved().
class Transport {
public:
    virtual ~Transport() = default;

    [[nodiscard]] virtual bool accepts(const std::string& url) const = 0;
    /// The window's help on the url, in English. It is translated as a notice is.
    [[nodiscard]] virtual const char* urlHelp() const = 0;

    /// The sending end of a propagation. It connects at its first poll().
    [[nodiscard]] virtual std::unique_ptr<Link> openLink(const SiteLinkPlan& plan, const Clock& clock) const = 0;
    /// The receiving end: a stage, not yet started, that fills the lanes of `destination`, which must outlive it.
    [[nodiscard]] virtual std::unique_ptr<Stage> openReceiver(const SiteLinkPlan& plan, Queue& destination,
                                                              EventLog& events) const = 0;
    /// Deletes what the bus keeps for a propagation that `site` has removed. Blocks, and throws Error.
    virtual void removeLink(const SiteLinkPlan& plan, const std::string& site) const = 0;
    /// Returns at once, and connects in the background. `listener` is called until the Bus is destroyed.
    [[nodiscard]] virtual std::unique_ptr<Bus> connect(const BusSpec& bus, const std::string& site,
                                                       Bus::Listener listener) const = 0;

    /// The names and addresses by which the sites reach the bus's servers.
    [[nodiscard]] virtual std::vector<std::string> hostsOf(const BusSpec& bus) const = 0;
    /// The name of the file that configures a server.
    [[nodiscard]] virtual const char* configurationFile() const = 0;
    /// That file's text.
    [[nodiscard]] virtual std::string configurationOf(const BusPlan& plan) const = 0;
};

/// Those of this build.
const std::vector<const Transport*>& transports();
/// The one that accepts all of the bus's urls, or null.
const Transport* findTransport(const BusSpec& bus);
/// The same, but throws Error where there is none.
const Transport& transportOf(const BusSpec& bus);

/// A link to a queue in this process, which must outlive it. `maxRate` limits the chunks' bytes a second.
std::unique_ptr<Link> localLinkTo(Queue& destination, std::optional<std::uint64_t> maxRate = std::nullopt);

} // namespace redoweave
