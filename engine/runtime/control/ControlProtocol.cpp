#include "engine/runtime/control/ControlProtocol.h"

#include "engine/base/Error.h"
#include "engine/base/MemberCoding.h"
#include "engine/base/notices/Control.h"
#include "engine/runtime/commands/Commands.h"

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

/// One of several types, told apart by `kind`.
Json tagged(std::size_t kind, auto value) {
    return {{"kind", kind}, {"value", pack(value)}};
}

/// Sets `into`, if `json` is tagged with this kind.
template <typename T, typename Holder>
void untag(const Json& json, std::size_t kind, std::optional<Holder>& into) {
    if (!into && json.at("kind").get<std::size_t>() == kind) {
        T value{};
        unpack(json.at("value"), value);
        into.emplace(std::move(value));
    }
}

template <typename T>
T understood(std::optional<T> message) {
    return message ? std::move(*message) : throw Error(notices::controlDamaged());
}

struct Packer {
    Json& object;

    const Packer& operator()(const char* name, auto& member, Holds /*holds*/ = Holds::Other) const {
        object[name] = pack(member);
        return *this;
    }
};

struct Unpacker {
    const Json& object;

    const Unpacker& operator()(const char* name, auto& member, Holds /*holds*/ = Holds::Other) const {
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
    } else if constexpr (std::is_same_v<T, Answer>) {
        forEachCommand([&]<typename C>(const C& /*command*/) {
            if (json.is_null() && value.template holds<AnswerOf<C>>()) {
                json = tagged(C::spec.answerNumber, std::move(value).template get<AnswerOf<C>>());
            }
        });
    } else if constexpr (!std::is_empty_v<T>) {
        const Packer packer{json};
        value.fields(packer);
    }
    return json;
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
    } else if constexpr (std::is_same_v<T, Answer>) {
        std::optional<Answer> answer;
        forEachCommand(
            [&]<typename C>(const C& /*command*/) { untag<AnswerOf<C>>(json, C::spec.answerNumber, answer); });
        value = understood(std::move(answer));
    } else if constexpr (!std::is_empty_v<T>) {
        const Unpacker unpacker{json};
        value.fields(unpacker);
    }
}

std::string textOf(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

auto parsed(std::string_view text, const auto& decode) {
    try {
        return decode(Json::parse(text));
    } catch (const Json::exception&) {
        throw Error(notices::controlDamaged());
    }
}

} // namespace

std::string encode(const ControlRequest& request) {
    const auto tag = []<typename C>(const C& command) { return tagged(C::spec.number, command); };
    return textOf(request ? visitCommand<Json>(*request, tag) : Json());
}

std::string encode(const ControlReply& reply) {
    return textOf(std::visit([&](const auto& held) { return tagged(reply.index(), held); }, reply));
}

ControlRequest decodeRequest(std::string_view text) {
    return parsed(text, [](const Json& json) -> ControlRequest {
        if (json.is_null()) {
            return std::nullopt;
        }
        ControlRequest request;
        forEachCommand([&]<typename C>(const C& /*command*/) { untag<C>(json, C::spec.number, request); });
        return understood(std::move(request));
    });
}

ControlReply decodeReply(std::string_view text) {
    return parsed(text, [](const Json& json) {
        const auto kind = json.at("kind").get<std::size_t>();
        if (kind >= std::variant_size_v<ControlReply>) {
            throw Error(notices::controlDamaged());
        }
        ControlReply reply;
        emplaceAlternative(reply, kind);
        std::visit([&](auto& held) { unpack(json.at("value"), held); }, reply);
        return reply;
    });
}

} // namespace redoweave::control
