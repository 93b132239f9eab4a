#include "ui/features/conflicts/HandlerMenu.h"

#include "ui/theme/Wording.h"
#include "ui/widgets/ChangeDiffView.h"

#include <QMenu>

namespace redoweave::ui {
namespace {

QString menuText(const std::string& name) {
    return toQt(name).simplified().replace('&', "&&");
}

bool holdsNumber(const std::vector<LoggedValue>& values, const std::string& column) {
    const LoggedValue* value = valueIn(values, column);
    return value != nullptr && (value->form == LoggedValue::Form::Integer || value->form == LoggedValue::Form::Real);
}

} // namespace

void fillHandlerMenu(QMenu& menu, const ChangeDetail& change,
                     const std::function<void(const ConflictHandler&)>& choose) {
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.clear();
    const auto offer = [&](QMenu* where, const QString& text, const ConflictHandler& handler) {
        where->addAction(text, &menu, [choose, handler] { choose(handler); });
    };
    const std::string& table = change.table;
    offer(&menu, Text::tr("Always take the source's in %1").arg(menuText(table)),
          {table, {}, ConflictMethod::Overwrite});
    offer(&menu, Text::tr("Always keep the target's in %1").arg(menuText(table)), {table, {}, ConflictMethod::Discard});
    menu.addSeparator();
    QMenu* greater = menu.addMenu(Text::tr("Keep the row with the greater"));
    QMenu* lesser = menu.addMenu(Text::tr("Keep the row with the lesser"));
    QMenu* sum = menu.addMenu(Text::tr("Add up both changes to"));
    for (const std::string& column : change.columns) {
        if (std::ranges::count(change.key, column) == 0) {
            offer(greater, menuText(column), {table, {}, ConflictMethod::Maximum, column});
            offer(lesser, menuText(column), {table, {}, ConflictMethod::Minimum, column});
        }
    }
    for (const std::string& column : clashingColumns(change)) {
        if (holdsNumber(change.old, column) && holdsNumber(change.incoming, column) &&
            holdsNumber(change.current, column)) {
            offer(sum, menuText(column), {table, {column}, ConflictMethod::Additive});
        }
    }
    for (QMenu* columns : {greater, lesser, sum}) {
        columns->setEnabled(!columns->isEmpty());
    }
}

void putHandler(Topology& topology, const std::string& apply, const ConflictHandler& handler) {
    if (ApplySpec* spec = named(topology.applies, apply)) {
        std::erase_if(spec->conflicts, [&](const ConflictHandler& other) {
            return other.table == handler.table && other.columns == handler.columns;
        });
        spec->conflicts.insert(spec->conflicts.begin(), handler);
    }
}

bool hasHandler(const Topology& topology, const std::string& apply, const ConflictHandler& handler) {
    const ApplySpec* spec = named(topology.applies, apply);
    return spec != nullptr && std::ranges::count(spec->conflicts, handler) > 0;
}

} // namespace redoweave::ui
