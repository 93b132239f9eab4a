#include "engine/topology/Spelling.h"
#include "ui/inspector/CardList.h"
#include "ui/inspector/Pages.h"

namespace redoweave::ui {
namespace {

using Kind = TransformStep::Kind;
using Steps = std::vector<TransformStep>;

/// One of a step's names.
FormField<std::string> nameField(const SpecPath<TransformStep>& step, const char* key, std::size_t index) {
    const auto get = [index](const TransformStep& held) { return index < held.names.size() ? held.names[index] : ""; };
    const auto set = [index](TransformStep& held, const std::string& name) {
        held.names.resize(std::max(held.names.size(), index + 1));
        held.names[index] = name;
    };
    return step.derivedField<std::string>(key, get, set);
}

void addFunctionChoice(Form& form, const FormField<std::string>& name) {
    std::vector<std::string> functions = namesOf(form.topology().functions);
    std::erase(functions, name.element);
    form.addReference(Text::tr("Function"), name, functions, {},
                      sharedButton(form, [&form, name] { return name.get(form.topology()); }));
}

void addStep(Form& form, const SpecPath<TransformStep>& step, const Suggest& columns) {
    const FormField<std::string> name = nameField(step, "name", 0);
    const TextOptions some{{}, Text::tr("A name, or a pattern with *."), columns};
    const TextOptions value{"NULL",
                            Text::tr("An SQL expression over the row's columns, such as lower(Email) or 'eu'.")};
    switch (step.valueIn(form.topology()).kind) {
    case Kind::KeepColumns:
        form.addNames(Text::tr("Columns"), step.field("names", &TransformStep::names), some);
        break;
    case Kind::DropColumn:
        form.addText(Text::tr("Column"), name, some);
        break;
    case Kind::RenameColumn:
        form.addText(Text::tr("Column"), name, {.suggest = columns});
        form.addText(Text::tr("New name"), nameField(step, "to", 1));
        break;
    case Kind::AddColumn:
        form.addText(Text::tr("Column"), name);
        form.addText(Text::tr("Type"), step.field("type", &TransformStep::type), {.suggest = [] {
                         return QStringList{"TEXT", "INTEGER", "REAL", "NUMERIC", "BLOB"};
                     }});
        form.addText(Text::tr("Value"), step.field("value", &TransformStep::value), value);
        break;
    case Kind::SetColumn:
        form.addText(Text::tr("Column"), name, some);
        form.addText(Text::tr("Value"), step.field("value", &TransformStep::value), value);
        break;
    case Kind::RenameTable:
    case Kind::RenameSchema:
        form.addText(Text::tr("New name"), name);
        break;
    case Kind::Function:
        addFunctionChoice(form, name);
        break;
    }
}

TransformStep newStep(Topology& topology, const std::string& holder, Kind kind) {
    if (kind != Kind::Function) {
        const std::size_t names = kind == Kind::RenameColumn ? 2 : 1;
        return {kind, std::vector<std::string>(kind == Kind::KeepColumns ? 0 : names)};
    }
    if (const auto* other = firstWhere(topology.functions, [&](const auto& each) { return each.name != holder; })) {
        return {kind, {other->name}};
    }
    topology.functions.push_back({unusedName(topology, "function")});
    return {kind, {topology.functions.back().name}};
}

} // namespace

QString stepText(const TransformStep& step) {
    QStringList names = toQtList(step.names);
    names.resize(std::max<qsizetype>(names.size(), step.kind == Kind::RenameColumn ? 2 : 1));
    std::ranges::replace(names, QString(), QString("…"));
    const QString value = step.value.empty() ? "NULL" : toQt(step.value);
    switch (step.kind) {
    case Kind::KeepColumns:
        return Text::tr("Keep only %1").arg(listText(names));
    case Kind::DropColumn:
        return Text::tr("Drop %1").arg(names[0]);
    case Kind::RenameColumn:
        return Text::tr("Rename %1 to %2").arg(names[0], names[1]);
    case Kind::AddColumn:
        return Text::tr("Add %1 = %2").arg(names[0], value);
    case Kind::SetColumn:
        return Text::tr("Set %1 = %2").arg(names[0], value);
    case Kind::RenameTable:
        return Text::tr("Rename the table to %1").arg(names[0]);
    case Kind::RenameSchema:
        return Text::tr("Rename the schema to %1").arg(names[0]);
    case Kind::Function:
        break;
    }
    return Text::tr("Run %1").arg(names[0]);
}

void addSteps(Form& form, const SpecPath<Steps>& steps, const std::function<TableOutlines()>& tables) {
    const auto fill = [&form, steps, tables](Form& body, std::size_t index) {
        const Suggest columns = [&form, steps, tables, index] {
            Rule earlier{.transform = steps.valueIn(form.topology())};
            earlier.transform.resize(std::min(earlier.transform.size(), index));
            return columnsOf(outlinesAfter(tables(), rulesOf(form.topology(), {}, {RuleList{{earlier}}}), {}));
        };
        const SpecPath<TransformStep> step = itemOf(steps, index);
        const auto outline = [&form, step] {
            const Topology& topology = form.topology();
            return QString("%1 %2").arg(static_cast<int>(step.valueIn(topology).kind)).arg(topology.functions.size());
        };
        body.addSection(outline, [step, columns](Form& section) { addStep(section, step, columns); });
    };
    CardList& cards = addCards(form, steps, stepText, fill);
    const QStringList labels{Text::tr("Keep only some columns"), Text::tr("Drop a column"),
                             Text::tr("Rename a column"),        Text::tr("Add a column"),
                             Text::tr("Set a column's value"),   Text::tr("Rename the table"),
                             Text::tr("Rename the schema"),      Text::tr("Run a shared function")};
    std::vector<Offer> offers;
    for (const QString& label : labels) {
        offers.push_back(appending<TransformStep>(label, form, cards, steps,
                                                  [holder = steps.element, kind = static_cast<Kind>(offers.size())](
                                                      Topology& draft) { return newStep(draft, holder, kind); }));
    }
    form.addCreateButton(steps.element + "." + steps.key + ".add", Text::tr("Add a transformation step"), offers);
}

} // namespace redoweave::ui
