#include "engine/backends/postgres/Address.h"

#include <libpq-fe.h>

#include <memory>

namespace redoweave::postgres {
namespace {

/// Takes ownership of `options`. Nothing where they are null.
std::optional<Settings> settingsIn(PQconninfoOption* options) {
    const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> owner(options, PQconninfoFree);
    if (!owner) {
        return std::nullopt;
    }
    Settings settings;
    for (const PQconninfoOption* option = options; option->keyword != nullptr; ++option) {
        if (option->val != nullptr && *option->val != '\0') {
            settings[option->keyword] = option->val;
        }
    }
    return settings;
}

} // namespace

std::optional<Settings> settingsOf(const std::string& address) {
    // libpq's error message is not asked for, since it quotes the string, which may hold a password.
    return address.find('\0') == std::string::npos ? settingsIn(PQconninfoParse(address.c_str(), nullptr))
                                                   : std::nullopt;
}

Settings settingsOf(pg_conn* connection) {
    return settingsIn(PQconninfo(connection)).value_or(Settings());
}

Settings withDefaults(Settings settings) {
    settings.merge(settingsIn(PQconndefaults()).value_or(Settings()));
    return settings;
}

std::string addressOf(const Settings& settings) {
    std::string address;
    for (const auto& [keyword, value] : settings) {
        std::string escaped;
        for (const char c : value) {
            escaped += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
        }
        const bool plain = !value.empty() && value.find_first_of(" \t\n\r\f\v'\\") == std::string::npos;
        address.append(address.empty() ? "" : " ").append(keyword).append(plain ? "=" + value : "='" + escaped + "'");
    }
    return address;
}

std::string identityOf(const std::string& address) {
    Settings settings = settingsOf(address).value_or(Settings());
    if (settings.contains("service")) {
        return "service " + settings["service"] + (settings.contains("dbname") ? "/" + settings["dbname"] : "");
    }
    settings = withDefaults(std::move(settings));
    settings.try_emplace("host", settings.contains("hostaddr") ? settings["hostaddr"] : "localhost");
    settings.try_emplace("dbname", settings["user"]);
    return settings["user"] + "@" + settings["host"] + ":" + settings["port"] + "/" + settings["dbname"];
}

} // namespace redoweave::postgres
