#include "ui/features/errors/ErrorsPanel.h"

#include "ui/features/conflicts/HandlerMenu.h"
#include "ui/features/errors/ErrorView.h"
#include "ui/theme/Dialogs.h"

#include <span>

namespace redoweave::ui {
namespace {

/// Errors are settled oldest first, so the rest can wait for their turn.
constexpr std::size_t mostListed = 2000;

} // namespace

ErrorsPanel::ErrorsPanel(Workspace& workspace)
    : Panel(workspace), m_listing(workspace.monitor()), m_settling(workspace.monitor()),
      m_table(new TableView("errors", tr("Errors"),
                            {{tr("Apply", "noun")}, {tr("Origin")}, {tr("SCN"), 52}, {tr("Table"), 76}})),
      m_allButtons(new QWidget), m_view(new ErrorView(workspace)), m_message(new ElidedLabel("errorMessage")),
      m_apply(pushButton({}, [this] { emit applyWanted(); })) {
    m_content = sideBySide("errors", makeList(), m_view, 38);
    column(this, 0, 0, {makeBanner(), {m_content, 1}});
    connect(m_table, &TableView::picked, this, [this] {
        showChosen();
        if (const QString id = m_table->selectedIds().value(0); !id.isEmpty()) {
            m_workspace.document().select({applyOfError(id.toStdString())});
        }
    });
    connect(m_view, &ErrorView::settleWanted, this, &ErrorsPanel::settle);
    connect(m_view, &ErrorView::handlerWanted, this, &ErrorsPanel::addHandler);
    connect(&workspace.document(), &Document::selectionChanged, this, [this] {
        if (const std::string selected = m_workspace.document().soleSelection(); isVisible() && !selected.empty()) {
            showErrorsOf(selected);
        }
    });
    connect(&workspace.document(), &Document::replaced, this, [this] {
        m_listing.cancel();
        m_listedFor.reset();
        m_errors.clear();
        m_awaited.clear();
        say({});
        showList();
    });
    showList();
}

QWidget* ErrorsPanel::makeList() {
    QPushButton* retry = pushButton(tr("Retry all"), [this] { settle({}); });
    QPushButton* remove = pushButton(tr("Delete all…"), [this] {
        if (ask(this, tr("Delete every queued error?"),
                tr("Transactions that will never be applied: %1, and any that fail before you answer. This cannot be "
                   "undone.")
                    .arg(countText(m_errors.size())),
                {tr("Delete all")})) {
            settle({.retry = false});
        }
    });
    row(m_allButtons, {10, 4, 8, 6}, 6, {retry, remove, Stretch{}});
    auto* side = new QWidget;
    column(side, 0, 0, {{m_table, 1}, m_allButtons});
    return side;
}

QWidget* ErrorsPanel::makeBanner() {
    auto* banner = new QFrame;
    setLook(banner, "warning");
    m_apply->setObjectName("applyHandler");
    QToolButton* dismiss = iconChip("dismissError", "close", tr("Dismiss"), [this] { say({}); });
    row(banner, 3, 8, {Gap{8}, new IconLabel("info", &Colors::warning, 16), {m_message, 1}, m_apply, dismiss});
    banner->hide();
    return banner;
}

void ErrorsPanel::say(const QString& text) {
    m_message->setLine(text);
    m_apply->setVisible(!m_awaited.empty());
    m_message->parentWidget()->setVisible(!text.isEmpty());
}

void ErrorsPanel::showEvent(QShowEvent* /*event*/) {
    m_listedFor.reset();
    followHandlers();
    refresh();
}

void ErrorsPanel::showErrorsOf(const std::string& element) {
    const auto concerns = [&](const QueuedError& error) {
        return error.apply == element || writtenName(m_workspace.monitor().topology().groups, error.apply) == element ||
               selectionNameOf(m_workspace.topology(), error.apply) == element;
    };
    const std::string chosen = m_table->selectedIds().value(0).toStdString();
    const auto first = std::ranges::find_if(m_errors, concerns);
    m_wanted = m_listing.isPending() ? element : std::string();
    if (first != m_errors.end() && std::none_of(first, m_errors.end(), [&](const QueuedError& error) {
            return error.id == chosen && concerns(error);
        })) {
        m_table->select({toQt(first->id)});
        showChosen();
    }
}

void ErrorsPanel::refresh() {
    if (m_listing.isPending()) {
        return;
    }
    QStringList outline;
    for (const auto& [name, count] : errorCountsIn(m_workspace.snapshot())) {
        const std::optional<Notice> notice = m_workspace.conditionOf(name).notice;
        outline << toQt(name) << QString::number(count) << (notice ? causeText(*notice) : QString());
    }
    if (std::exchange(m_listedFor, outline) != outline) {
        list();
    }
}

void ErrorsPanel::list() {
    if (!m_workspace.monitor().hasState()) {
        return;
    }
    m_listing.ask(command::ListErrors(), [this](JobResult<std::vector<QueuedError>> outcome) {
        const QStringList chosen = m_table->selectedIds();
        m_errors = std::move(outcome.value);
        showList();
        // While new errors arrive, do not redraw the selected one under the user's editor.
        if (chosen != m_table->selectedIds() || !m_view->isAncestorOf(focusWidget())) {
            showChosen();
        }
        if (outcome.failure) {
            m_table->setPlaceholder(noticeText(*outcome.failure));
        } else if (!m_wanted.empty()) {
            showErrorsOf(std::exchange(m_wanted, {}));
        }
    });
}

void ErrorsPanel::showList() {
    m_table->setRows(std::span(m_errors).first(std::min(m_errors.size(), mostListed)), [](const QueuedError& error) {
        return TableRow{toQt(error.id),
                        {{.text = toQt(error.apply), .tip = toQt(error.id) + '\n' + causeText(error.notice)},
                         {toQt(error.origin)},
                         numberCell(QString::number(error.scn), static_cast<double>(error.scn)),
                         {toQt(error.table)}}};
    });
    m_table->setHeaderHidden(m_errors.empty());
    m_table->setPlaceholder(tr("No errors. A transaction that cannot be applied would wait here, whole."));
    m_allButtons->setVisible(!m_errors.empty());
    if (m_errors.empty()) {
        m_view->showError({});
    } else if (m_table->selectedIds().isEmpty()) {
        m_table->select({toQt(m_errors.front().id)});
    }
}

void ErrorsPanel::showChosen() {
    const std::string id = m_table->selectedIds().value(0).toStdString();
    const auto found = std::ranges::find(m_errors, id, &QueuedError::id);
    m_view->showError(found != m_errors.end() ? std::optional(*found) : std::nullopt);
}

void ErrorsPanel::settle(const command::SettleErrors& command) {
    std::erase_if(m_awaited, [&](const Awaited& one) { return command.id.value_or(one.error.id) == one.error.id; });
    say({});
    m_table->setFocus();
    m_content->setEnabled(false);
    m_settling.ask(command, [this](const JobResult<std::vector<QueuedError>>& outcome) {
        m_content->setEnabled(true);
        if (isVisible()) {
            m_table->setFocus();
        }
        if (outcome.failure) {
            say(noticeText(*outcome.failure));
        } else if (outcome.value.size() == 1) {
            say(tr("It failed again. %1").arg(noticeText(outcome.value.front().notice)));
        } else if (!outcome.value.empty()) {
            say(tr("%1 transactions failed again.").arg(countText(outcome.value.size())));
        }
        list();
    });
}

void ErrorsPanel::addHandler(const QueuedError& error, const ConflictHandler& handler) {
    m_workspace.document().edit(tr("add a conflict handler"),
                                [&](Topology& draft) { putHandler(draft, error.apply, handler); });
    m_awaited.push_back({error, handler});
    say(tr("The handler is in the draft. This error is retried as soon as it is in effect."));
    followHandlers();
}

void ErrorsPanel::followHandlers() {
    const Monitor& monitor = m_workspace.monitor();
    m_apply->setText(monitor.isRunning() ? tr("Apply and retry") : tr("Save and retry"));
    const auto undone = std::erase_if(m_awaited, [this](const Awaited& one) {
        return !hasHandler(m_workspace.topology(), one.error.apply, one.handler);
    });
    if (undone > 0 && m_awaited.empty()) {
        say({});
    }
    if (m_awaited.empty() || m_settling.isPending() ||
        (!monitor.isRunning() && monitor.phase() != EnginePhase::Stopped)) {
        return;
    }
    // An apply that has just restarted shows no errors until it has opened its database.
    const auto ready = std::ranges::find_if(m_awaited, [&](const Awaited& one) {
        const ApplyStatus* apply = statusIn(m_workspace.snapshot().applies, one.error.apply);
        return hasHandler(monitor.topology(), one.error.apply, one.handler) && apply != nullptr && apply->errors > 0;
    });
    if (ready != m_awaited.end()) {
        settle({ready->error.id});
    }
}

} // namespace redoweave::ui
