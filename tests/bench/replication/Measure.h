#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace redoweave::bench {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count();
    }

private:
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

double percentile(std::vector<double> values, double fraction);

/// Asks each millisecond until `condition` holds. Throws after two minutes.
void await(const std::string& what, const std::function<bool()>& condition);

/// Throws unless `condition` holds. No figure counts whose target is wrong.
void require(bool condition, const std::string& what);

/// The processor time that a process and its running children have used.
double processorSeconds(std::int64_t process);
double peakMegabytes(std::int64_t process);

struct Goal {
    std::optional<double> least;
    std::optional<double> most;
};

/// One run of the benchmark: what was asked for, and the table that it prints.
class Session {
public:
    Session(int rounds, std::string only) : m_rounds(rounds), m_only(std::move(only)) {}

    [[nodiscard]] bool wants(const std::string& work) const;

    /// Runs each contender once a round, and begins each round with the next one. `prepare` comes before each round.
    void interleave(const std::vector<std::function<void()>>& contenders,
                    const std::function<void()>& prepare = {}) const;

    /// Prints the median of the rounds' figures, and their range.
    void report(const std::string& measure, const std::string& work, const std::vector<double>& rounds, Goal goal = {});

    [[nodiscard]] int shortfalls() const { return m_shortfalls; }

private:
    int m_rounds;
    std::string m_only;
    int m_shortfalls = 0;
};

/// Round by round.
std::vector<double> operator/(const std::vector<double>& left, const std::vector<double>& right);
std::vector<double> operator/(double left, const std::vector<double>& right);

} // namespace redoweave::bench
