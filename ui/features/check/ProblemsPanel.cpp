#include "ui/features/check/ProblemsPanel.h"

#include "ui/features/check/ProblemOffers.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Wording.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace redoweave::ui {
namespace {

/// Errors come first, and a row costs a millisecond or more.
constexpr std::size_t mostShown = 40;

/// Makes a row as high as its wrapped text, which a tree does not do by itself, and high enough for a button.
class WrappingDelegate final : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeWidget* list) : QStyledItemDelegate(list), m_list(list) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QRect room(0, 0, std::max(m_list->columnWidth(index.column()) - 16, 40), 0);
        const QSize text = option.fontMetrics.boundingRect(room, Qt::TextWordWrap, index.data().toString()).size();
        return {text.width(), std::max(text.height(), 2 * option.fontMetrics.height()) + 14};
    }

private:
    const QTreeWidget* m_list;
};

} // namespace

ProblemsPanel::ProblemsPanel(Workspace& workspace)
    : m_workspace(workspace), m_list(plainTable(tr("Problems"), {tr("Where"), tr("Problem"), QString()})) {
    QLabel* none = plainLabel(tr("No problems."), "muted");
    none->setAlignment(Qt::AlignCenter);
    addWidget(none);
    addWidget(m_list);
    m_list->setWordWrap(true);
    m_list->setItemDelegateForColumn(1, new WrappingDelegate(m_list));
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    connect(m_list->header(), &QHeaderView::sectionResized, m_list, &QTreeWidget::doItemsLayout, Qt::QueuedConnection);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    m_list->setColumnWidth(0, 190);

    const auto problemOf = [this](QTreeWidgetItem* item) {
        const auto index = static_cast<std::size_t>(m_list->indexOfTopLevelItem(item));
        return index < mostShown ? std::optional(m_shown.at(index)) : std::nullopt;
    };
    connect(m_list, &QTreeWidget::itemClicked, this, [this, problemOf](QTreeWidgetItem* item) {
        if (const std::optional<Problem> problem = problemOf(item)) {
            m_workspace.document().select({problem->notice.element});
        }
    });
    connect(m_list, &QTreeWidget::itemActivated, this, [this, problemOf](QTreeWidgetItem* item) {
        if (const std::optional<Problem> problem = problemOf(item)) {
            emit m_workspace.fieldWanted(problem->notice.element, problem->key, problem->item);
        }
    });
    connect(&workspace, &Workspace::refreshed, this, &ProblemsPanel::refresh);
}

void ProblemsPanel::refresh() {
    if (m_workspace.problems() == m_shown) {
        return;
    }
    m_shown = m_workspace.problems();
    m_list->clear();
    m_list->setColumnWidth(2, 0);
    for (std::size_t i = 0; i < std::min(m_shown.size(), mostShown); ++i) {
        add(m_shown[i]);
    }
    if (m_shown.size() > mostShown) {
        const QString rest =
            tr("And %1 more, which show as these are mended.").arg(countText(m_shown.size() - mostShown));
        m_list->addTopLevelItem(new QTreeWidgetItem(QStringList{{}, rest}));
    }
    setCurrentIndex(m_shown.empty() ? 0 : 1);
}

void ProblemsPanel::add(const Problem& problem) {
    QStringList where{toQt(problem.notice.element), problem.line > 0 ? tr("line %1").arg(problem.line) : QString()};
    where << (problem.members.size() > 1 ? tr("%1 members").arg(problem.members.size()) : QString());
    const QString text = (causeText(problem.notice) + QChar::LineSeparator + remedyText(problem.notice)).trimmed();
    auto* item = new QTreeWidgetItem(m_list, {withoutEmpty(where).join(", "), text});
    const bool error = problem.severity == Severity::Error;
    const bool ofDraft = m_workspace.isOfDraft(problem);
    item->setIcon(0, ofDraft ? themedIcon("edit", &Colors::draft)
                     : error ? themedIcon("failed", &Colors::error)
                             : themedIcon("warning", &Colors::warning));
    item->setData(0, Qt::AccessibleDescriptionRole,
                  ofDraft ? Text::tr("Mistake in an edit")
                  : error ? tr("Error")
                          : tr("Warning"));
    item->setToolTip(0, problem.members.empty() ? QString() : plainTip(listText(toQtList(problem.members), 40)));
    item->setToolTip(1, plainTip(noticeText(problem.notice)));

    const std::vector<Offer> offers = fixesFor(m_workspace, problem, this);
    if (offers.empty()) {
        return;
    }
    auto* fixes = new QWidget;
    QBoxLayout* buttons = row(fixes, 2, 6, {Stretch{}});
    for (const Offer& offer : offers) {
        auto* button = new QPushButton(offer.label);
        // Queued, since a fix may open a dialog during which this row is deleted.
        connect(button, &QPushButton::clicked, this, offer.act, Qt::QueuedConnection);
        buttons->addWidget(button);
    }
    m_list->setItemWidget(item, 2, fixes);
    m_list->setColumnWidth(2, std::max(m_list->columnWidth(2), fixes->sizeHint().width() + 10));
}

} // namespace redoweave::ui
