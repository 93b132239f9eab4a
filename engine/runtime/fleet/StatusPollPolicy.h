#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

namespace redoweave {

/// Decides when a site subscribes to the others' status. If all sites always did, the cost would grow with the square
/// of their number. So among more than eight, a site listens while status is in demand, and otherwise for one round
/// after a rest of one second for each site. One thread at a time.
class StatusPollPolicy {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;

    /// A site that has not been heard for this long counts as unreachable.
    static constexpr auto silenceTimeout = std::chrono::seconds(3);

    explicit StatusPollPolicy(SteadyTime now) : m_began(now) {}

    /// The count includes the local site.
    void setSiteCount(std::size_t sites) { m_sites = sites; }
    void noteHeard(const std::string& site) { m_heard.insert(site); }
    /// Notes a demand for status, which ends a rest and puts off the next. Returns whether the site was resting.
    bool noteDemand(SteadyTime now);
    /// Begins or ends a rest where that is due, and says whether to listen now.
    bool shouldListen(SteadyTime now);
    /// Whether the site has listened long enough to tell which others are unreachable.
    [[nodiscard]] bool isCurrent(SteadyTime now) const;

private:
    void beginRound(SteadyTime now);

    std::size_t m_sites = 0;
    SteadyTime m_began;
    std::set<std::string> m_heard; ///< In this round.
    SteadyTime m_askedUntil;
    std::optional<SteadyTime> m_restsUntil;
    bool m_hasRested = false;
};

} // namespace redoweave
