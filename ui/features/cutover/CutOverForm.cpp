#include "ui/features/cutover/CutOverForm.h"

#include "engine/base/notices/Replication.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/move/Move.h"
#include "ui/features/cutover/MoveChecklist.h"
#include "ui/theme/Dialogs.h"

#include <QPointer>

namespace redoweave::ui {

CutOverForm::CutOverForm(Workspace& workspace, std::string node, QWidget* parent)
    : TaskDialog(workspace, tr("Cut over"), {720, 540}, "cutOverResult", parent), m_node(std::move(node)),
      m_findings(new TableView("findings", tr("Findings"), {{tr("Findings")}})),
      m_accepts(new QCheckBox(tr("Accept all that is found, and go on"))),
      m_reverses(new QCheckBox(tr("Keep a way back: the old database then follows the new one"))),
      m_buttons(new QWidget) {
    setLook(m_findings, "boxed");
    m_findings->wrapValues();
    m_findings->setPlaceholder(tr("What cannot be carried over, or is found wrong, appears here."));
    m_accepts->setObjectName("cutOverAccepts");
    m_reverses->setObjectName("cutOverReverses");
    QPushButton* finish = pushButton(tr("Finish the move…"), [this] { finishTheMove(); });
    QPushButton* prepare = pushButton(tr("Prepare"), [this] { cutOver(true); });
    QPushButton* go = pushButton(tr("Cut over"), [this] { cutOver(false); });
    row(m_buttons, 0, 6, {finish, Stretch{}, prepare, go});
    finish->setVisible(isMove(workspace.topology()));
    finish->setAutoDefault(false);
    QLabel* title = paragraph(tr("Cut over to %1").arg(toQt(m_node)), "title");
    QLabel* advice = paragraph(
        tr("Prepare while the application still runs: that completes the schema, compares the rows and checks the "
           "foreign keys. Then stop the application and cut over, which is quick, and start it here."));
    QBoxLayout* foot = row(nullptr, 0, 6, {{m_buttons, 1}, pushButton(tr("Close"), [this] { reject(); })});
    column(this, 18, 10,
           {title,
            advice,
            new MoveChecklist(workspace, m_node, Qt::Horizontal),
            {m_findings, 1},
            m_accepts,
            m_reverses,
            m_result,
            foot});
    prepare->setDefault(true);
}

bool CutOverForm::begin() {
    if (!m_workspace.monitor().isRunning() || m_workspace.document().isModified()) {
        showResult(m_workspace.monitor().isRunning() ? tr("Apply or undo your other edits first.")
                                                     : tr("Press Start first."),
                   true);
        return false;
    }
    m_buttons->setEnabled(false);
    showResult(tr("Working…"), false);
    return true;
}

void CutOverForm::observe(CutOverStep step, const std::vector<std::string>& awaited) {
    if (m_cancelled) {
        throw Error(notices::interrupted());
    }
    if (const auto now = std::pair(step, awaited); std::exchange(m_observed, now) != now) {
        QMetaObject::invokeMethod(this, [this, step, awaited] {
            const std::array words{tr("Catching up…"),
                                   tr("Completing the schema…"),
                                   tr("Comparing the rows…"),
                                   tr("Checking the foreign keys…"),
                                   tr("Analysing…"),
                                   tr("Setting the sequences…"),
                                   tr("Turning the wire round…")};
            showResult(awaited.empty() ? words.at(static_cast<std::size_t>(step))
                                       : tr("Waiting for %1…").arg(listText(toQtList(awaited))),
                       false);
        });
    }
}

void CutOverForm::cutOver(bool prepare) {
    const std::vector<std::string> applies = namesOn(m_workspace.monitor().topology().applies, m_node);
    if (applies.empty()) {
        showResult(tr("%1 is no longer a target.").arg(toQt(m_node)), true);
    }
    if (applies.empty() || !begin()) {
        return;
    }
    const CutOverRequest request{
        .prepare = prepare, .accept = m_accepts->isChecked(), .reverse = m_reverses->isChecked()};
    const auto job = [this, applies, request, written = m_workspace.monitor().written()] {
        CutOverReport all{.done = true};
        for (CutOverRequest each = request; const std::string& apply : applies) {
            each.apply = apply;
            const CutOverReport report = redoweave::cutOver(*requireEngine(written.file), written, each,
                                                            std::bind_front(&CutOverForm::observe, this));
            appendAllOnce(all.findings, report.findings);
            all.done = all.done && report.done;
            all.wayBack = report.wayBack;
        }
        return all;
    };
    m_worker.post(job, [this, prepare](const JobResult<CutOverReport>& outcome) {
        outcome.failure ? end(noticeText(*outcome.failure), true) : showReport(outcome.value, prepare);
    });
}

void CutOverForm::showReport(const CutOverReport& report, bool prepare) {
    list(report.findings);
    if (!report.done) {
        end(tr("The application cannot run here yet. Mend what is listed, or accept it."), true);
    } else if (prepare) {
        end(tr("Prepared. Stop the application, and cut over."), false);
    } else {
        end(tr("Cut over. Start the application on %1.").arg(toQt(m_node)) +
                (report.wayBack.empty() ? "" : " " + tr("The old database follows it.")),
            false);
    }
}

void CutOverForm::finishTheMove() {
    const QPointer<CutOverForm> self(this);
    const bool confirmed = ask(this, tr("Finish the move?"),
                               tr("Replication ends for good, and with it the way back. All that was added to both "
                                  "databases for it is removed. Their data stays."),
                               {tr("Finish")})
                               .has_value();
    if (!self || !confirmed || !begin()) {
        return;
    }
    const auto job = [this, written = m_workspace.monitor().written(), discard = m_accepts->isChecked()] {
        return finishMove(*requireEngine(written.file), written, discard,
                          std::bind_front(&CutOverForm::observe, this, CutOverStep::CatchingUp));
    };
    m_worker.post(job, [this](const JobResult<std::vector<Notice>>& outcome) {
        list(outcome.value);
        const bool stopped =
            std::ranges::any_of(outcome.value, [](const Notice& each) { return each.nature() != Nature::Remark; });
        end(outcome.failure ? noticeText(*outcome.failure)
            : stopped       ? tr("Nothing was removed. Mend what is listed, or accept it.")
                            : tr("The move is over, and what was added to its databases has been removed."),
            outcome.failure || stopped);
    });
}

void CutOverForm::list(const std::vector<Notice>& findings) {
    m_findings->setPlaceholder(tr("Nothing was found."));
    m_findings->setRows(findings, [](const Notice& finding) {
        const bool remark = finding.nature() == Nature::Remark;
        return TableRow{
            noticeText(finding),
            {{noticeText(finding), remark ? &Colors::muted : &Colors::error, remark ? "warning" : "failed"}}};
    });
}

void CutOverForm::end(const QString& text, bool wrong) {
    m_buttons->setEnabled(true);
    showResult(text, wrong);
    m_workspace.refreshSoon();
}

} // namespace redoweave::ui
