#include "engine/spi/Transport.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/topology/Sites.h"

#include <algorithm>

namespace redoweave {

const Transport* findTransport(const BusSpec& bus) {
    const std::vector<std::string> urls = urlsOf(bus);
    const auto found = std::ranges::find_if(transports(), [&](const Transport* transport) {
        return std::ranges::all_of(urls, [&](const std::string& url) { return transport->accepts(url); });
    });
    return found != transports().end() && !urls.empty() ? *found : nullptr;
}

const Transport& transportOf(const BusSpec& bus) {
    const Transport* transport = findTransport(bus);
    return transport != nullptr ? *transport : throw Error(notices::busUrlWrong(shownUrl(bus)));
}

} // namespace redoweave
