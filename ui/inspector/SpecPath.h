#pragma once

#include "engine/topology/Topology.h"

#include <functional>

namespace redoweave::ui {

/// Binds an editor to one key of one element: a getter and a setter that work on any Topology value.
template <typename T>
struct FormField {
    std::string element;
    std::string key; ///< The TOML key. Within a list or a table, a path such as "include.0.subset".
    std::function<T(const Topology&)> get;
    std::function<void(Topology&, const T&)> set;

    /// The same field converted to type U, with `to` on reading and `from` on writing.
    template <typename U, typename To, typename From>
    [[nodiscard]] FormField<U> as(To to, From from) const {
        return {element, key,
                [to = std::move(to), read = get](const Topology& topology) -> U { return to(read(topology)); },
                [from = std::move(from), write = set](Topology& topology, const U& value) {
                    write(topology, from(value));
                }};
    }
};

/// Locates a part of an element in any Topology value, so that it stays valid across edits and undo. If the part no
/// longer exists, reading gives the default and writing does nothing.
template <typename T>
struct SpecPath {
    std::string element;
    std::string key;
    std::function<T*(Topology&)> find;

    [[nodiscard]] T valueIn(const Topology& topology) const {
        const T* found = find(const_cast<Topology&>(topology));
        return found != nullptr ? *found : T();
    }

    /// An empty `name` adds nothing to the key, for a struct whose keys are inline in the file.
    [[nodiscard]] std::string keyTo(const std::string& name) const {
        return key + (key.empty() || name.empty() ? "" : ".") + name;
    }

    /// The path to a member.
    template <typename Member, typename Owner>
    [[nodiscard]] SpecPath<Member> member(const std::string& name, Member Owner::*pointer) const {
        return {element, keyTo(name), [outer = find, pointer](Topology& topology) {
                    T* owner = outer(topology);
                    return owner != nullptr ? &(owner->*pointer) : nullptr;
                }};
    }

    /// A field that is no plain member. `read` takes the part, and `write` the part and the new value.
    template <typename Value, typename Read, typename Write>
    [[nodiscard]] FormField<Value> derivedField(const std::string& name, Read read, Write write) const {
        return {element, keyTo(name),
                [place = *this, read = std::move(read)](const Topology& topology) -> Value {
                    return read(place.valueIn(topology));
                },
                [locate = find, write = std::move(write)](Topology& topology, const Value& value) {
                    if (T* found = locate(topology)) {
                        write(*found, value);
                    }
                }};
    }

    template <typename Member, typename Owner>
    [[nodiscard]] FormField<Member> field(const std::string& name, Member Owner::*pointer) const {
        const auto assign = [](Member& held, const Member& value) { held = value; };
        return member(name, pointer).template derivedField<Member>({}, std::identity(), assign);
    }
};

template <typename Spec>
SpecPath<Spec> specPath(std::vector<Spec> Topology::*list, const std::string& element) {
    return {element, {}, [list, element](Topology& topology) { return named(topology.*list, element); }};
}

template <typename Item>
SpecPath<Item> itemOf(const SpecPath<std::vector<Item>>& list, std::size_t index) {
    return {list.element, list.key + "." + std::to_string(index), [outer = list.find, index](Topology& topology) {
                std::vector<Item>* items = outer(topology);
                return items != nullptr && index < items->size() ? &(*items)[index] : nullptr;
            }};
}

template <typename Enum>
FormField<int> asIndex(const FormField<Enum>& field) {
    return field.template as<int>([](Enum value) { return static_cast<int>(value); },
                                  [](int index) { return static_cast<Enum>(index); });
}

/// An empty text or a zero stands for the key's absence.
template <typename T>
FormField<T> orAbsent(const FormField<std::optional<T>>& field) {
    return field.template as<T>([](const std::optional<T>& value) { return value.value_or(T()); },
                                [](const T& value) { return value == T() ? std::nullopt : std::optional(value); });
}

} // namespace redoweave::ui
