#include "engine/base/Clock.h"

#include <array>
#include <ctime>

namespace redoweave {

std::string utcText(Time time) {
    const std::time_t whole = std::chrono::system_clock::to_time_t(time);
    std::tm parts{};
    std::array<char, 40> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T UTC", ::gmtime_r(&whole, &parts))};
}

} // namespace redoweave
