#include "ui/features/errors/ErrorView.h"

#include "engine/api/EnteredValue.h"
#include "ui/features/conflicts/HandlerMenu.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/ChangeDiffView.h"
#include "ui/widgets/PanelWidgets.h"

#include <QMenu>

namespace redoweave::ui {
namespace {

constexpr std::uint64_t changesInPage = 200;
constexpr qsizetype longestTitle = 100;
/// Each entry in the list of changes has one of these roles: its index in the page, or the start of another page.
constexpr int placeRole = Qt::UserRole;
constexpr int pageRole = Qt::UserRole + 1;

} // namespace

ErrorView::ErrorView(Workspace& workspace)
    : m_request(workspace.monitor()), m_cause(paragraph({})),
      m_changes(makeNamed<QComboBox>("errorChanges", tr("The transaction's changes"))),
      m_diffView(new ChangeDiffView("errorValues", true)) {
    m_cause->setObjectName("errorCause");
    m_cause->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_cause->setMaximumHeight(3 * fontMetrics().lineSpacing());
    m_changes->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_changes->setFixedWidth(230);
    m_trace = iconChip("errorTrace", "search", tr("Trace this row"), [this, &workspace] {
        ChangeDetail change = m_detail.changes.at(m_changes->currentData(placeRole).toUInt());
        // The origin does not have the column that an apply adds.
        if (const ApplySpec* apply = named(workspace.monitor().topology().applies, m_error.value().apply)) {
            std::erase(change.key, apply->originColumn);
        }
        emit workspace.traceWanted(queryFor(change.table, identityOf(change)));
    });
    QBoxLayout* heading =
        row(nullptr, {12, 6, 8, 2}, 8, {{m_cause, 1}, {m_changes, 0, Qt::AlignTop}, {m_trace, 0, Qt::AlignTop}});
    column(this, 0, 0, {heading, {m_diffView, 1}, makeButtons()});

    connect(m_changes, &QComboBox::activated, this, [this] {
        if (const QVariant page = m_changes->currentData(pageRole); page.isValid()) {
            describe(page.toULongLong(), page.toULongLong());
        } else {
            showChange();
        }
    });
    connect(m_diffView, &ChangeDiffView::edited, this, &ErrorView::takeEdit);
    connect(m_diffView, &ChangeDiffView::refused, m_cause, &QLabel::setText);
}

QBoxLayout* ErrorView::makeButtons() {
    QBoxLayout* buttons = row(nullptr, {12, 4, 8, 6}, 6);
    const auto add = [&](const QString& text, const QString& tip, const std::function<void()>& act) {
        QPushButton* button = pushButton(text, act);
        button->setToolTip(plainTip(tip));
        buttons->addWidget(button);
        return button;
    };
    const auto retrying = [this](std::optional<ConflictMethod> method) {
        return [this, method] { emit settleWanted({m_error.value().id, true, m_edits, method}); };
    };
    auto* handlers = new QMenu(this);
    handlers->setObjectName("handlers");
    const auto offerHandlers = [this, handlers] {
        fillHandlerMenu(*handlers, *failingChange(), [this, error = m_error.value()](const ConflictHandler& handler) {
            emit handlerWanted(error, handler);
        });
        handlers->popup(m_resolveButtons.back()->mapToGlobal(m_resolveButtons.back()->rect().bottomLeft()));
    };
    m_retry = add(tr("Retry"),
                  tr("Applies the transaction again. To change an old or incoming value first, double-click it."),
                  retrying(std::nullopt));
    m_resolveButtons = {
        add(tr("Take the source's"), tr("Applies the transaction. Each row in conflict becomes the incoming one."),
            retrying(ConflictMethod::Overwrite)),
        add(tr("Keep the target's"), tr("Applies the transaction, but leaves each row in conflict as it is."),
            retrying(ConflictMethod::Discard)),
        add(tr("Always…"), tr("Adds a conflict handler, which decides this conflict and later ones."), offerHandlers)};
    buttons->addStretch();
    add(tr("Delete…"), tr("Passes over the whole transaction."), [this] {
        const QueuedError error = m_error.value();
        if (ask(this, tr("Delete this transaction?"),
                tr("None of the changes of SCN %1 from %2 will be applied here, so the two databases may stay "
                   "different. This cannot be undone.")
                    .arg(QString::number(error.scn), toQt(error.origin)),
                {tr("Delete")})) {
            emit settleWanted({error.id, false});
        }
    });
    return buttons;
}

void ErrorView::showError(const std::optional<QueuedError>& error) {
    const bool same = error && m_error && error->id == m_error->id;
    m_error = error;
    setVisible(error.has_value());
    if (!same) {
        m_request.cancel();
        m_edits.clear();
        m_detail = {};
        m_from = 0;
        listChanges({});
        m_diffView->showText(tr("Reading…"));
    }
    if (error) {
        m_cause->setText(causeText(error->notice));
        m_cause->setToolTip(plainTip(noticeText(error->notice)));
        describe(m_from, {});
    }
}

void ErrorView::describe(std::uint64_t from, std::optional<std::uint64_t> chosen) {
    m_request.ask(command::DescribeError{m_error.value().id, from, changesInPage},
                  [this, from, chosen](JobResult<ErrorDetail> outcome) {
                      m_from = from;
                      m_detail = std::move(outcome.value);
                      listChanges(chosen);
                      if (outcome.failure) {
                          m_diffView->showText(noticeText(*outcome.failure));
                      }
                  });
}

const ChangeDetail* ErrorView::failingChange() const {
    return firstWhere(m_detail.changes, &ChangeDetail::fails);
}

void ErrorView::listChanges(std::optional<std::uint64_t> chosen) {
    const auto addPage = [this](const QString& text, std::uint64_t from) {
        m_changes->addItem(text);
        m_changes->setItemData(m_changes->count() - 1, static_cast<qulonglong>(from), pageRole);
    };
    m_changes->clear();
    if (m_from > 0) {
        addPage(tr("Earlier changes…"), m_from - std::min(m_from, changesInPage));
    }
    m_changes->setCurrentIndex(-1);
    for (int place = 0; const ChangeDetail& change : m_detail.changes) {
        const QString title = (change.fails ? tr("%1 of %2 fails: %3 %4") : tr("%1 of %2: %3 %4"))
                                  .arg(countText(change.index + 1), countText(m_detail.total),
                                       operationText(change.operation), toQt(change.table));
        m_changes->addItem(title.simplified().left(longestTitle), place++);
        if (chosen ? change.index == chosen : change.fails || place == 1) {
            m_changes->setCurrentIndex(m_changes->count() - 1);
        }
    }
    if (m_from + changesInPage < m_detail.total) {
        addPage(tr("Later changes…"), m_from + changesInPage);
    }
    m_changes->setVisible(m_detail.total > 1);
    const ChangeDetail* failing = failingChange();
    for (QPushButton* button : m_resolveButtons) {
        button->setEnabled(failing != nullptr && !failing->columns.empty() && failing->sql.empty());
    }
    showChange();
}

void ErrorView::showChange() {
    m_retry->setText(m_edits.empty() ? tr("Retry") : tr("Retry with edits"));
    if (const QVariant place = m_changes->currentData(placeRole); place.isValid()) {
        m_diffView->showChange(m_detail.changes.at(place.toUInt()), m_edits);
        m_trace->setEnabled(!identityOf(m_detail.changes.at(place.toUInt())).empty());
    } else {
        m_trace->setEnabled(false);
        m_diffView->showText({});
    }
}

void ErrorView::takeEdit(const ValueEdit& edit, bool undone) {
    std::erase_if(m_edits, [&](const ValueEdit& other) {
        return other.index == edit.index && other.old == edit.old && other.value.column == edit.value.column;
    });
    if (!undone) {
        m_edits.push_back(edit);
    }
    m_cause->setText(causeText(m_error.value().notice));
    showChange();
}

} // namespace redoweave::ui
