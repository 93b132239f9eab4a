// The registry: the one file that lists the back ends.

#include "engine/spi/Backend.h"

// Registers NAMEBackend() from engine/backends/NAME, unless its CMake option is off.
#define REDOWEAVE_BACKEND(name)                                                                                        \
    if constexpr (REDOWEAVE_WITH_##name) {                                                                             \
        extern const Backend& name##Backend();                                                                         \
        all.push_back(&name##Backend());                                                                               \
    }

namespace redoweave {

const std::vector<const Backend*>& backends() {
    static const std::vector<const Backend*> registered = [] {
        std::vector<const Backend*> all;
        REDOWEAVE_BACKEND(sqlite);
        REDOWEAVE_BACKEND(postgres);
        return all;
    }();
    return registered;
}

const std::vector<AddressKind>& addressKinds() {
    static const std::vector<AddressKind> kinds = mapEach(backends(), &Backend::kind);
    return kinds;
}

} // namespace redoweave
