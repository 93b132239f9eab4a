#include "ui/inspector/CardList.h"
#include "ui/inspector/Pages.h"

namespace redoweave::ui {
namespace {

QStringList methodNames() {
    return {Text::tr("Incoming wins"), Text::tr("Target wins"), Text::tr("Greatest wins"), Text::tr("Least wins"),
            Text::tr("Add the difference")};
}

QString handlerText(const ConflictHandler& handler) {
    const QString table = handler.table.empty() || handler.table == "*" ? Text::tr("Every table") : toQt(handler.table);
    const QString method = methodNames().value(static_cast<int>(handler.method));
    return (handler.columns.empty() ? table : QString("%1 (%2)").arg(table, listText(toQtList(handler.columns)))) +
           "  ·  " +
           (handler.ranks() && !handler.by.empty() ? QString("%1 (%2)").arg(method, toQt(handler.by)) : method);
}

/// Choosing a method that compares nothing clears `by`.
FormField<int> methodField(const SpecPath<ConflictHandler>& handler) {
    const auto get = [](const ConflictHandler& held) { return static_cast<int>(held.method); };
    const auto set = [](ConflictHandler& held, int method) {
        held.method = static_cast<ConflictMethod>(method);
        held.by = held.ranks() ? held.by : "";
    };
    return handler.derivedField<int>("method", get, set);
}

void addHandler(Form& form, const SpecPath<ConflictHandler>& handler) {
    const Suggest columns = [&form, handler] {
        return columnsOf(tablesAt(form.workspace(), handler.element, handler.valueIn(form.topology()).table, true));
    };
    form.addText(Text::tr("Table"), handler.field("table", &ConflictHandler::table),
                 {{}, Text::tr("A name, or a pattern with *."), [&form, handler] {
                      return nameList(tablesAt(form.workspace(), handler.element, {}, true));
                  }});
    form.addNames(Text::tr("Columns"), handler.field("columns", &ConflictHandler::columns),
                  {Text::tr("The whole row"),
                   Text::tr("Without columns, it also decides conflicts of inserts and deletes, and missing rows."),
                   columns});
    form.addChoice(Text::tr("Method"), methodField(handler), methodNames(),
                   Text::tr("In the file: overwrite, discard, maximum, minimum and additive. Only the last three make "
                            "two-way replication converge."));
    const auto hasColumn = [&form, handler] {
        const ConflictHandler value = handler.valueIn(form.topology());
        return value.ranks() || !value.by.empty();
    };
    form.addSectionIf(hasColumn, [handler, columns](Form& section) {
        section.addText(Text::tr("Compare"), handler.field("by", &ConflictHandler::by),
                        {Text::tr("Column"),
                         Text::tr("The column whose values decide, such as the time of the last change."), columns});
    });
}

} // namespace

void addConflictHandlers(Form& form, const std::string& apply) {
    const auto handlers = specPath(&Topology::applies, apply).member("conflicts", &ApplySpec::conflicts);
    form.addHeading(Text::tr("Conflict handlers"));
    form.addHelp(Text::tr("A change conflicts when the target's row is not as its origin had it. The first handler "
                          "that fits decides. With none, the transaction goes to the error queue."));
    CardList& cards = addCards(form, handlers, handlerText, [handlers](Form& body, std::size_t index) {
        addHandler(body, itemOf(handlers, index));
    });
    const QString label = Text::tr("Add a handler");
    form.addCreateButton(apply + ".conflicts.add", label,
                         {appending<ConflictHandler>(label, form, cards, handlers,
                                                     [](Topology& /*draft*/) { return ConflictHandler{"*"}; })});
}

} // namespace redoweave::ui
