#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>

namespace redoweave {

/// When a site listens to the others' status. If all of them always did, the cost would grow with the square of their
/// number. So one of many listens while it is asked, and otherwise for one round after a rest of a second for each
/// site. One thread at a time.
class Vigil {
public:
    using Moment = std::chrono::steady_clock::time_point;

    /// A site that has not been heard for so long is silent.
    static constexpr auto patience = std::chrono::seconds(3);

    explicit Vigil(Moment now) : m_began(now) {}

    /// How many sites there are, with this one.
    void expect(std::size_t sites) { m_sites = sites; }
    void hear(const std::string& site) { m_heard.insert(site); }
    /// Ends a rest, and puts off the next. Returns whether it was resting.
    bool ask(Moment now);
    /// Begins or ends a rest where that is due, and says whether to listen now.
    bool listens(Moment now);
    /// Whether it has listened long enough to tell who is silent.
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
