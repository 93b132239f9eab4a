// The descriptor of PostgreSQL databases, as sources and targets.

#include "engine/backends/postgres/Address.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/PostgresInspector.h"
#include "engine/backends/postgres/SetupChecks.h"
#include "engine/backends/postgres/source/SlotSource.h"
#include "engine/backends/postgres/target/PostgresReader.h"
#include "engine/backends/postgres/target/PostgresTarget.h"
#include "engine/topology/Spelling.h"

namespace redoweave {
namespace postgres {
namespace {

SourceFactory source(const Topology& topology, const CaptureSpec& capture) {
    return [address = named(topology.nodes, capture.node)->address.text,
            selection = selectionOf(topology, *named(topology.captures, capture.name))](const SourceContext& context) {
        return std::make_unique<SlotSource>(address, selection, context);
    };
}

TargetFactory target(const Topology& topology, const ApplySpec& apply) {
    const std::string address = named(topology.nodes, apply.node)->address.text;
    return {[address, apply](const TargetContext& context) {
                return std::make_unique<PostgresTarget>(address, apply, context);
            },
            [address, name = apply.name] { return peekApplyState(address, name); }};
}

std::unique_ptr<TargetReader> reader(const std::string& location, const ApplySpec& apply,
                                     const std::function<void()>& checkInterrupt) {
    return std::make_unique<PostgresReader>(location, apply, checkInterrupt);
}

std::optional<Notice> validate(const std::string& /*node*/, const std::string& address) {
    const std::optional<Settings> settings = settingsOf(address);
    if (!settings || settings->empty()) {
        return settings ? notices::noServerChosen() : notices::addressUnreadable();
    }
    const bool holdsPassword = settings->contains("password") || settings->contains("sslpassword");
    return holdsPassword ? std::optional(notices::passwordInTopology()) : std::nullopt;
}

std::string caption(const std::string& address) {
    Settings settings = settingsOf(address).value_or(Settings());
    if (settings.empty()) {
        return {};
    }
    std::vector<std::string> parts{settings["service"], settings[settings.contains("host") ? "host" : "hostaddr"],
                                   settings["dbname"]};
    std::erase(parts, "");
    return parts.empty() ? "PostgreSQL" : joined(parts, "/");
}

bool usesCertificates(const std::string& address) {
    Settings settings = settingsOf(address).value_or(Settings());
    const std::string mode = settings["sslmode"];
    return mode == "require" || mode == "verify-ca" || mode == "verify-full" || settings.contains("sslrootcert") ||
           settings.contains("sslcert") || settings.contains("sslkey");
}

const char* whyNotAddress(const std::string& address) {
    const std::optional<Settings> settings = settingsOf(address);
    if (!settings) {
        return QT_TRANSLATE_NOOP("Text", "Write it as host=db dbname=shop user=ann, or as postgresql://ann@db/shop.");
    }
    return settings->contains("sslpassword")
               ? QT_TRANSLATE_NOOP("Text", "A key's password cannot be kept here. Put it in a libpq service file.")
               : "";
}

std::vector<AddressField> fields() {
    using Editor = AddressField::Editor;
    const char* usual = QT_TRANSLATE_NOOP("Text", "From ~/.postgresql");
    const AddressField tls{
        .editor = Editor::Choice,
        .setting = "sslmode",
        .label = "TLS",
        .help = QT_TRANSLATE_NOOP("Text", "Only the last makes sure that the server is the one that you mean."),
        .choices = {{"", QT_TRANSLATE_NOOP("Text", "libpq's default")},
                    {"disable", QT_TRANSLATE_NOOP("Text", "Off")},
                    {"allow", QT_TRANSLATE_NOOP("Text", "If the server insists")},
                    {"prefer", QT_TRANSLATE_NOOP("Text", "If the server offers it")},
                    {"require", QT_TRANSLATE_NOOP("Text", "Required")},
                    {"verify-ca", QT_TRANSLATE_NOOP("Text", "Verify the certificate")},
                    {"verify-full", QT_TRANSLATE_NOOP("Text", "Verify the host too")}},
        .details = {{Editor::File, "sslrootcert", QT_TRANSLATE_NOOP("Text", "Authority"), usual,
                     QT_TRANSLATE_NOOP("Text", "The certificate that the server's is verified against.")},
                    {Editor::File, "sslcert", QT_TRANSLATE_NOOP("Text", "Certificate"), usual,
                     QT_TRANSLATE_NOOP("Text", "Yours, if the server asks for one.")},
                    {Editor::File, "sslkey", QT_TRANSLATE_NOOP("Text", "Private key"), usual,
                     QT_TRANSLATE_NOOP("Text", "The key of your certificate.")}},
        .showsDetails = usesCertificates};
    const AddressField whole{.editor = Editor::Whole,
                             .label = QT_TRANSLATE_NOOP("Text", "As a string"),
                             .placeholder = "postgresql://…",
                             .help = QT_TRANSLATE_NOOP("Text", "The same as one libpq connection string or URI, which "
                                                               "can set more. A password in it goes to the keychain."),
                             .whyNot = whyNotAddress};
    return {
        {Editor::Text, "host", QT_TRANSLATE_NOOP("Text", "Host"), QT_TRANSLATE_NOOP("Text", "Name or address")},
        {Editor::Port, "port", QT_TRANSLATE_NOOP("Text", "Port"), "5432"},
        {Editor::Text, "dbname", QT_TRANSLATE_NOOP("Text", "Database"), QT_TRANSLATE_NOOP("Text", "Named as the user")},
        {Editor::Text, "user", QT_TRANSLATE_NOOP("Text", "User"), QT_TRANSLATE_NOOP("Text", "Your login name")},
        {Editor::Password},
        tls,
        whole};
}

BackendForm form() {
    return {.icon = "postgres",
            .purpose =
                QT_TRANSLATE_NOOP("Text", "A database on a server. Its wires make it a source, a target or both."),
            .action = QT_TRANSLATE_NOOP("Text", "Add a PostgreSQL data&base"),
            .shortcut = "Ctrl+4",
            .fields = fields(),
            .passwordFile = "~/.pgpass",
            .caption = caption,
            .captureFlags = {{"set_replica_identity", &CaptureSpec::setReplicaIdentity,
                              QT_TRANSLATE_NOOP("Text", "May set the replica identity"),
                              QT_TRANSLATE_NOOP("Text", "Gives tables REPLICA IDENTITY FULL, so that the server logs "
                                                        "their old values. It then writes more WAL.")}},
            .captureRemark = QT_TRANSLATE_NOOP("Text", "Removing this capture drops its replication slot."),
            .columnTypes = {"text", "bigint", "integer", "numeric", "double precision", "boolean", "date", "timestamp",
                            "timestamptz", "timestamptz rounded", "timestamptz from seconds",
                            "interval from microseconds", "jsonb", "uuid", "bytea"}};
}

} // namespace
} // namespace postgres

const Backend& postgresBackend() { // NOLINT(misc-use-internal-linkage): the registry declares it.
    static const postgres::PostgresInspector inspector;
    static const Backend backend{.kind = {.key = "postgres"},
                                 .label = "PostgreSQL",
                                 .capabilities = {.isServer = true,
                                                  .retainsLog = true,
                                                  .hasSchemas = true,

                                                  .respellsValues = true},
                                 .form = postgres::form(),
                                 .validate = postgres::validate,
                                 .parse = postgres::settingsOf,
                                 .format = postgres::addressOf,
                                 .secrets = {"password", "sslpassword"},
                                 .identify = postgres::identityOf,
                                 .source = postgres::source,
                                 .target = postgres::target,
                                 .reader = postgres::reader,
                                 .inspector = &inspector};
    return backend;
}

} // namespace redoweave
