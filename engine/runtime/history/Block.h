#pragma once

#include "engine/runtime/history/Readings.h"

#include <array>

namespace redoweave::history {

inline constexpr std::uint8_t format = 1;

/// Every series over thirty slots of one length. Times are whole seconds since 1970. See docs/formats/history.md.
struct Block {
    static constexpr std::size_t size = 30;

    /// The part of a slot in which an engine ran.
    struct Slot {
        std::int64_t from = 0;
        std::int64_t to = 0;
        std::int64_t seconds = 0; ///< Less than `to - from` where it was stopped in between; 0 for an empty slot.
    };

    /// Each slot's peak or, for a rate, its messages. Negative where there is no value.
    using Values = std::array<float, size>;

    std::int64_t step = 1;
    std::int64_t start = 0;
    std::array<Slot, size> spans{};
    std::map<SeriesKey, Values> series;

    [[nodiscard]] std::int64_t end() const { return start + step * std::int64_t{size}; }

    /// Takes in what held from `from` to `to`, which lie in this block. A rate's value is that span's messages.
    void add(const std::vector<Reading>& readings, std::int64_t from, std::int64_t to);

    [[nodiscard]] std::string encode() const;
    /// Throws Error for damage or a newer format.
    static Block decode(std::string_view record, std::string_view what);
};

} // namespace redoweave::history
