// The list of transports between sites: one line for each, under its CMake option.

#include "engine/spi/Transport.h"

namespace redoweave {

const Transport& natsTransport();

const std::vector<const Transport*>& transports() {
    static const std::vector<const Transport*> all{
#ifdef REDOWEAVE_TRANSPORT_NATS
        &natsTransport(),
#endif
    };
    return all;
}

} // namespace redoweave
