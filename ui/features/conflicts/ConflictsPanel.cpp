#include "ui/features/conflicts/ConflictsPanel.h"

#include "ui/session/Diagnosis.h"
#include "ui/theme/Dialogs.h"
#include "ui/widgets/ChangeDiffView.h"

namespace redoweave::ui {
namespace {

QString kindText(ConflictKind kind) {
    const QStringList words{ConflictsPanel::tr("Update conflict"), ConflictsPanel::tr("Delete conflict"),
                            ConflictsPanel::tr("Uniqueness conflict"), ConflictsPanel::tr("Missing row")};
    return words.value(static_cast<int>(kind));
}

QString methodText(ConflictMethod method) {
    const QStringList words{ConflictsPanel::tr("overwrite"), ConflictsPanel::tr("discard"),
                            ConflictsPanel::tr("maximum"), ConflictsPanel::tr("minimum"),
                            ConflictsPanel::tr("additive")};
    return words.value(static_cast<int>(method));
}

QString winnerText(const std::string& winner) {
    if (winner == "both") {
        return ConflictsPanel::tr("both");
    }
    return winner == "incoming" ? ConflictsPanel::tr("source") : ConflictsPanel::tr("target");
}

/// The losing values, without those that equal the winner's.
std::vector<LoggedValue> lossesOf(const ResolvedConflict& conflict) {
    const auto& won = conflict.winner == "incoming" ? conflict.change.incoming : conflict.change.current;
    return allWhere(conflict.lost, [&](const LoggedValue& value) {
        const LoggedValue* kept = valueIn(won, value.column);
        return kept == nullptr || kept->form != value.form || kept->text != value.text;
    });
}

} // namespace

ConflictsPanel::ConflictsPanel(Workspace& workspace)
    : Panel(workspace), m_request(workspace.monitor()), m_applies(chooser("conflictApply", tr("Apply", "noun"), 240)),
      m_status(new ElidedLabel("conflictStatus", "muted")), m_newer(iconChip("conflictsNewer", "later", tr("Newer"))),
      m_older(iconChip("conflictsOlder", "earlier", tr("Older"))),
      m_clear(chip("clearConflicts", tr("Clear…"), [this] { clear(); })),
      m_table(new TableView(
          "conflicts", tr("Resolved conflicts"),
          {{tr("Time"), 84}, {tr("Table"), 70, true}, {tr("Row"), 70, true}, {tr("Kept"), 64}, {tr("Lost values")}})),
      m_diffView(new ChangeDiffView("conflictValues", false)) {
    layOutPane(this, {m_applies, Gap{8}, {m_status, 1}, m_older, m_newer, m_clear},
               {sideBySide("conflicts", m_table, m_diffView, 47), 1});

    connect(m_older, &QToolButton::clicked, this, [this] {
        m_newerPages.emplace_back(m_page.back().number, m_page.size());
        read();
    });
    connect(m_newer, &QToolButton::clicked, this, [this] {
        m_newerPages.pop_back();
        read();
    });
    connect(m_applies, &QComboBox::textActivated, this, [this](const QString& apply) {
        m_workspace.document().select({apply.toStdString()});
        refreshIfVisible();
    });
    connect(m_table, &TableView::picked, this, &ConflictsPanel::showChosen);
    connect(&workspace.document(), &Document::selectionChanged, this, [this] {
        const Names& selection = m_workspace.document().selection();
        for (const ApplySpec& apply : m_workspace.topology().applies) {
            if (selection.contains(apply.node) &&
                !selection.contains(selectionNameOf(m_workspace.topology(), m_applies->currentText().toStdString()))) {
                m_applies->setCurrentText(toQt(apply.name));
            }
        }
    });
    connect(&workspace.document(), &Document::replaced, this, [this] { m_readFor = {"", 1}; });
    showPage();
}

void ConflictsPanel::refresh() {
    const auto& applies = m_workspace.snapshot().applies;
    const auto hasConflicts = [&](const std::string& apply) { return applies.at(apply).conflicts > 0; };
    setChoices(*m_applies, toQtList(allWhere(keysOf(applies), hasConflicts)));
    const std::string name = m_applies->currentText().toStdString();
    const std::pair wanted(name, name.empty() ? 0 : applies.at(name).conflicts);
    if (name != m_readFor.first) {
        m_newerPages.clear();
    } else if (wanted == m_readFor || m_request.isPending()) {
        return;
    }
    m_readFor = wanted;
    read();
}

void ConflictsPanel::read() {
    m_older->setEnabled(false);
    m_newer->setEnabled(false);
    if (m_readFor.first.empty()) {
        m_request.cancel();
        m_page.clear();
        showPage();
        return;
    }
    const auto before = m_newerPages.empty() ? std::nullopt : std::optional(m_newerPages.back().first);
    m_request.ask(command::ListConflicts{m_readFor.first, before},
                  [this](JobResult<std::vector<ResolvedConflict>> outcome) {
                      m_page = std::move(outcome.value);
                      showPage();
                      if (outcome.failure) {
                          m_table->setPlaceholder(noticeText(*outcome.failure));
                      }
                  });
}

void ConflictsPanel::showPage() {
    const auto idOf = [](const ResolvedConflict& one) { return QString::number(one.number) + ' ' + toQt(one.apply); };
    if (!m_page.empty()) {
        const int timeWidth = fontMetrics().horizontalAdvance(clockText(m_page.back().time)) + 24;
        m_table->setColumnWidth(0, std::max(m_table->columnWidth(0), timeWidth));
    }
    m_table->setRows(m_page, [&](const ResolvedConflict& conflict) {
        return TableRow{idOf(conflict),
                        {{clockText(conflict.time), &Colors::muted},
                         {toQt(conflict.change.table)},
                         {assignmentsText(keyOf(conflict.change))},
                         {winnerText(conflict.winner)},
                         {assignmentsText(lossesOf(conflict))}}};
    });
    m_table->setHeaderHidden(m_page.empty());
    m_table->setPlaceholder(tr("No resolved conflicts. Each would be listed here, with the values that lost."));
    if (m_table->selectedIds().isEmpty()) {
        m_table->select({m_page.empty() ? QString() : idOf(m_page.front())});
    }
    std::uint64_t passed = m_page.size();
    for (const auto& [last, count] : m_newerPages) {
        passed += count;
    }
    m_older->setEnabled(!m_page.empty() && passed < m_readFor.second);
    m_newer->setEnabled(!m_newerPages.empty());
    m_clear->setEnabled(!m_page.empty());
    for (QWidget* tool : std::initializer_list<QWidget*>{m_applies, m_status, m_older, m_newer, m_clear}) {
        tool->setVisible(!m_readFor.first.empty());
    }
    showChosen();
}

void ConflictsPanel::showChosen() {
    const std::uint64_t number = m_table->selectedIds().value(0).section(' ', 0, 0).toULongLong();
    const auto found = std::ranges::find(m_page, number, &ResolvedConflict::number);
    m_diffView->setVisible(found != m_page.end());
    if (found == m_page.end()) {
        m_status->setLine({});
        return;
    }
    m_diffView->showChange(found->change);
    m_status->setLine(
        tr("%1 with SCN %2 from %3, resolved by %4. The target's row is shown as it was then.")
            .arg(kindText(found->kind), QString::number(found->scn), toQt(found->origin), methodText(found->method)));
}

void ConflictsPanel::clear() {
    const command::ClearConflicts command{m_page.front().apply, m_page.front().number};
    if (ask(this, tr("Clear the record of these conflicts?"),
            tr("The losing values of the conflicts of %1 on this page, and of all older ones, will be gone for good. "
               "No row changes.")
                .arg(toQt(command.apply)),
            {tr("Clear")})) {
        m_newerPages.clear();
        m_workspace.execute(command);
    }
}

} // namespace redoweave::ui
