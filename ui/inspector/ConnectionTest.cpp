#include "engine/features/check/Check.h"
#include "engine/spi/Backend.h"
#include "ui/features/check/ProblemOffers.h"
#include "ui/inspector/Pages.h"

namespace redoweave::ui {
namespace {

constexpr std::size_t mostShown = 6;

/// The progress of a connection test, and the server's answer.
struct ConnectionTestState {
    bool asked = false;
    int pending = 0;
    Address address; ///< The address that `server` describes.
    ConnectionTest server;
};

/// The database problems of a node, its captures and its applies.
Problems findingsAt(Workspace& workspace, const std::string& node) {
    return allWhere(workspace.checker().databaseProblems(), [&](const Problem& one) {
        return selectionNameOf(workspace.topology(), one.notice.element) == node;
    });
}

QString resultText(Workspace& workspace, const NodeSpec& node, const ConnectionTestState& trial) {
    if (workspace.checker().isBusy() || trial.pending > 0) {
        return Text::tr("Testing…");
    }
    const DatabaseSummary* database = workspace.checker().databaseOf(node.name);
    if (database == nullptr && workspace.checker().isElsewhere(node.name)) {
        return Text::tr("Its own site opens it. Its tables show here while that site is reachable.");
    }
    if (database == nullptr) {
        return node.address.isFile() && workspace.errorAt(node.name) == nullptr
                   ? Text::tr("The file will be created at the first start.")
                   : Text::tr("The test found a problem, which is shown below.");
    }
    const QString tables = countText(outlinesOf(*database).size());
    if (node.address.isFile()) {
        return Text::tr("It opens. Tables: %1.").arg(tables);
    }
    if (trial.address != node.address || trial.server.version.empty()) {
        return Text::tr("Connected. Tables: %1.").arg(tables);
    }
    const QString connected = (trial.server.encrypted ? Text::tr("Connected to %1, over TLS. Tables: %2.")
                                                      : Text::tr("Connected to %1, without TLS. Tables: %2."))
                                  .arg(toQt(backendOf(node.address).label + (" " + trial.server.version)), tables);
    return roleOf(workspace.topology(), node) != Role::Database
               ? connected
               : connected + '\n' + Text::tr("Wire it to see what it needs as a source or a target.");
}

void begin(Workspace& workspace, const NodeSpec& node, const std::shared_ptr<ConnectionTestState>& trial) {
    trial->asked = true;
    workspace.checker().recheck();
    if (!node.address.isFile() && !workspace.checker().isElsewhere(node.name)) {
        ++trial->pending;
        workspace.checker().slowWorker().post(
            [topology = expanded(workspace.topology()), name = node.name] {
                return testConnection(topology, *named(topology.nodes, instancesOf(topology.groups, name).front()));
            },
            [&workspace, trial, address = node.address](const JobResult<ConnectionTest>& outcome) {
                *trial = {true, trial->pending - 1, address, outcome.value};
                workspace.refreshSoon();
            });
    }
}

void addFindings(Form& section, Form& form, const std::string& node, Problems findings) {
    // A warning's SQL is optional, so the script leaves it out.
    const QStringList script = distinct(toQtList(findings, [](const Problem& problem) {
        return problem.severity == Severity::Error ? remedySql(problem.notice) : QString();
    }));
    if (script.size() > 1) {
        const Offer offer = clipboardOffer(Text::tr("Copy the SQL for all %1").arg(script.size()), script.join('\n'));
        section.addWide(pushButton(offer.label, offer.act));
    }
    if (const Problem* atFoot = footerProblem(form.workspace(), node)) {
        std::erase(findings, *atFoot);
    }
    for (std::size_t i = 0; i < std::min(findings.size(), mostShown); ++i) {
        section.addWide(problemBox(form.workspace(), findings[i], &form));
    }
    if (findings.size() > mostShown) {
        section.addHelp(Text::tr("And %1 more.").arg(countText(findings.size() - mostShown)));
    }
}

} // namespace

void addConnectionTest(Form& form, const std::string& node) {
    Workspace& workspace = form.workspace();
    const auto trial = std::make_shared<ConnectionTestState>();
    const auto spec = [&workspace, place = specPath(&Topology::nodes, node)] {
        return place.valueIn(workspace.topology());
    };
    QPushButton* test =
        pushButton(Text::tr("Test the connection"), [&workspace, spec, trial] { begin(workspace, spec(), trial); });
    form.addRow({}, test);
    test->setAccessibleName(test->text());
    form.addRemark(
        [&workspace, spec, trial] { return trial->asked ? resultText(workspace, spec(), *trial) : QString(); });
    const auto findings = [&workspace, node, trial] { return trial->asked ? findingsAt(workspace, node) : Problems(); };
    const auto outline = [&workspace, node, findings] {
        const Problem* atFoot = footerProblem(workspace, node);
        QString text;
        for (const Problem& problem : findings()) {
            text += noticeText(problem.notice) + (atFoot != nullptr && *atFoot == problem ? "!" : "");
        }
        return text;
    };
    form.addSection(outline, [&form, node, findings](Form& section) { addFindings(section, form, node, findings()); });
}

} // namespace redoweave::ui
