#pragma once

#include "engine/topology/Topology.h"

#include <functional>

namespace redoweave::ui {

/// Reads and writes one key of one element.
template <typename T>
struct Field {
    std::string element;
    std::string key; ///< As in the file. Within a list or a table, a path such as "include.0.subset".
    std::function<T(const Topology&)> get;
    std::function<void(Topology&, const T&)> set;

    /// The same key, seen as another type.
    template <typename U, typename To, typename From>
    [[nodiscard]] Field<U> as(To to, From from) const {
        return {element, key, [to, read = get](const Topology& topology) -> U { return to(read(topology)); },
                [from, write = set](Topology& topology, const U& value) { write(topology, from(value)); }};
    }
};

/// The way to a part of an element, in any version of the topology. Where the part has gone, it reads as the default
/// and writing does nothing.
template <typename T>
struct Place {
    std::string element;
    std::string key;
    std::function<T*(Topology&)> find;

    [[nodiscard]] T valueIn(const Topology& topology) const {
        const T* found = find(const_cast<Topology&>(topology));
        return found != nullptr ? *found : T();
    }

    /// With an empty name, the member's keys stand beside this part's own.
    template <typename Member, typename Owner>
    [[nodiscard]] Place<Member> member(const std::string& name, Member Owner::*pointer) const {
        return {element, key + (key.empty() || name.empty() ? "" : ".") + name,
                [outer = find, pointer](Topology& topology) {
                    T* owner = outer(topology);
                    return owner != nullptr ? &(owner->*pointer) : nullptr;
                }};
    }

    template <typename Member, typename Owner>
    [[nodiscard]] Field<Member> field(const std::string& name, Member Owner::*pointer) const {
        const Place<Member> place = member(name, pointer);
        return {element, place.key, [place](const Topology& topology) { return place.valueIn(topology); },
                [place](Topology& topology, const Member& value) {
                    if (Member* found = place.find(topology)) {
                        *found = value;
                    }
                }};
    }
};

template <typename Spec>
Place<Spec> placeOf(std::vector<Spec> Topology::*list, const std::string& element) {
    return {element, {}, [list, element](Topology& topology) { return named(topology.*list, element); }};
}

template <typename Item>
Place<Item> itemOf(const Place<std::vector<Item>>& list, std::size_t index) {
    return {list.element, list.key + "." + std::to_string(index), [outer = list.find, index](Topology& topology) {
                std::vector<Item>* items = outer(topology);
                return items != nullptr && index < items->size() ? &(*items)[index] : nullptr;
            }};
}

template <typename Enum>
Field<int> asIndex(const Field<Enum>& field) {
    return field.template as<int>([](Enum value) { return static_cast<int>(value); },
                                  [](int index) { return static_cast<Enum>(index); });
}

/// An empty text or a zero stands for the key's absence.
template <typename T>
Field<T> orAbsent(const Field<std::optional<T>>& field) {
    return field.template as<T>([](const std::optional<T>& value) { return value.value_or(T()); },
                                [](const T& value) { return value == T() ? std::nullopt : std::optional(value); });
}

} // namespace redoweave::ui
