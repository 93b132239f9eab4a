// The registry: the one file that lists the transports between sites.

#include "engine/spi/Transport.h"

// Registers NAMETransport() from engine/transports/NAME, unless its CMake option is off.
#define REDOWEAVE_TRANSPORT(name)                                                                                      \
    if constexpr (REDOWEAVE_WITH_##name) {                                                                             \
        extern const Transport& name##Transport();                                                                     \
        all.push_back(&name##Transport());                                                                             \
    }

namespace redoweave {

const std::vector<const Transport*>& transports() {
    static const std::vector<const Transport*> registered = [] {
        std::vector<const Transport*> all;
        REDOWEAVE_TRANSPORT(nats);
        return all;
    }();
    return registered;
}

} // namespace redoweave
