#include "engine/spi/Backend.h"
#include "ui/document/MappingEdits.h"
#include "ui/inspector/Pages.h"

#include <QMenu>

namespace redoweave::ui {
namespace {

FormField<std::string> typeField(const std::string& apply, const std::string& table, const std::string& column) {
    const auto get = [=](ApplySpec spec) { return spec.columnTypes[table][column]; };
    const auto set = [=](ApplySpec& spec, const std::string& type) { setColumnType(spec, table, column, type); };
    return specPath(&Topology::applies, apply)
        .derivedField<std::string>("column_types." + table + "." + column, get, set);
}

QStringList usualTypes(const Topology& topology, const std::string& apply) {
    const NodeSpec* node = named(topology.nodes, nodeOf(topology, apply));
    return toQtList(
        backendOf(node != nullptr && node->hasDatabase() ? node->address : Address::ofFile("")).form.columnTypes);
}

void addType(Form& form, const QString& label, const FormField<std::string>& field) {
    QToolButton* remove =
        iconButton("delete", Text::tr("Remove %1").arg(label), field.element + "." + field.key + ".remove",
                   [&form, field] { form.change(field.element, [&](Topology& draft) { field.set(draft, {}); }); });
    form.addText(label, field,
                 {.help = Text::tr("The type that the column gets when this apply creates it."),
                  .suggest = [&form, field] { return usualTypes(form.topology(), field.element); },
                  .companion = remove});
}

void fillMenu(QMenu& menu, Form& form, const std::string& apply) {
    Workspace& workspace = form.workspace();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.clear();
    for (const TableOutline& table : tablesAt(workspace, apply, {}, true)) {
        QMenu* columns = table.columns.empty() ? nullptr : menu.addMenu(toQt(table.name).replace("&", "&&"));
        for (const std::string& name : table.columns) {
            columns->addAction(
                toQt(name).replace("&", "&&"), &form, [&form, &workspace, field = typeField(apply, table.name, name)] {
                    if (field.get(workspace.topology()).empty()) {
                        form.change(field.element, [&](Topology& draft) {
                            field.set(draft, usualTypes(draft, field.element).front().toStdString());
                        });
                    }
                    QTimer::singleShot(0, &workspace,
                                       [&workspace, field] { emit workspace.fieldWanted(field.element, field.key); });
                });
        }
    }
    if (menu.isEmpty()) {
        menu.addAction(Text::tr("No tables to show yet."))->setEnabled(false);
    }
}

} // namespace

void addColumnTypes(Form& form, const std::string& apply) {
    const auto types = [&form, apply] {
        std::vector<std::pair<QString, FormField<std::string>>> fields;
        for (const auto& [table, columns] : specPath(&Topology::applies, apply).valueIn(form.topology()).columnTypes) {
            for (const auto& [name, type] : columns) {
                fields.emplace_back(toQt(table) + '.' + toQt(name), typeField(apply, table, name));
            }
        }
        return fields;
    };
    form.addSection([types] { return keyList(types()).join('\n'); },
                    [types](Form& section) {
                        section.addHelp(Text::tr("Column types"));
                        for (const auto& [label, field] : types()) {
                            addType(section, label, field);
                        }
                    });
    QPushButton* button =
        linkButton(themedIcon("add", &Colors::accent), Text::tr("Choose a column's type"), apply + ".column_types");
    button->setMenu(new QMenu(button));
    QObject::connect(button->menu(), &QMenu::aboutToShow, &form,
                     [&form, apply, button] { fillMenu(*button->menu(), form, apply); });
    form.addWide(button);
}

} // namespace redoweave::ui
