#pragma once

#include "engine/features/history/MetricSamples.h"

#include <array>

namespace redoweave::history {

inline constexpr std::uint8_t format = 1;

/// The unit of stored metrics: every series over thirty time slots of `step` seconds. Times are seconds since 1970.
struct SeriesBlock {
    static constexpr std::size_t size = 30;

    /// The part of a slot in which an engine ran.
    struct TimeSlot {
        std::int64_t from = 0;
        std::int64_t to = 0;
        std::int64_t seconds = 0; ///< Less than `to - from` where the engine stopped in between; 0 if empty.
    };

    /// Each slot's peak or, for a rate, its messages. Negative where there is no value.
    using Values = std::array<float, size>;

    std::int64_t step = 1;
    std::int64_t start = 0;
    std::array<TimeSlot, size> spans{};
    std::map<SeriesKey, Values> series;

    [[nodiscard]] std::int64_t end() const { return start + step * std::int64_t{size}; }

    /// Adds samples that held from `from` to `to`, both within this block. A rate's value is that span's messages.
    void add(const std::vector<MetricSample>& samples, std::int64_t from, std::int64_t to);

    [[nodiscard]] std::string encode() const;
    /// Throws Error for damage or a newer format.
    static SeriesBlock decode(std::string_view record, std::string_view what);
};

} // namespace redoweave::history
