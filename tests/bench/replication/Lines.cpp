#include "tests/app/Pair.h"
#include "tests/bench/replication/Sections.h"

#include <fmt/core.h>

#include <list>

namespace redoweave::bench {
namespace {

constexpr double secondsOfBacklog = 150;
constexpr int rows = 4;

/// One line with a backlog that cannot be compressed.
struct Trial {
    Trial(const std::string& slowSite, std::size_t kilobits)
        : name(fmt::format("{} on {} kbit/s", slowSite == "shop" ? "sender" : "receiver", kilobits)),
          rate(kilobits * 125), pair(slowSite, {rate, 300ms}) {}

    std::string name;
    std::size_t rate;
    test::Pair pair;
    std::optional<double> seconds;
};

using Figures = std::map<std::string, std::vector<double>>;

/// The lines need next to no processor time, so all run at once. Each is cut once a minute.
void drainAll(Figures& ratios, Figures& idleMegabytes) {
    std::list<Trial> trials;
    for (const std::size_t kilobits : {64U, 320U, 8000U}) {
        trials.emplace_back("shop", kilobits);
        trials.emplace_back("office", kilobits);
    }
    std::map<std::string, test::Pair> idle;
    idle.try_emplace("sender", "shop", test::Line::Quality());
    idle.try_emplace("receiver", "office", test::Line::Quality());
    std::this_thread::sleep_for(5s);
    std::map<std::string, std::uint64_t> before;
    for (auto& [name, pair] : idle) {
        before[name] = pair.line().up() + pair.line().down();
    }

    for (const Trial& trial : trials) {
        require(trial.pair.cli("shop", "disable", {"wire"}).status == 0, "a wire that is off");
        for (int row = 0; row < rows; ++row) {
            trial.pair.insert(static_cast<std::size_t>(secondsOfBacklog) * trial.rate / rows);
        }
    }
    const Stopwatch watch;
    for (const Trial& trial : trials) {
        require(trial.pair.cli("shop", "enable", {"wire"}).status == 0, "a wire that is on");
    }
    for (double nextCut = 30;
         !std::ranges::all_of(trials, [](const Trial& trial) { return trial.seconds.has_value(); });
         std::this_thread::sleep_for(200ms)) {
        require(watch.seconds() < 4 * secondsOfBacklog, "every backlog at its target");
        const bool cuts = watch.seconds() >= nextCut;
        nextCut += cuts ? 60 : 0;
        for (Trial& trial : trials) {
            if (cuts) {
                trial.pair.line().cut();
            }
            if (!trial.seconds && trial.pair.arrived() == rows) {
                trial.seconds = watch.seconds();
            }
        }
    }
    for (auto& [name, pair] : idle) {
        const auto bytes = static_cast<double>(pair.line().up() + pair.line().down() - before[name]);
        idleMegabytes[name].push_back(bytes / watch.seconds() * 86'400 / 1e6);
    }
    for (const Trial& trial : trials) {
        require(test::contents(trial.pair.target()) == test::contents(trial.pair.source()), "a target like its source");
        ratios[trial.name].push_back(trial.seconds.value() / secondsOfBacklog);
    }
}

} // namespace

void lines(Session& session) {
    Figures ratios;
    Figures idleMegabytes;
    session.interleave({[&] { drainAll(ratios, idleMegabytes); }});
    for (const auto& [name, rounds] : ratios) {
        session.report("A backlog's time, to what the line needs", name, rounds, {.most = 1.3});
    }
    for (const auto& [name, rounds] : idleMegabytes) {
        session.report("An idle site's MB a day, in and out", name, rounds, {.most = 5});
    }
}

} // namespace redoweave::bench
