#include "ui/features/retire/RetireForm.h"

#include "engine/base/notices/Control.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/enroll/Enrollment.h"
#include "engine/topology/Groups.h"

namespace redoweave::ui {
RetireForm::RetireForm(Workspace& workspace, std::string node, QWidget* parent)
    : TaskDialog(workspace, tr("Retire"), {580, 400}, "retireResult", parent), m_node(std::move(node)),
      m_member(new QComboBox),
      m_left(new TableView("undelivered", tr("Not yet delivered"),
                           {{tr("From")}, {tr("To"), 150}, {tr("Messages"), 110}, {tr("Errors"), 80}})),
      m_go(pushButton(tr("Retire"), [this] { begin(); })), m_giveUp(new QPushButton(tr("Discard the rest"))) {
    setLook(m_left, "boxed");
    m_left->setPlaceholder(tr("What has yet to be delivered appears here."));
    m_go->setDefault(true);
    m_giveUp->setAutoDefault(false);
    m_giveUp->hide();
    auto* close = pushButton(tr("Close"), [this] { reject(); });
    QBoxLayout* foot = row(nullptr, 0, 6, {m_giveUp, Stretch{}, close, m_go});
    QLabel* title = paragraph(tr("Retire %1").arg(toQt(m_node)), "title");
    QLabel* advice = paragraph(
        tr("First stop the programs that write to it. This waits until its changes have reached their targets, and "
           "those on their way to it are applied. It then takes the node and its wires out of the file on every site, "
           "and deletes what was kept for it. Its database stays."));
    column(this, 18, 10, {title, advice, m_member, {m_left, 1}, m_result, foot});
    connect(m_giveUp, &QPushButton::clicked, this, [this] {
        m_givingUp = true;
        m_giveUp->hide();
    });
    offerMembers();
}

/// No member is preselected, so that a stray click retires none.
void RetireForm::offerMembers() {
    const NodeSpec* node = named(m_workspace.topology().nodes, m_node);
    if (node == nullptr || node->members.empty()) {
        m_member->hide();
        return;
    }
    m_member->setObjectName("retireMember");
    m_member->setAccessibleName(tr("Choose a member"));
    m_member->setPlaceholderText(tr("Choose a member"));
    for (const std::string& member : node->members) {
        m_member->addItem(toQt(member), toQt(memberName(m_node, member)));
    }
    m_member->addItem(tr("All members"), toQt(m_node));
    m_go->setEnabled(false);
    connect(m_member, &QComboBox::activated, this, [this](int index) {
        m_node = m_member->itemData(index).toString().toStdString();
        m_go->setEnabled(true);
    });
}

void RetireForm::begin() {
    if (m_workspace.document().isModified()) {
        showResult(tr("Apply or undo your other edits first."), true);
        return;
    }
    try {
        m_retirement = std::make_shared<Retirement>(m_workspace.monitor().written(), m_node);
    } catch (const Error& error) {
        fail(error.notice());
        return;
    }
    m_givingUp = false;
    m_member->setEnabled(false);
    m_go->setEnabled(false);
    showResult(tr("Working…"), false);
    await();
}

template <typename Step, typename Done>
void RetireForm::run(const Step& step, Done done) {
    const auto job = [step, retirement = m_retirement, file = m_workspace.topology().file] {
        return std::invoke(step, *retirement, *requireEngine(file));
    };
    m_worker.post(
        job, [this, done](const auto& outcome) { outcome.failure ? fail(*outcome.failure) : done(outcome.value); });
}

void RetireForm::await() {
    run(&Retirement::undrained, [this](const std::optional<Retirement::RetireReport>& report) {
        if (!report || m_givingUp) {
            release();
            return;
        }
        QStringList lines{tr("Waiting. Whatever is switched off or has failed on these ways has to run first.")};
        lines << toQtList(report->sites, [](const auto& site) { return noticeText(site.second); });
        showResult(lines.join("\n"), false);
        list(report->left);
        m_giveUp->show();
        QTimer::singleShot(200, this, &RetireForm::await);
    });
}

void RetireForm::release() {
    m_giveUp->hide();
    const auto step = [before = m_workspace.monitor().written()](const Retirement& retirement, Client& engine) {
        Retirement::RetireReport report = retirement.release(engine);
        return std::pair(std::move(report), revokeRetiredSites(before));
    };
    run(step, [this](const std::pair<Retirement::RetireReport, std::vector<Notice>>& outcome) {
        const auto& [report, revocations] = outcome;
        QStringList lines{report.left.empty() ? tr("%1 has been retired.").arg(toQt(m_node))
                                              : tr("%1 has been retired, and these were discarded.").arg(toQt(m_node))};
        for (const auto& [capture, applies] : m_retirement->routesThrough()) {
            lines << tr("%1 no longer reaches %2.").arg(toQt(capture), listText(toQtList(applies)));
        }
        for (const auto& [site, notice] : report.sites) {
            lines << tr("Site %1 still has it, so retire it there too.").arg(toQt(site)) + " " + noticeText(notice);
        }
        lines << toQtList(revocations, [](const Notice& notice) { return noticeText(notice); });
        showResult(lines.join("\n"), !report.sites.empty());
        m_left->setPlaceholder(tr("Nothing was discarded."));
        list(report.left);
        m_go->hide();
    });
}

void RetireForm::list(const std::vector<Undelivered>& held) {
    const auto count = [](std::uint64_t number) { return numberCell(countText(number), static_cast<double>(number)); };
    std::vector<TableRow> rows;
    rows.reserve(held.size());
    for (const Undelivered& each : held) {
        rows.push_back({QString::number(rows.size()),
                        {{toQt(each.from)}, {toQt(each.to)}, count(each.messages), count(each.errors)}});
    }
    m_left->setRows(std::move(rows));
}

void RetireForm::fail(const Notice& notice) {
    m_member->setEnabled(true);
    m_go->setEnabled(true);
    m_giveUp->hide();
    showResult(noticeText(notice), true);
}

} // namespace redoweave::ui
