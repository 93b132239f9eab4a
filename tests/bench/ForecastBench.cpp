// Forecast against outcome, with a real engine under a steady load: how long a paused wire's queue takes to fill, and
// how long the path then takes to catch up.

#include "engine/base/Sqlite.h"
#include "engine/features/forecast/Forecast.h"
#include "engine/platform/File.h"
#include "engine/runtime/Engine.h"
#include "engine/topology/file/TopologyFile.h"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <thread>

using namespace redoweave;
using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

namespace {

constexpr int commitsPerSecond = 100;
constexpr int bytesPerRow = 100;
constexpr const char* wire = "hub_to_b";

class Folder {
public:
    Folder() {
        std::string name = std::filesystem::temp_directory_path() / "forecast-XXXXXX";
        m_path = mkdtemp(name.data()) != nullptr ? name : throw std::runtime_error("No temporary folder.");
    }
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(m_path, ignored);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    std::filesystem::path operator/(const char* name) const { return m_path / name; }

private:
    std::filesystem::path m_path;
};

/// Each commit adds rows at the end and deletes as many of the oldest, so that the table keeps its size.
void write(const std::filesystem::path& file, int changesPerSecond, const std::stop_token& stop) {
    sql::Database database(file, sql::Open::ReadWrite);
    database.execute("PRAGMA synchronous = OFF");
    const std::string script = fmt::format("BEGIN; INSERT INTO t(v) SELECT randomblob({1}) FROM t LIMIT {0};"
                                           "DELETE FROM t WHERE id IN (SELECT id FROM t ORDER BY id LIMIT {0}); COMMIT",
                                           changesPerSecond / commitsPerSecond / 2, bytesPerRow);
    for (auto next = Steady::now(); !stop.stop_requested(); std::this_thread::sleep_until(next)) {
        database.execute(script);
        next += Duration(1s) / commitsPerSecond;
    }
}

double secondsUntil(const std::function<bool()>& done) {
    const auto start = Steady::now();
    while (!done()) {
        if (Steady::now() - start > 10min) {
            throw std::runtime_error("It never happened. Is the load more than this machine can replicate?");
        }
        std::this_thread::sleep_for(5ms);
    }
    return std::chrono::duration<double>(Steady::now() - start).count();
}

bool report(const char* what, double forecast, double outcome) {
    const double error = 100 * (forecast / outcome - 1);
    fmt::print("{:<12} forecast {:7.2f} s, took {:7.2f} s  {:+6.1f}%  {}\n", what, forecast, outcome, error,
               std::abs(error) <= 20 ? "ok" : "OVER 20%");
    std::fflush(stdout);
    return std::abs(error) <= 20;
}

class Trial {
public:
    explicit Trial(const Topology& topology) : m_engine(topology, Engine::Mode::Run), m_forecaster(topology) {}

    /// Waits for the parts that it needs.
    Forecast forecast(bool firm) {
        std::map<std::string, Forecast> all;
        secondsUntil([&] {
            all = m_forecaster.forecasts(m_engine.snapshot());
            return all.contains(wire) && all[wire].limit && all[wire].catchUp && (!firm || all[wire].catchUp->firm);
        });
        return all[wire];
    }

    void flip(bool on) { m_engine.ask(command::SetEnabled{wire, on}); }

    double timeToFill() {
        return secondsUntil([&] { return m_engine.snapshot().captures.at("mine").condition.state == State::Paused; });
    }

    /// Until the target is as close behind the source as a tenth of a second of the load.
    double timeToCatchUp() {
        return secondsUntil([&] {
            const Snapshot now = m_engine.snapshot();
            return now.applies.at("put").origins.at("a").scn + commitsPerSecond / 10 >= now.captures.at("mine").scn;
        });
    }

private:
    Engine m_engine;
    Forecaster m_forecaster;
};

bool measure(int changesPerSecond, int pause) {
    const Folder folder;
    sql::Database(folder / "a.db", sql::Open::Create)
        .execute(
            "PRAGMA journal_mode = WAL; CREATE TABLE t(id INTEGER PRIMARY KEY, v); WITH RECURSIVE s(i) AS (VALUES(1) "
            "UNION ALL SELECT i + 1 FROM s WHERE i < 10000) INSERT INTO t SELECT i, zeroblob(100) FROM s");
    replaceFile(folder / "bench.toml",
                fmt::format("node.a = {{ sqlite = 'a.db', queue = {{ max_size = '{}KB' }} }}\nnode.hub = {{}}\n"
                            "node.b.sqlite = 'b.db'\ncapture.mine.node = 'a'\napply.put.node = 'b'\n"
                            "propagation.a_to_hub = {{ from = 'a', to = 'hub' }}\n"
                            "propagation.hub_to_b = {{ from = 'hub', to = 'b' }}\n",
                            std::int64_t{changesPerSecond} * pause * bytesPerRow * 3 / 2 / 1024));
    Trial trial(readTopology(folder / "bench.toml").topology);
    const std::jthread load([&](const std::stop_token& stop) { write(folder / "a.db", changesPerSecond, stop); });

    // The first pause shows it a backlog. Until then it gives an upper bound.
    trial.forecast(false);
    bool good = true;
    for (int round = 0; round < 3; ++round) {
        trial.flip(false);
        std::this_thread::sleep_for(std::chrono::seconds(pause));
        const Forecast::CatchUp catchUp = trial.forecast(round > 0).catchUp.value_or(Forecast::CatchUp());
        trial.flip(true);
        const double took = trial.timeToCatchUp();
        if (catchUp.firm) {
            good = report("catching up", catchUp.seconds, took) && good;
        } else {
            fmt::print("{:<12} at most  {:7.2f} s, took {:7.2f} s\n", "catching up", catchUp.seconds, took);
        }
    }
    const double fills = trial.forecast(false).limit.value_or(Forecast::Limit()).seconds;
    trial.flip(false);
    return report("filling", fills, trial.timeToFill()) && good;
}

} // namespace

int main(int argc, char** argv) {
    const int changesPerSecond = argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 20'000;
    const int pause = argc > 2 ? static_cast<int>(std::strtol(argv[2], nullptr, 10)) : 30;
    if (argc > 3 || changesPerSecond < 2 * commitsPerSecond || pause < 1) {
        fmt::print(stderr, "Usage: forecast_bench [CHANGES_A_SECOND [SECONDS_OF_PAUSE]]  (20000 and 30)\n");
        return 2;
    }
    try {
        return measure(changesPerSecond, pause) ? 0 : 1;
    } catch (const std::exception& exception) {
        fmt::print(stderr, "{}\n", exception.what());
        return 1;
    }
}
