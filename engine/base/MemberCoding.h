#pragma once

#include "engine/base/Bytes.h"
#include "engine/base/Notice.h"

#include <variant>

/// Encodes and decodes a record from one list of its members, so that the two directions cannot disagree.
///
/// code() takes a ByteWriter or a ByteReader. It knows integers (as varints), Time, strings, optionals, variants, pairs
/// and containers. Any other type needs a `members(auto& io, Type& value)` in its own namespace or in this one, which
/// calls code(). When writing, `members` must leave the value as it is. Reading throws Error on malformed bytes.
namespace redoweave {

/// Marks a number that takes 8 bytes.
struct Fixed {
    std::uint64_t& value;
};

/// Marks a number that is stored in zigzag form.
template <typename Integer>
struct Signed {
    Integer& value;
};
template <typename Integer>
Signed(Integer&) -> Signed<Integer>;

/// Marks an enumeration or a number whose highest value is `last`.
template <typename Enum>
struct UpTo {
    Enum& value;
    Enum last;
};
template <typename Enum>
UpTo(Enum&, Enum) -> UpTo<Enum>;

template <typename Io>
inline constexpr bool isReader = std::is_same_v<std::remove_cvref_t<Io>, ByteReader>;

template <typename Io, typename T>
void codeOne(Io& io, T& value);

template <typename... T>
void code(ByteWriter& out, const T&... values) {
    (codeOne(out, const_cast<T&>(values)), ...); // NOLINT(cppcoreguidelines-pro-type-const-cast): only read.
}

void code(ByteReader& in, auto&&... values) {
    (codeOne(in, values), ...);
}

template <typename T>
T decoded(ByteReader& in) {
    T value{};
    code(in, value);
    return value;
}

/// Codes whether `optional` has a value, and returns that. Reading gives it a default value to fill in.
bool codePresence(auto& io, auto& optional) {
    bool present = optional.has_value();
    code(io, present);
    if (present && !optional) {
        optional.emplace();
    }
    return present;
}

/// Whether members that a later version appended follow: for a writer `wanted`, for a reader whether bytes are left.
template <typename Io>
bool hasMore(const Io& io, bool wanted = true) {
    if constexpr (isReader<Io>) {
        wanted = !io.atEnd();
    }
    return wanted;
}

template <std::size_t Index = 0, typename Variant>
void emplaceAlternative(Variant& value, std::size_t index) {
    if constexpr (Index < std::variant_size_v<Variant>) {
        index == Index ? void(value.template emplace<Index>()) : emplaceAlternative<Index + 1>(value, index);
    }
}

template <typename Io, typename T>
void codeOne(Io& io, T& value) {
    if constexpr (requires { members(io, value); }) {
        members(io, value);
    } else if constexpr (requires { value.has_value(); }) {
        codePresence(io, value) ? code(io, *value) : void();
    } else if constexpr (requires { value.second; }) {
        code(io, value.first, value.second);
    } else if constexpr (!isReader<Io>) {
        if constexpr (std::is_integral_v<T>) {
            io.number(static_cast<std::uint64_t>(value));
        } else if constexpr (requires { value.index(); }) {
            std::visit([&](const auto& held) { code(io, value.index(), held); }, value);
        } else {
            io.number(value.size());
            for (const auto& item : value) {
                code(io, item);
            }
        }
    } else if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(io.number());
    } else if constexpr (requires { value.index(); }) {
        emplaceAlternative(value, io.index(std::variant_size_v<T>));
        std::visit([&](auto& held) { code(io, held); }, value);
    } else {
        for (std::size_t left = io.count(); left > 0; --left) {
            if constexpr (requires { typename T::mapped_type; }) {
                code(io, value[decoded<typename T::key_type>(io)]);
            } else {
                value.insert(value.end(), decoded<typename T::value_type>(io));
            }
        }
    }
}

inline void members(ByteWriter& out, std::string& text) {
    out.text(text);
}
inline void members(ByteReader& in, std::string& text) {
    text = in.text();
}
inline void members(ByteWriter& out, Time& time) {
    out.time(time);
}
inline void members(ByteReader& in, Time& time) {
    time = in.time();
}
inline void members(ByteWriter& out, Fixed& number) {
    out.fixed(number.value);
}
inline void members(ByteReader& in, Fixed& number) {
    number.value = in.fixed();
}
template <typename T>
void members(ByteWriter& out, Signed<T>& number) {
    out.signedNumber(number.value);
}
template <typename T>
void members(ByteReader& in, Signed<T>& number) {
    number.value = static_cast<T>(in.signedNumber());
}
template <typename T>
void members(ByteWriter& out, UpTo<T>& choice) {
    out.number(static_cast<std::uint64_t>(choice.value));
}
template <typename T>
void members(ByteReader& in, UpTo<T>& choice) {
    choice.value = in.choice(choice.last);
}

/// A notice is stored without its element.
void members(auto& io, Notice& notice) {
    code(io, notice.code, notice.arguments);
}

/// A sealed record of `values`.
std::string sealed(std::uint8_t format, const auto&... values) {
    ByteWriter out = beginSealed(format);
    code(out, values...);
    return seal(std::move(out));
}

template <typename T>
T unsealed(std::string_view record, std::uint8_t format, std::string_view what) {
    ByteReader in = unseal(record, format, what);
    return decoded<T>(in);
}

} // namespace redoweave
