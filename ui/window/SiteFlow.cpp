#include "ui/window/SiteFlow.h"

#include "engine/platform/File.h"
#include "engine/topology/Sites.h"
#include "engine/topology/file/Encoding.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QCheckBox>
#include <QComboBox>

namespace redoweave::ui {
namespace {

struct Recipients {
    QStringList reachable;
    QStringList away;
};

Recipients recipientsOf(const Workspace& workspace) {
    const std::string revision = revisionOf(workspace.topology());
    Recipients recipients;
    for (const std::string& name : sitesOf(workspace.topology())) {
        const SiteStatus* site = statusIn(workspace.snapshot().sites, name);
        if (site == nullptr || (!site->local && site->revision != revision)) {
            (site != nullptr && site->reachable ? recipients.reachable : recipients.away) << toQt(name);
        }
    }
    return recipients;
}

QString awayText(const Recipients& recipients) {
    return recipients.away.isEmpty()
               ? QString()
               : Text::tr("Out of reach, and left as they are: %1.").arg(listText(recipients.away));
}

/// The results of a deployment so far.
struct DeployProgress {
    Recipients recipients;
    qsizetype pending = 0;
    QStringList taken;
    QStringList refused;
    QString firstRefusal;

    [[nodiscard]] QString text() const {
        const QStringList parts{
            taken.isEmpty() ? QString() : Text::tr("Deployed to %1.").arg(listText(taken)),
            refused.isEmpty() ? QString() : Text::tr("Not deployed to %1. %2").arg(listText(refused), firstRefusal),
            awayText(recipients)};
        return parts.join(' ').simplified();
    }
};

} // namespace

std::optional<Hosting> askForSite(Workspace& workspace, QWidget* parent) {
    const std::string stored = workspace.monitor().site();
    QWidget fields;
    auto* choice = makeNamed<QComboBox>("siteChoice", Text::tr("Site"));
    for (const std::string& site : sitesOf(workspace.topology())) {
        choice->addItem(toQt(site), toQt(site));
    }
    // An engine that is given no site runs the one that its state belongs to.
    if (stored.empty()) {
        choice->addItem(Text::tr("All of them, without the bus"), QString(""));
    }
    if (workspace.monitor().hasState()) {
        choice->setCurrentIndex(std::max(choice->findData(toQt(stored)), 0));
    } else {
        // A database that has been found here tells which machine this is.
        const Topology topology = expanded(workspace.topology());
        for (const NodeSpec& node : topology.nodes) {
            if (workspace.checker().hasOpened(node.name)) {
                choice->setCurrentIndex(std::max(choice->findData(toQt(node.site)), 0));
            }
        }
    }
    auto* accepts = new QCheckBox(Text::tr("Let other sites deploy a topology to it"));
    accepts->setObjectName("acceptDeploy");
    column(&fields, 0, 8, {choice, accepts});
    if (!ask(parent, Text::tr("Which site is this machine?"),
             Text::tr("Only that site's databases are opened here, and the others are watched over the bus. The "
                      "state folder remembers the choice."),
             {Text::tr("Start")}, &fields)) {
        return std::nullopt;
    }
    return Hosting{choice->currentData().toString().toStdString(), accepts->isChecked()};
}

bool confirmDeploy(Workspace& workspace, QWidget* parent) {
    const Recipients recipients = recipientsOf(workspace);
    const QString sending =
        recipients.reachable.isEmpty()
            ? Text::tr("No other site that can be reached lacks it.")
            : Text::tr("It replaces the file at %1. Each checks it against its own databases first.")
                  .arg(listText(recipients.reachable));
    return ask(parent, Text::tr("Deploy revision %1?").arg(toQt(revisionOf(workspace.topology()))),
               (sending + "\n\n" + awayText(recipients)).trimmed(), {Text::tr("Deploy")})
        .has_value();
}

void deployToOthers(Workspace& workspace, bool discard, const std::function<void(const QString&)>& done) {
    const std::string text = decodeText(readFile(workspace.topology().file));
    const auto round = std::make_shared<DeployProgress>(DeployProgress{recipientsOf(workspace)});
    round->pending = round->recipients.reachable.size();
    if (round->pending == 0) {
        done(round->text());
    }
    for (const QString& site : std::as_const(round->recipients.reachable)) {
        const auto answered = [round, site, done](const JobResult<Answer>& outcome) {
            (outcome.failure ? round->refused : round->taken) << site;
            if (outcome.failure && round->firstRefusal.isEmpty()) {
                round->firstRefusal = noticeText(*outcome.failure);
            }
            if (--round->pending == 0) {
                done(round->text());
            }
        };
        workspace.monitor().execute(command::Deploy{site.toStdString(), text, discard}, answered);
    }
}

} // namespace redoweave::ui
