#include "engine/spi/Backend.h"
#include "ui/features/check/ProblemOffers.h"
#include "ui/inspector/Pages.h"
#include "ui/theme/Dialogs.h"

#include <QLineEdit>

namespace redoweave::ui {
namespace {

using Editor = AddressField::Editor;
using PasswordState = Keychain::PasswordState;

Address addressAt(const Topology& topology, const std::string& node) {
    return specPath(&Topology::nodes, node).valueIn(topology).address;
}

FormField<int> kindField(const SpecPath<NodeSpec>& place) {
    const auto get = [](const NodeSpec& node) {
        return static_cast<int>(std::ranges::find(backends(), &backendOf(node.address)) - backends().begin());
    };
    const auto set = [](NodeSpec& node, int index) {
        node.address = {backends().at(static_cast<std::size_t>(index))->kind.key, ""};
        node.surplus.clear();
    };
    return place.derivedField<int>("database", get, set);
}

/// An address without its secrets. One that is unreadable stays, so that it can be mended.
std::string shownAddress(const Address& address) {
    const auto parse = backendOf(address).parse;
    return parse != nullptr && parse(address.text) ? redacted(address).text : address.text;
}

/// The whole address, or one of its settings while the others stay as they are.
FormField<std::string> bound(Workspace& workspace, const std::string& node, const AddressField& row) {
    const std::string& setting = row.setting;
    const std::string kind = addressAt(workspace.topology(), node).kind;
    return {node, row.keyIn(kind),
            [node, setting](const Topology& topology) {
                const Address address = addressAt(topology, node);
                return setting.empty() ? shownAddress(address) : settingIn(address, setting);
            },
            [&workspace, node, setting, kind](Topology& draft, const std::string& value) {
                const Address address = addressAt(draft, node);
                if (address.kind != kind) { // An undo has changed it, and the new kind would keep a typed password.
                    return;
                }
                const Backend& backend = backendOf(address);
                if (setting.empty()) {
                    setAddress(workspace, draft, node, value);
                } else if (backend.parse != nullptr) {
                    AddressSettings settings = backend.parse(address.text).value_or(AddressSettings());
                    settings[setting] = toQt(value).trimmed().toStdString();
                    std::erase_if(settings, [](const auto& each) { return each.second.empty(); });
                    setAddress(workspace, draft, node, backend.format(settings));
                }
            }};
}

QWidget* databaseButton(Form& form, const std::string& node) {
    QPushButton* browse = pushButton({}, [&form, node] { chooseDatabase(form.workspace(), node, form.window()); });
    browse->setIcon(themedIcon("open"));
    browse->setToolTip(Text::tr("Choose a file…"));
    browse->setAccessibleName(browse->toolTip());
    browse->setFixedWidth(34);
    return browse;
}

QString passwordStateText(PasswordState state, const QString& file) {
    switch (state) {
    case PasswordState::Asking:
        return Text::tr("Asking the keychain…");
    case PasswordState::Unreachable:
        return Text::tr("No keychain answers on this desktop. Put the password in %1, or type it here each time "
                        "that the window opens.")
            .arg(file);
    case PasswordState::InMemory:
        return Text::tr("No keychain took the password, so it lasts until the window closes. To keep it, put it in %1.")
            .arg(file);
    case PasswordState::Lingering:
        return Text::tr("The keychain would not remove the password. Remove it there.");
    default:
        return {};
    }
}

void addPassword(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    const auto address = [&workspace, node] { return addressAt(workspace.topology(), node); };
    const QString file = backendOf(address()).form.passwordFile;
    auto* editor = new QLineEdit;
    editor->setObjectName(toQt(node + ".password"));
    editor->setEchoMode(QLineEdit::Password);
    QToolButton* forget = iconButton("delete", Text::tr("Forget the password"), node + ".password.forget",
                                     [&workspace, address] { workspace.keychain().store(address(), {}); });
    form.addRow(Text::tr("Password"), editor, forget,
                Text::tr("It goes to the desktop's keychain, for this user, host, port and database. redoweave-cli "
                         "reads %1 instead.")
                    .arg(file));
    QObject::connect(editor, &QLineEdit::editingFinished, &form, [&workspace, editor, address] {
        if (!editor->text().isEmpty()) {
            workspace.keychain().store(address(), editor->text().toStdString());
            editor->setText({});
        }
    });
    form.follow([&workspace, editor, forget, address, file] {
        const PasswordState state = workspace.keychain().passwordStateOf(address());
        const QString kept = state == PasswordState::Stored ? Text::tr("In the keychain") : Text::tr("In memory");
        const bool known = state == PasswordState::Stored || state == PasswordState::InMemory;
        editor->setEnabled(!address().text.empty());
        editor->setPlaceholderText(known ? kept : Text::tr("None, or from %1").arg(file));
        forget->setVisible(known);
    });
    form.addRemark([&workspace, address, file] {
        return passwordStateText(workspace.keychain().passwordStateOf(address()), file);
    });
}

QWidget* fileButton(Form& form, const QString& label, const FormField<std::string>& field) {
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
    return browse;
}

void addChoice(Form& form, const AddressField& row, const FormField<std::string>& field) {
    const QStringList values = toQtList(row.choices, &AddressField::Choice::value);
    const QStringList labels = toQtList(row.choices, [](const auto& choice) { return Text::tr(choice.label); });
    form.addChoice(
        Text::tr(row.label),
        field.as<int>([values](const std::string& word) { return static_cast<int>(values.indexOf(toQt(word))); },
                      [values](int index) { return values.value(index).toStdString(); }),
        labels, Text::tr(row.help));
}

QString whyNotPort(const std::string& text) {
    const QStringList ports = toQt(text).split(',', Qt::SkipEmptyParts);
    return std::ranges::all_of(ports, [](const QString& port) { return port.toUShort() > 0; })
               ? QString()
               : Text::tr("A port is a number from 1 to 65535.");
}

void addText(Form& form, const std::string& node, const AddressField& row, const FormField<std::string>& field) {
    TextOptions options{.placeholder = Text::tr(row.placeholder), .help = Text::tr(row.help)};
    if (row.whyNot != nullptr) {
        options.whyNot = [&row](const std::string& typed) { return Text::tr(row.whyNot(typed)); };
    }
    if (row.editor == Editor::Port) {
        options.whyNot = whyNotPort;
    } else if (row.editor == Editor::File) {
        options.companion = fileButton(form, Text::tr(row.label), field);
    } else if (row.editor == Editor::DatabaseFile) {
        options.companion = databaseButton(form, node);
    }
    form.addText(Text::tr(row.label), field, options);
    if (row.editor == Editor::Whole) {
        const std::string kind = addressAt(form.topology(), node).kind;
        auto* editor = form.findChild<QLineEdit*>(toQt(node + "." + kind));
        QObject::connect(editor, &QLineEdit::editingFinished, &form, [editor, kind, whyNot = options.whyNot] {
            const std::string typed = editor->text().toStdString();
            if (const std::string shown = shownAddress({kind, typed});
                shown != typed && (!whyNot || whyNot(typed).isEmpty())) {
                editor->setText(toQt(shown));
            }
        });
    }
}

/// `rows` are a descriptor's, and so outlive the form.
void addRows(Form& form, const std::string& node, const std::vector<AddressField>& rows) {
    for (const AddressField& row : rows) {
        if (row.editor == Editor::Password) {
            addPassword(form, node);
        } else if (row.editor == Editor::Choice) {
            addChoice(form, row, bound(form.workspace(), node, row));
        } else {
            addText(form, node, row, bound(form.workspace(), node, row));
        }
        if (row.showsDetails != nullptr) {
            const auto shown = [&form, node, &row] { return row.showsDetails(addressAt(form.topology(), node).text); };
            form.addSectionIf(shown, [node, &row](Form& section) { addRows(section, node, row.details); });
        }
    }
}

} // namespace

void addDatabase(Form& form, const std::string& node) {
    form.addChoice(Text::tr("Kind"), kindField(specPath(&Topology::nodes, node)), toQtList(backendLabels()), {});
    addRows(form, node, backendOf(addressAt(form.topology(), node)).form.fields);
}

} // namespace redoweave::ui
