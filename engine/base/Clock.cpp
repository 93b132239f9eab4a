#include "engine/base/Clock.h"

#include <fmt/chrono.h>

namespace redoweave {

std::string utcText(Time time) {
    return fmt::format("{:%F %T} UTC", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

} // namespace redoweave
