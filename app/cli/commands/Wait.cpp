#include "app/cli/Subcommand.h"
#include "app/cli/output/Report.h"
#include "engine/base/notices/Control.h"

#include <algorithm>
#include <thread>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::optional<double> timeout;

    std::vector<Option> options{option::timeout(timeout, "Give up after this long")};
};

/// Follows one barrier, and a new one each time that the engine comes back.
class Waiter {
public:
    explicit Waiter(std::filesystem::path file) : m_file(std::move(file)) {}

    /// Whether all has been applied.
    bool poll() {
        try {
            if (!m_engine && (m_engine = attachToEngine(m_file))) {
                m_barrier = m_engine->ask(command::PlaceBarrier{});
            }
            m_state = m_engine ? m_engine->ask(command::CheckBarrier{m_barrier}) : BarrierState();
            const Snapshot snapshot = stuck() ? m_engine->snapshot() : Snapshot();
            m_awaited = awaitedIn(m_state, snapshot);
            m_troubles = troublesIn(snapshot);
        } catch (const Error& error) {
            if (!notices::engineLost.matches(error.notice()) && !notices::engineSilent.matches(error.notice())) {
                throw;
            }
            m_engine.reset();
            m_state = {};
            m_troubles = {describe(error.notice())};
        }
        return m_state.passage == BarrierOutcome::Reached;
    }

    /// Whether someone has to act, or a window to open, before the wait can end.
    [[nodiscard]] bool stuck() const {
        return m_state.passage == BarrierOutcome::Held || m_state.passage == BarrierOutcome::Blocked;
    }
    [[nodiscard]] bool hasEngine() const { return m_engine != nullptr; }

    void explain(const std::string& opening) const {
        complain(fmt::format("{} {}.", opening, m_engine ? m_awaited : "an engine to run " + m_file.string()));
        std::ranges::for_each(stuck() || !m_engine ? m_troubles : troublesOfSites(), complain);
    }

private:
    /// A silent site is no obstacle at first, since it may be back in a moment.
    [[nodiscard]] std::vector<std::string> troublesOfSites() const {
        try {
            Snapshot sites;
            sites.sites = m_engine->snapshot().sites;
            return troublesIn(sites);
        } catch (const Error& error) {
            return {describe(error.notice())};
        }
    }

    std::filesystem::path m_file;
    std::unique_ptr<Client> m_engine;
    std::uint64_t m_barrier = 0;
    BarrierState m_state;
    std::string m_awaited;
    std::vector<std::string> m_troubles;
};

Exit wait(const Arguments& arguments, const Topology& topology) {
    const std::optional<double>& timeout = arguments.timeout;
    const auto start = Steady::now();
    Waiter waiter(topology.file);
    for (bool explained = false; !waiter.poll(); std::this_thread::sleep_for(waiter.stuck() ? 20ms : 10ms)) {
        const std::chrono::duration<double> waited = Steady::now() - start;
        if (timeout && waited.count() >= *timeout) {
            waiter.explain(fmt::format("error: After {} s, still waiting for", *timeout));
            return Exit::Problem;
        }
        if (!explained && waited > 3s && (waiter.stuck() || !waiter.hasEngine())) {
            waiter.explain("Waiting for");
            explained = true;
        }
    }
    return Exit::Done;
}

const Subcommand subcommand({30, "wait", "Wait until all that has been committed so far is applied",
                             "shop.toml --timeout 30"},
                            wait);

} // namespace
} // namespace redoweave::cli
