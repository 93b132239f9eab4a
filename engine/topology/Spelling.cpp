#include "engine/topology/Spelling.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace redoweave {
namespace {

char folded(char c) {
    if (c == '-' || c == ' ') {
        return '_';
    }
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// The insertions, deletions, replacements and swaps of neighbours that turn one word into the other.
std::size_t editsBetween(std::string_view left, std::string_view right) {
    std::vector<std::vector<std::size_t>> edits(left.size() + 1, std::vector<std::size_t>(right.size() + 1));
    const auto same = [&](std::size_t i, std::size_t j) { return folded(left[i - 1]) == folded(right[j - 1]); };
    for (std::size_t i = 0; i <= left.size(); ++i) {
        for (std::size_t j = 0; j <= right.size(); ++j) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] =
                std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits[left.size()][right.size()];
}

} // namespace

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates) {
    constexpr std::size_t longestWord = 200;
    std::optional<std::string> best;
    std::size_t fewest = std::min<std::size_t>((word.size() + 2) / 3, 3) + 1;
    for (const std::string& candidate : candidates) {
        if (std::max(word.size(), candidate.size()) > longestWord) {
            continue;
        }
        const std::size_t edits = editsBetween(word, candidate);
        if (edits < fewest && edits < std::max(word.size(), candidate.size())) {
            fewest = edits;
            best = candidate;
        }
    }
    return best;
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
    return fmt::to_string(fmt::join(words, separator));
}

} // namespace redoweave
