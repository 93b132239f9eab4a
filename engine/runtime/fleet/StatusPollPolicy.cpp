#include "engine/runtime/fleet/StatusPollPolicy.h"

namespace redoweave {
namespace {

using namespace std::chrono_literals;

/// With this many sites or fewer, all of them always listen.
constexpr std::size_t fewSites = 8;
/// Long enough for a beacon from every engine, even from a second one that runs this same site.
constexpr auto shortestRound = 600ms;
constexpr auto lingering = 15s;

} // namespace

void StatusPollPolicy::beginRound(SteadyTime now) {
    m_restsUntil.reset();
    m_began = now;
    m_heard.clear();
}

bool StatusPollPolicy::noteDemand(SteadyTime now) {
    m_askedUntil = now + lingering;
    const bool resting = m_restsUntil.has_value();
    if (resting) {
        beginRound(now);
    }
    return resting;
}

bool StatusPollPolicy::shouldListen(SteadyTime now) {
    if (m_restsUntil && (m_sites <= fewSites || now >= *m_restsUntil)) {
        beginRound(now);
    } else if (m_sites > fewSites && now >= m_askedUntil && isCurrent(now)) {
        m_restsUntil = now + std::chrono::seconds(m_sites);
        m_hasRested = true;
    }
    return !m_restsUntil;
}

bool StatusPollPolicy::isCurrent(SteadyTime now) const {
    if (m_sites <= fewSites && !m_hasRested) {
        return true;
    }
    return !m_restsUntil && now - m_began >= (m_heard.size() + 1 >= m_sites ? shortestRound : silenceTimeout);
}

} // namespace redoweave
