#include "ui/document/Addresses.h"

#include "engine/backends/postgres/Address.h"
#include "ui/theme/Wording.h"

namespace redoweave::ui {

std::string settingIn(const std::string& address, const std::string& keyword) {
    return postgres::settingsOf(address).value_or(postgres::Settings())[keyword];
}

QString addressText(const std::string& address) {
    postgres::Settings settings = postgres::settingsOf(address).value_or(postgres::Settings());
    if (settings.empty()) {
        return Text::tr("No server chosen");
    }
    QStringList parts =
        toQtList({settings["service"], settings[settings.contains("host") ? "host" : "hostaddr"], settings["dbname"]});
    parts.removeAll(QString());
    return parts.isEmpty() ? "PostgreSQL" : parts.join('/');
}

std::string withoutPasswords(const std::string& address) {
    std::optional<postgres::Settings> settings = postgres::settingsOf(address);
    if (!settings) {
        return {};
    }
    return settings->erase("password") + settings->erase("sslpassword") > 0 ? postgres::addressOf(*settings) : address;
}

Topology withoutPasswords(Topology topology) {
    for (NodeSpec& node : topology.nodes) {
        if (node.postgres) {
            node.postgres = withoutPasswords(*node.postgres);
        }
    }
    return topology;
}

} // namespace redoweave::ui
