#include "tests/bench/replication/Measure.h"

#include <QRegularExpression>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

namespace redoweave::bench {

double percentile(std::vector<double> values, double fraction) {
    std::sort(values.begin(), values.end());
    const double place = fraction * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const double above = values.at(std::min(below + 1, values.size() - 1));
    return values[below] + (above - values[below]) * (place - static_cast<double>(below));
}

void await(const std::string& what, const std::function<bool()>& condition) {
    for (const Stopwatch watch; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        require(watch.seconds() < 120, what);
    }
}

void require(bool condition, const std::string& what) {
    if (!condition) {
        throw std::runtime_error("Expected: " + what);
    }
}

double processorSeconds(std::int64_t process) {
    clockid_t clock{};
    timespec used{};
    require(::clock_getcpuclockid(static_cast<pid_t>(process), &clock) == 0 && ::clock_gettime(clock, &used) == 0,
            "a running process");
    double seconds = static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
    for (const auto& thread : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process))) {
        std::ifstream children(thread.path() / "children");
        for (std::int64_t child = 0; children >> child;) {
            seconds += processorSeconds(child);
        }
    }
    return seconds;
}

double peakMegabytes(std::int64_t process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kibibytes = 0;
    require(static_cast<bool>(status >> kibibytes), "a running process");
    return kibibytes * 1024 / 1e6;
}

bool Session::wants(const std::string& work) const {
    return QRegularExpression(m_only.c_str()).match(work.c_str()).hasMatch();
}

void Session::interleave(const std::vector<std::function<void()>>& contenders,
                         const std::function<void()>& prepare) const {
    for (std::size_t round = 0; round < static_cast<std::size_t>(m_rounds); ++round) {
        if (prepare) {
            prepare();
        }
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            contenders[(round + i) % contenders.size()]();
        }
    }
}

void Session::report(const std::string& measure, const std::string& work, const std::vector<double>& rounds,
                     Goal goal) {
    const auto shown = [](double value) { return fmt::format("{:.{}f}", value, value < 100 ? 2 : 0); };
    const double median = percentile(rounds, 0.5);
    const bool falls = median < goal.least.value_or(median) || median > goal.most.value_or(median);
    m_shortfalls += falls ? 1 : 0;
    const std::string aim = goal.least ? ">= " + shown(*goal.least) : goal.most ? "<= " + shown(*goal.most) : "";
    fmt::print("{:<46}{:<24}{:>9}  {:<22}{:<10}{}\n", measure, work, shown(median),
               fmt::format("({} to {})", shown(percentile(rounds, 0)), shown(percentile(rounds, 1))), aim,
               falls ? "SHORT" : "");
    std::fflush(stdout);
}

std::vector<double> operator/(const std::vector<double>& left, const std::vector<double>& right) {
    std::vector<double> ratios(left.size());
    std::transform(left.begin(), left.end(), right.begin(), ratios.begin(), std::divides<>());
    return ratios;
}

std::vector<double> operator/(double left, const std::vector<double>& right) {
    return std::vector(right.size(), left) / right;
}

} // namespace redoweave::bench
