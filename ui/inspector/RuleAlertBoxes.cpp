
#include "ui/features/check/ProblemOffers.h"
#include "ui/inspector/Pages.h"
#include "ui/theme/Dialogs.h"

#include <QPointer>

namespace redoweave::ui {
namespace {

Offer rewritingOffer(Workspace& workspace, const std::string& apply, QWidget* parent) {
    return {Text::tr("Rewrite"), [&workspace, apply, asker = QPointer(parent)] {
                const std::vector<std::string> tables = originTables(workspace, apply, &OriginStatus::excess);
                if (asker && !tables.empty() &&
                    ask(asker->window(), Text::tr("Rewrite %1 at the target?").arg(listText(toQtList(tables))),
                        Text::tr("What the rules no longer deliver is removed from the target for good."),
                        {Text::tr("Rewrite")})) {
                    workspace.execute(command::RequestCopy{apply, tables});
                }
            }};
}

/// The causes and remedies of an element's rule alerts: with `rewritable` those that a rewrite clears, else the rest.
std::pair<QString, QString> textsOf(const Snapshot& snapshot, const std::string& element, bool rewritable) {
    QStringList causes;
    QStringList remedies;
    for (const auto& [name, alerts] : ruleAlertsIn(snapshot)) {
        for (const Notice& alert : alerts) {
            if ((name == element || name.starts_with(element + "@")) &&
                alert.code.starts_with("holds_") == rewritable) {
                causes << causeText(alert);
                remedies << remedyText(alert);
            }
        }
    }
    causes.removeDuplicates();
    remedies.removeDuplicates();
    return {causes.join('\n'), remedies.join('\n')};
}

} // namespace

void addRuleAlerts(Form& form, const std::string& element) {
    Workspace& workspace = form.workspace();
    for (const bool rewritable : {true, false}) {
        const auto texts = [&workspace, element, rewritable] {
            return textsOf(workspace.snapshot(), element, rewritable);
        };
        const auto fill = [&workspace, &form, element, rewritable, texts](Form& section) {
            const auto [cause, remedy] = texts();
            section.addWide(rewritable ? noticeBox(true, cause, {}, {rewritingOffer(workspace, element, &form)})
                                       : noticeBox(true, cause, remedy, {}));
        };
        form.addSection([texts] { return texts().first; }, fill);
    }
}

} // namespace redoweave::ui
