#include "ui/features/enroll/EnrollForm.h"

#include "engine/features/check/Check.h"
#include "engine/topology/Groups.h"
#include "ui/session/SiteStates.h"
#include "ui/theme/Dialogs.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPointer>

namespace redoweave::ui {

EnrollForm::EnrollForm(Workspace& workspace, const std::string& node, QWidget* parent)
    : TaskDialog(workspace, tr("Enroll sites"), {580, 340}, "enrollResult", parent),
      m_scope(makeNamed<QComboBox>("enrollScope", tr("Sites"))),
      m_folder(makeNamed<QLineEdit>("enrollFolder", tr("Folder"))),
      m_revokes(new QCheckBox(tr("Revoke the enrolled sites that this topology does not have"))),
      m_go(pushButton(tr("Enroll"), [this] { begin(); })) {
    const Topology& topology = workspace.topology();
    m_scope->addItem(tr("All new sites"));
    if (const NodeSpec* own = named(topology.nodes, node)) {
        m_own = sitesWrittenAs(topology, own->site);
        m_scope->addItem(tr("Only %1").arg(toQt(own->site)));
    }
    std::filesystem::path folder = topology.file.parent_path() / "fleet";
    try {
        folder = enrollmentOf(topology.file).value_or(folder);
    } catch (const std::exception& exception) {
        showResult(noticeText(noticeOf(exception)), true);
    }
    m_folder->setText(toQt(folder.string()));
    m_revokes->setObjectName("enrollRevokes");
    m_go->setDefault(true);

    QLabel* advice = paragraph(
        tr("Makes a folder for the bus's server, and one for each site with the topology and an identity of its own. "
           "Give each site its folder alone. Sites that are already enrolled are left as they are."));
    QBoxLayout* scope = row(nullptr, 0, 8, {plainLabel(tr("Sites"), "muted"), {m_scope, 1}});
    QBoxLayout* place =
        row(nullptr, 0, 8,
            {plainLabel(tr("Folder"), "muted"), {m_folder, 1}, pushButton(tr("Choose…"), [this] { browse(); })});
    QBoxLayout* foot = row(nullptr, 0, 6, {Stretch{}, pushButton(tr("Close"), [this] { reject(); }), m_go});
    column(this, 18, 10,
           {paragraph(tr("Enroll sites"), "title"), advice, scope, place, m_revokes, m_result, Stretch{}, foot});
}

void EnrollForm::browse() {
    const QPointer<EnrollForm> self(this);
    const auto chosen = chooseFile(this, tr("Folder"), FileKind::Any, FileUse::Folder, m_folder->text().toStdString());
    if (self && chosen) {
        m_folder->setText(toQt(chosen->string()));
    }
}

void EnrollForm::begin() {
    if (m_workspace.document().isModified() || m_workspace.topology().file.empty()) {
        showResult(tr("Save the topology first."), true);
        return;
    }
    m_go->setEnabled(false);
    showResult(tr("Working…"), false);
    const auto job = [topology = m_workspace.topology(), folder = m_folder->text().toStdString(),
                      sites = m_scope->currentIndex() > 0 ? m_own : std::vector<std::string>(),
                      revokes = m_revokes->isChecked()] {
        requireStartable(checkStructure(topology));
        return enroll(topology, topology.file.parent_path() / folder, sites, revokes);
    };
    m_worker.post(job, [this](const JobResult<EnrollReport>& outcome) {
        m_go->setEnabled(true);
        outcome.failure ? showResult(noticeText(*outcome.failure), true) : showReport(outcome.value);
    });
}

void EnrollForm::showReport(const EnrollReport& report) {
    QStringList lines;
    const auto add = [&](const QString& sentence, const std::vector<std::string>& sites) {
        constexpr std::size_t mostListed = 12;
        if (!sites.empty()) {
            lines << sentence.arg(sites.size() > mostListed ? tr("%1 sites").arg(sites.size())
                                                            : listText(toQtList(sites)));
        }
    };
    add(tr("Enrolled: %1."), report.added);
    add(tr("Left as they were: %1."), report.kept);
    add(tr("Revoked, since the topology no longer has them: %1."), report.revoked);
    add(tr("Still revoked: %1."), report.barred);
    lines << (report.changesServer ? tr("%1 has changed. Restart the bus's server with it, which loses nothing.")
                                   : tr("The bus's server starts from %1, in that folder."))
                 .arg(toQt(report.configuration.string()));
    showResult(lines.join("\n"), false);
}

} // namespace redoweave::ui
