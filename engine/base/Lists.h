#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <vector>

/// Searching and building containers in one call, where the standard library takes iterators and several statements.
namespace redoweave {

bool contains(const auto& items, const auto& value) {
    return std::find(items.begin(), items.end(), value) != items.end();
}

/// The first item that passes `test`, or null.
auto* firstWhere(auto& items, const auto& test) {
    const auto found = std::ranges::find_if(items, test);
    return found != items.end() ? &*found : nullptr;
}

std::optional<std::size_t> indexWhere(const auto& items, const auto& test) {
    const auto found = std::ranges::find_if(items, test);
    return found != items.end() ? std::optional(static_cast<std::size_t>(found - items.begin())) : std::nullopt;
}

/// The items that pass `test`, in order.
template <typename Item, typename Test>
std::vector<Item> allWhere(std::vector<Item> items, const Test& test) {
    std::erase_if(items, [&](const Item& item) { return !test(item); });
    return items;
}

/// A copy of the map's value for `key`, or a default value.
template <typename Map>
typename Map::mapped_type entryOrDefault(const Map& map, const typename Map::key_type& key) {
    const auto found = map.find(key);
    return found != map.end() ? found->second : typename Map::mapped_type();
}

/// A vector of what `function` gives for each item, in order.
auto mapEach(const auto& items, const auto& function) {
    std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results;
    results.reserve(items.size());
    for (const auto& item : items) {
        results.push_back(std::invoke(function, item));
    }
    return results;
}

template <typename Item>
std::vector<const Item*> pointersTo(const std::vector<Item>& items) {
    return mapEach(items, [](const Item& item) { return &item; });
}

template <typename Map>
std::vector<typename Map::key_type> keysOf(const Map& map) {
    return mapEach(map, &Map::value_type::first);
}

template <typename Item>
void appendAll(std::vector<Item>& list, std::vector<Item> items) {
    std::ranges::move(items, std::back_inserter(list));
}

template <typename Item>
std::vector<Item> concatenated(std::vector<Item> first, std::vector<Item> second) {
    appendAll(first, std::move(second));
    return first;
}

/// Appends `item` unless the list has an equal one.
template <typename Item>
void appendOnce(std::vector<Item>& list, std::type_identity_t<Item> item) {
    if (!contains(list, item)) {
        list.push_back(std::move(item));
    }
}

void appendAllOnce(auto& list, const auto& items) {
    for (const auto& item : items) {
        appendOnce(list, item);
    }
}

} // namespace redoweave
