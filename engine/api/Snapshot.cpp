#include "engine/api/Snapshot.h"

#include <array>

namespace redoweave {
namespace {

constexpr std::array stateNames{"running", "copying", "disabled", "waiting", "paused", "retrying", "failed", "stopped"};

} // namespace

const char* nameOf(State state) {
    return stateNames.at(static_cast<std::size_t>(state));
}

} // namespace redoweave
