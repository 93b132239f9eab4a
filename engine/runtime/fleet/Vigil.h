#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

namespace redoweave {

/// Decides when a site subscribes to the others' status. If all sites always did, the cost would grow with the square
/// of their number. So among more than eight, a site listens while status is in demand, and otherwise for one round
/// after a rest of one second for each site. One thread at a time.
class Vigil {
public:
    using Moment = std::chrono::steady_clock::time_point;

    /// A site that has not been heard for this long counts as unreachable.
    static constexpr auto patience = std::chrono::seconds(3);

    explicit Vigil(Moment now) : m_began(now) {}

    /// The count includes the local site.
    void expect(std::size_t sites) { m_sites = sites; }
    void hear(const std::string& site) { m_heard.insert(site); }
    /// Notes a demand for status, which ends a rest and puts off the next. Returns whether the site was resting.
    bool ask(Moment now);
    /// Begins or ends a rest where that is due, and says whether to listen now.
    bool listens(Moment now);
    /// Whether the site has listened long enough to tell which others are unreachable.
    [[nodiscard]] bool isCurrent(Moment now) const;

private:
    void beginRound(Moment now);

    std::size_t m_sites = 0;
    Moment m_began;
    std::set<std::string> m_heard; ///< In this round.
    Moment m_askedUntil;
    std::optional<Moment> m_restsUntil;
    bool m_hasRested = false;
};

} // namespace redoweave
