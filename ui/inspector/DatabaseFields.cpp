#include "engine/backends/postgres/Address.h"
#include "ui/document/Addresses.h"
#include "ui/features/check/ProblemOffers.h"
#include "ui/inspector/Pages.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Icons.h"

#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace redoweave::ui {
namespace {

using PasswordState = Keychain::PasswordState;

void addFile(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    auto* browse = new QPushButton(themedIcon("open"), {});
    browse->setToolTip(Text::tr("Choose a file…"));
    browse->setAccessibleName(browse->toolTip());
    browse->setFixedWidth(34);
    QObject::connect(browse, &QPushButton::clicked, &form,
                     [&workspace, node, window = browse] { chooseDatabase(workspace, node, window->window()); });
    const auto get = [node](const Topology& topology) {
        const NodeSpec* spec = named(topology.nodes, node);
        return spec != nullptr ? spec->sqlite.value_or("") : "";
    };
    const auto set = [node](Topology& topology, const std::string& path) {
        if (NodeSpec* spec = named(topology.nodes, node)) {
            spec->sqlite = path;
        }
    };
    form.addText(Text::tr("File"), {node, "sqlite", get, set},
                 {.placeholder = Text::tr("SQLite database"), .companion = browse});
}

FormField<int> kindField(const SpecPath<NodeSpec>& place) {
    return {place.element, "database",
            [place](const Topology& topology) { return place.valueIn(topology).postgres ? 1 : 0; },
            [place](Topology& topology, int isServer) {
                if (NodeSpec* node = place.find(topology)) {
                    node->postgres = isServer != 0 ? std::optional<std::string>("") : std::nullopt;
                    node->sqlite = isServer != 0 ? std::nullopt : std::optional<std::string>("");
                }
            }};
}

std::string addressAt(const Topology& topology, const std::string& node) {
    const NodeSpec* spec = named(topology.nodes, node);
    return spec != nullptr ? spec->postgres.value_or("") : "";
}

/// One keyword of the connection string. The others stay as they are.
FormField<std::string> settingField(Workspace& workspace, const std::string& node, const std::string& keyword) {
    return {node, "postgres." + keyword,
            [=](const Topology& topology) { return settingIn(addressAt(topology, node), keyword); },
            [&workspace, node, keyword](Topology& draft, const std::string& value) {
                postgres::Settings settings =
                    postgres::settingsOf(addressAt(draft, node)).value_or(postgres::Settings());
                settings[keyword] = toQt(value).trimmed().toStdString();
                std::erase_if(settings, [](const auto& setting) { return setting.second.empty(); });
                setAddress(workspace, draft, node, postgres::addressOf(settings));
            }};
}

QString passwordStateText(PasswordState state) {
    switch (state) {
    case PasswordState::Asking:
        return Text::tr("Asking the keychain…");
    case PasswordState::Unreachable:
        return Text::tr("No keychain answers on this desktop. Put the password in ~/.pgpass, or type it here each time "
                        "that the window opens.");
    case PasswordState::InMemory:
        return Text::tr(
            "No keychain took the password, so it lasts until the window closes. To keep it, put it in ~/.pgpass.");
    case PasswordState::Lingering:
        return Text::tr("The keychain would not remove the password. Remove it there.");
    default:
        return {};
    }
}

void addPassword(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    const auto address = [&workspace, node] { return addressAt(workspace.topology(), node); };
    auto* editor = new QLineEdit;
    editor->setObjectName(toQt(node + ".password"));
    editor->setEchoMode(QLineEdit::Password);
    QToolButton* forget = iconButton("delete", Text::tr("Forget the password"));
    forget->setObjectName(editor->objectName() + ".forget");
    form.addRow(Text::tr("Password"), editor, forget,
                Text::tr("It goes to the desktop's keychain, for this user, host, port and database. redoweave-cli "
                         "reads ~/.pgpass instead."));
    QObject::connect(editor, &QLineEdit::editingFinished, &form, [&workspace, editor, address] {
        if (!editor->text().isEmpty()) {
            workspace.keychain().store(address(), editor->text().toStdString());
            editor->setText({});
        }
    });
    QObject::connect(forget, &QToolButton::clicked, &form,
                     [&workspace, address] { workspace.keychain().store(address(), {}); });
    form.follow([&workspace, editor, forget, address] {
        const PasswordState state = workspace.keychain().passwordStateOf(address());
        const QString kept = state == PasswordState::Stored ? Text::tr("In the keychain") : Text::tr("In memory");
        const bool known = state == PasswordState::Stored || state == PasswordState::InMemory;
        editor->setEnabled(!address().empty());
        editor->setPlaceholderText(known ? kept : Text::tr("None, or from ~/.pgpass"));
        forget->setVisible(known);
    });
    form.addRemark(
        [&workspace, address] { return passwordStateText(workspace.keychain().passwordStateOf(address())); });
}

void addCertificate(Form& form, const QString& label, const FormField<std::string>& field, const QString& help) {
    QToolButton* browse = iconButton("open", Text::tr("Choose a file…"));
    Document& document = form.workspace().document();
    QObject::connect(
        browse, &QToolButton::clicked, form.window(),
        [&document, field, label, window = form.window()] {
            if (const auto file =
                    chooseFile(window, label, FileKind::Any, FileUse::Existing, field.get(document.topology()))) {
                document.edit(Text::tr("choose a file"), [&](Topology& draft) { field.set(draft, *file); });
            }
        },
        Qt::QueuedConnection);
    form.addText(label, field, {.placeholder = Text::tr("From ~/.postgresql"), .help = help, .companion = browse});
}

void addTls(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    const QStringList modes{"", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"};
    const FormField<std::string> mode = settingField(workspace, node, "sslmode");
    form.addChoice(
        "TLS",
        mode.as<int>([modes](const std::string& word) { return static_cast<int>(modes.indexOf(toQt(word))); },
                     [modes](int index) { return modes.value(index).toStdString(); }),
        {Text::tr("libpq's default"), Text::tr("Off"), Text::tr("If the server insists"),
         Text::tr("If the server offers it"), Text::tr("Required"), Text::tr("Verify the certificate"),
         Text::tr("Verify the host too")},
        Text::tr("Only the last makes sure that the server is the one that you mean."));
    const auto wantsFiles = [&workspace, node, modes, mode] {
        const std::string address = addressAt(workspace.topology(), node);
        return modes.indexOf(toQt(mode.get(workspace.topology()))) >= modes.indexOf("require") ||
               !(settingIn(address, "sslrootcert") + settingIn(address, "sslcert") + settingIn(address, "sslkey"))
                    .empty();
    };
    form.addSection([wantsFiles] { return QString(wantsFiles() ? "files" : ""); },
                    [&workspace, node, wantsFiles](Form& section) {
                        if (wantsFiles()) {
                            addCertificate(section, Text::tr("Authority"), settingField(workspace, node, "sslrootcert"),
                                           Text::tr("The certificate that the server's is verified against."));
                            addCertificate(section, Text::tr("Certificate"), settingField(workspace, node, "sslcert"),
                                           Text::tr("Yours, if the server asks for one."));
                            addCertificate(section, Text::tr("Private key"), settingField(workspace, node, "sslkey"),
                                           Text::tr("The key of your certificate."));
                        }
                    });
}

QString whyNotAddress(const std::string& address) {
    if (!postgres::settingsOf(address)) {
        return Text::tr("Write it as host=db dbname=shop user=ann, or as postgresql://ann@db/shop.");
    }
    return settingIn(address, "sslpassword").empty()
               ? QString()
               : Text::tr("A key's password cannot be kept here. Put it in a libpq service file.");
}

void addWholeAddress(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    const auto shown = [node](const Topology& topology) {
        const std::string address = addressAt(topology, node);
        return postgres::holdsPassword(address) ? withoutPasswords(address) : address;
    };
    form.addText(Text::tr("As a string"),
                 {node, "postgres", shown,
                  [&workspace, node](Topology& draft, const std::string& address) {
                      setAddress(workspace, draft, node, address);
                  }},
                 {.placeholder = "postgresql://…",
                  .help = Text::tr("The same as one libpq connection string or URI, which can set more. A password in "
                                   "it goes to the keychain."),
                  .whyNot = whyNotAddress});
    auto* editor = form.findChild<QLineEdit*>(toQt(node + ".postgres"));
    QObject::connect(editor, &QLineEdit::editingFinished, &form, [editor] {
        if (const std::string typed = editor->text().toStdString();
            postgres::holdsPassword(typed) && whyNotAddress(typed).isEmpty()) {
            editor->setText(toQt(withoutPasswords(typed)));
        }
    });
}

void addServer(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    const auto whyNotPort = [](const std::string& text) {
        const QStringList ports = toQt(text).split(',', Qt::SkipEmptyParts);
        return std::all_of(ports.begin(), ports.end(), [](const QString& port) { return port.toUShort() > 0; })
                   ? QString()
                   : Text::tr("A port is a number from 1 to 65535.");
    };
    form.addText(Text::tr("Host"), settingField(workspace, node, "host"), {Text::tr("Name or address")});
    form.addText(Text::tr("Port"), settingField(workspace, node, "port"),
                 {.placeholder = "5432", .whyNot = whyNotPort});
    form.addText(Text::tr("Database"), settingField(workspace, node, "dbname"), {Text::tr("Named as the user")});
    form.addText(Text::tr("User"), settingField(workspace, node, "user"), {Text::tr("Your login name")});
    addPassword(form, node);
    addTls(form, node);
    addWholeAddress(form, node);
}

} // namespace

void addDatabase(Form& form, const std::string& node) {
    const SpecPath<NodeSpec> place = specPath(&Topology::nodes, node);
    form.addChoice(Text::tr("Kind"), kindField(place), {"SQLite", "PostgreSQL"}, {});
    if (place.valueIn(form.workspace().topology()).postgres) {
        addServer(form, node);
    } else {
        addFile(form, node);
    }
}

} // namespace redoweave::ui
