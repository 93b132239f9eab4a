#include "engine/model/Snapshot.h"

#include <array>

namespace redoweave {
namespace {

constexpr std::array stateNames{"running", "copying", "disabled", "waiting", "paused", "retrying", "failed", "stopped"};

} // namespace

const char* nameOf(State state) {
    return stateNames.at(static_cast<std::size_t>(state));
}

std::optional<State> stateNamed(std::string_view name) {
    for (std::size_t i = 0; i < stateNames.size(); ++i) {
        if (name == stateNames.at(i)) {
            return static_cast<State>(i);
        }
    }
    return std::nullopt;
}

} // namespace redoweave
