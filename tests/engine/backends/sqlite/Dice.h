#pragma once

#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace redoweave::test {

/// Random choices that a seed repeats.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : m_engine(seed) {}

    std::uint64_t bits() { return m_engine(); }
    std::size_t below(std::size_t limit) { return m_engine() % limit; }
    bool oneIn(std::size_t count) { return below(count) == 0; }

    template <typename Item>
    Item among(const std::vector<Item>& items) {
        return items[below(items.size())];
    }
    std::string among(std::initializer_list<std::string_view> texts) {
        return std::string(*(texts.begin() + below(texts.size())));
    }
    /// The text once in `count` times, and otherwise nothing.
    std::string sometimes(std::size_t count, const std::string& text) { return oneIn(count) ? text : ""; }

private:
    std::mt19937_64 m_engine;
};

} // namespace redoweave::test
