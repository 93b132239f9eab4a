#include "engine/runtime/control/ControlProtocol.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/runtime/control/Fields.h"

#include <nlohmann/json.hpp>

namespace redoweave::control {
namespace {

using Json = nlohmann::json;

template <template <typename...> typename Template, typename T>
constexpr bool isA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool isA<Template, Template<Arguments...>> = true;

template <typename T>
constexpr bool isScalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>;

/// Takes a mutable value only because the lists of fields serve both directions.
template <typename T>
Json pack(T& value);
template <typename T>
void unpack(const Json& json, T& value);

struct Packer {
    Json& object;

    const Packer& operator()(const char* name, auto& member) const {
        object[name] = pack(member);
        return *this;
    }
};

struct Unpacker {
    const Json& object;

    const Unpacker& operator()(const char* name, auto& member) const {
        if (object.contains(name)) {
            unpack(object[name], member);
        }
        return *this;
    }
};

template <typename T>
Json pack(T& value) {
    Json json;
    if constexpr (isScalar<T>) {
        json = value;
    } else if constexpr (std::is_same_v<T, Time>) {
        json = value.time_since_epoch().count();
    } else if constexpr (isA<std::optional, T>) {
        json = value ? pack(*value) : Json();
    } else if constexpr (isA<std::vector, T>) {
        json = Json::array();
        for (auto& item : value) {
            json.push_back(pack(item));
        }
    } else if constexpr (isA<std::map, T>) {
        json = Json::object();
        for (auto& [name, item] : value) {
            json[name] = pack(item);
        }
    } else if constexpr (isA<std::variant, T>) {
        json["kind"] = value.index();
        json["value"] = std::visit([](auto& held) { return pack(held); }, value);
    } else if constexpr (!std::is_empty_v<T>) {
        fields(value, Packer{json});
    }
    return json;
}

template <std::size_t Index = 0, typename Variant>
void unpackVariant(const Json& json, Variant& value) {
    if constexpr (Index == std::variant_size_v<Variant>) {
        throw Error(notices::controlDamaged());
    } else if (json.at("kind").get<std::size_t>() == Index) {
        unpack(json.at("value"), value.template emplace<Index>());
    } else {
        unpackVariant<Index + 1>(json, value);
    }
}

template <typename T>
void unpack(const Json& json, T& value) {
    if (json.is_null()) {
        return; // An absent optional, a struct with no members, or a number that JSON cannot spell.
    }
    if constexpr (isScalar<T>) {
        value = json.get<T>();
    } else if constexpr (std::is_same_v<T, Time>) {
        value = Time(Duration(json.get<Duration::rep>()));
    } else if constexpr (isA<std::optional, T>) {
        unpack(json, value.emplace());
    } else if constexpr (isA<std::vector, T>) {
        for (const Json& item : json) {
            unpack(item, value.emplace_back());
        }
    } else if constexpr (isA<std::map, T>) {
        for (auto item = json.begin(); item != json.end(); ++item) {
            unpack(*item, value[item.key()]);
        }
    } else if constexpr (isA<std::variant, T>) {
        unpackVariant(json, value);
    } else if constexpr (!std::is_empty_v<T>) {
        fields(value, Unpacker{json});
    }
}

template <typename T>
std::string textOf(T message) {
    return pack(message).dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename T>
T messageIn(std::string_view text) {
    try {
        T message;
        unpack(Json::parse(text), message);
        return message;
    } catch (const Json::exception&) {
        throw Error(notices::controlDamaged());
    }
}

} // namespace

std::string encode(const ControlRequest& request) {
    return textOf(request);
}

std::string encode(const ControlReply& reply) {
    return textOf(reply);
}

ControlRequest decodeRequest(std::string_view text) {
    return messageIn<ControlRequest>(text);
}

ControlReply decodeReply(std::string_view text) {
    return messageIn<ControlReply>(text);
}

} // namespace redoweave::control
