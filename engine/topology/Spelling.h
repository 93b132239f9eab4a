#pragma once

#include "engine/base/Lists.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Helpers for notices about an unknown name: a "did you mean" suggestion, and lists of the known names.
namespace redoweave {

/// The candidate that `word` is most likely a misspelling of, if any is near enough in edit distance.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");

template <typename Spec>
std::vector<std::string> namesOf(const std::vector<Spec>& elements) {
    return mapEach(elements, &Spec::name);
}

} // namespace redoweave
