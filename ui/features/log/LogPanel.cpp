#include "ui/features/log/LogPanel.h"

#include "engine/api/EnteredValue.h"
#include "ui/inspector/Tasks.h"
#include "ui/session/Diagnosis.h"
#include "ui/widgets/ChangeDiffView.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>

namespace redoweave::ui {
namespace {

/// The length limits of a statement in the table, and of the script beside it. The clipboard gets the full text.
constexpr std::size_t longestListed = 1500;
constexpr qsizetype longestShown = 20'000;

} // namespace

LogPanel::LogPanel(Workspace& workspace)
    : Panel(workspace), m_pager(workspace.monitor()), m_captures(chooser("logCapture", tr("Capture"), 220)),
      m_tables(tableChooser("logTable", tr("Table"), tr("All tables"), 150)),
      m_search(searchBox("logSearch", tr("Search the SQL"))), m_status(new ElidedLabel("logStatus", "muted")),
      m_follow(chip("logLive", tr("Live"))),
      m_table(new TableView(
          "log", tr("Log"),
          {{tr("SCN"), 76}, {tr("Time"), 84}, {tr("Table"), 110}, {tr("Operation"), 84}, {tr("Redo SQL")}})) {
    setUpTools();
    layOutPane(this,
               {m_captures, m_tables, m_search, {m_status, 1}, m_older.front(), m_older.back(), m_newer, m_follow},
               {sideBySide("log", m_table, makeDetails(), 64), 1});
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->installEventFilter(this);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->addAction(tr("Copy the SQL"), this, [this] { copy(Direction::Redo); });
    m_table->addAction(tr("Trace this row"), this, &LogPanel::traceRow);
    m_table->addAction(tr("Rewind to here…"), this, &LogPanel::rewind);

    m_typing.setSingleShot(true);
    m_typing.setInterval(300);
    connect(&m_typing, &QTimer::timeout, this, &LogPanel::applyFilter);
    connect(m_search, &QLineEdit::textChanged, &m_typing, qOverload<>(&QTimer::start));
    connect(m_tables, &QComboBox::currentTextChanged, &m_typing, qOverload<>(&QTimer::start));
    connect(m_captures, &QComboBox::textActivated, this, [this](const QString& capture) {
        m_workspace.document().select({capture.toStdString()});
        applyFilter();
    });
    connect(m_table, &TableView::picked, this, [this] {
        m_follow->setChecked(false);
        showSelection();
    });
    connect(&m_pager, &LogPager::changed, this, &LogPanel::showPage);
    connect(&workspace.document(), &Document::selectionChanged, this, &LogPanel::followSelection);
    connect(&workspace.document(), &Document::replaced, this, [this] { m_pager.setFilter({}); });
    showPage();
}

void LogPanel::setUpTools() {
    m_status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    const auto going = [this](void (LogPager::*turn)()) {
        return [this, turn] {
            m_follow->setChecked(false);
            (m_pager.*turn)();
        };
    };
    m_older = {iconChip("logOldest", "first", tr("Oldest"), going(&LogPager::showOldest)),
               iconChip("logOlder", "earlier", tr("Older"), going(&LogPager::showOlder))};
    m_newer = iconChip("logNewer", "later", tr("Newer"), going(&LogPager::showNewer));
    m_follow->setCheckable(true);
    m_follow->setChecked(true);
    m_follow->setToolTip(tr("Show the newest changes as they are captured"));
    connect(m_follow, &QToolButton::clicked, this, [this](bool on) {
        if (on && !m_pager.filter().capture.empty()) {
            m_pager.showNewest();
        }
    });
}

QWidget* LogPanel::makeDetails() {
    m_details = new QWidget;
    QBoxLayout* parts = column(m_details, {10, 2, 8, 4}, 0);
    for (const Direction direction : {Direction::Redo, Direction::Undo}) {
        const bool redo = direction == Direction::Redo;
        const QString title = redo ? tr("Redo SQL") : tr("Undo SQL");
        auto* text = makeNamed<QPlainTextEdit>(redo ? "redoSql" : "undoSql", title);
        text->setReadOnly(true);
        text->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        text->setFrameShape(QFrame::NoFrame);
        text->setMinimumHeight(24);
        text->setStyleSheet("font-family: 'DejaVu Sans Mono', monospace; font-size: 12px");
        text->document()->setDocumentMargin(0);
        QToolButton* button =
            chip(redo ? "copyRedo" : "copyUndo", tr("Copy the SQL"), [this, direction] { copy(direction); });
        QBoxLayout* heading = row(nullptr, 0, 0, {{plainLabel(title, "strong"), 1}});
        if (redo) {
            heading->addWidget(iconChip("logTrace", "search", tr("Trace this row"), [this] { traceRow(); }));
            heading->addWidget(iconChip("logRewind", "rewind", tr("Rewind to here…"), [this] { rewind(); }));
        }
        heading->addWidget(button);
        parts->addLayout(heading);
        parts->addWidget(text, 1);
        m_scripts[direction] = {text, button};
    }
    return m_details;
}

void LogPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
    followSelection();
}

bool LogPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event) == QKeySequence::Copy) {
        copy(Direction::Redo);
        return true;
    }
    return false;
}

void LogPanel::followSelection() {
    const Names& selection = m_workspace.document().selection();
    const auto isSelected = [&](const QString& capture) {
        return selection.contains(selectionNameOf(m_workspace.topology(), capture.toStdString()));
    };
    for (int index = 0; index < m_captures->count() && !isSelected(m_captures->currentText()); ++index) {
        if (isSelected(m_captures->itemText(index))) {
            m_captures->setCurrentIndex(index);
        }
    }
}

void LogPanel::refresh() {
    const QStringList captures = keyList(m_workspace.snapshot().captures);
    setChoices(*m_captures, captures);
    m_captures->setEnabled(!captures.isEmpty());
    if (m_captures->currentText().toStdString() != m_pager.filter().capture) {
        applyFilter();
    } else if (m_follow->isChecked()) {
        m_pager.follow();
    }
    m_newer->setEnabled(m_pager.hasNewer() && !m_follow->isChecked());
}

void LogPanel::applyFilter() {
    const std::string capture = m_captures->currentText().toStdString();
    if (capture != m_pager.filter().capture) {
        m_tablesSeen.clear();
        m_tables->clear();
    }
    const LogFilter filter{capture, m_tables->currentText().toStdString(), m_search->text()};
    if (filter != m_pager.filter()) {
        m_follow->setChecked(true);
        m_pager.setFilter(filter);
        if (!capture.empty()) {
            m_pager.showNewest();
        }
    }
}

void LogPanel::showPage() {
    const std::vector<const LogPager::Line*> lines = m_pager.lines();
    const auto listed = lines.empty() ? decltype(m_listed)() : std::pair(lines.front()->number, lines.back()->number);
    if (std::exchange(m_listed, listed) != listed) {
        std::vector<TableRow> rows;
        const std::size_t tablesBefore = m_tablesSeen.size();
        std::pair<Time, QString> clock; // Formatting a time is slow, and neighbours mostly share one.
        for (const LogPager::Line* line : lines) {
            const LogEntry& entry = line->entry;
            if (const Time second = std::chrono::floor<std::chrono::seconds>(entry.time); second != clock.first) {
                clock = {second, clockText(second)};
            }
            m_tablesSeen.insert(entry.table);
            rows.push_back({QString::number(line->number),
                            {numberCell(QString::number(entry.scn), static_cast<double>(entry.scn), &Colors::muted),
                             {clock.second, &Colors::muted},
                             {toQt(entry.table)},
                             {operationText(entry.operation)},
                             {toQt(entry.redo.substr(0, longestListed))}}});
        }
        if (!rows.empty()) {
            const int timeWidth = fontMetrics().horizontalAdvance(rows.front().cells[1].text) + 24;
            m_table->setColumnWidth(1, std::max(m_table->columnWidth(1), timeWidth));
        }
        m_table->setRows(std::move(rows));
        if (m_follow->isChecked()) {
            m_table->scrollToBottom();
        }
        if (m_tablesSeen.size() != tablesBefore) {
            setChoices(*m_tables, QStringList{QString()} + distinct(toQtList(m_tablesSeen)));
        }
    }
    showSelection();

    const LogFilter& filter = m_pager.filter();
    const std::optional<Scn> searching = m_pager.searching();
    QString status;
    if (m_pager.failure()) {
        status = noticeText(*m_pager.failure());
    } else if (searching) {
        status = tr("Reading at SCN %1…").arg(*searching);
    } else if (!lines.empty()) {
        status = tr("SCN %1 to %2 · changes: %3")
                     .arg(lines.front()->entry.scn)
                     .arg(lines.back()->entry.scn)
                     .arg(countText(lines.size()));
    }
    m_status->setLine(status);
    if (filter.capture.empty()) {
        status = tr("The changes that a capture has mined appear here once it has run.");
    } else if (status.isEmpty()) {
        status = filter.table.empty() && filter.text.isEmpty()
                     ? tr("This capture keeps no changes. The rows of a copy are not listed.")
                     : tr("None of the changes that are kept matches.");
    }
    m_table->setPlaceholder(status);
    for (QToolButton* button : m_older) {
        button->setEnabled(m_pager.hasOlder());
    }
}

std::optional<QString> LogPanel::script(Direction direction) const {
    const QStringList ids = m_table->selectedIds();
    const QSet<QString> selected(ids.begin(), ids.end());
    QStringList statements;
    for (const LogPager::Line* line : m_pager.lines()) {
        if (!selected.contains(QString::number(line->number))) {
            continue;
        }
        if (direction == Direction::Redo) {
            statements.append(toQt(line->entry.redo) + ";\n");
        } else if (line->entry.undo) {
            statements.prepend(toQt(*line->entry.undo) + ";\n");
        } else {
            return std::nullopt;
        }
    }
    return statements.join(QString());
}

void LogPanel::copy(Direction direction) const {
    if (const std::optional<QString> text = script(direction); text && !text->isEmpty()) {
        QGuiApplication::clipboard()->setText(*text);
    }
}

const LogEntry* LogPanel::firstSelected() const {
    const QString first = m_table->selectedIds().value(0);
    const std::vector<const LogPager::Line*> lines = m_pager.lines();
    const auto* found = firstWhere(lines, [&](const auto* line) { return QString::number(line->number) == first; });
    return found != nullptr ? &(*found)->entry : nullptr;
}

void LogPanel::rewind() {
    if (const LogEntry* entry = firstSelected()) {
        askToRewind(m_workspace, m_pager.filter().capture, entry->scn - 1, this);
    }
}

void LogPanel::traceRow() {
    if (const LogEntry* entry = firstSelected(); entry != nullptr && !entry->key.empty()) {
        emit m_workspace.traceWanted(queryFor(entry->table, entry->key));
    }
}

void LogPanel::showSelection() {
    const bool any = m_table->selectionModel()->hasSelection();
    m_details->setVisible(any);
    if (!any) {
        return;
    }
    const LogEntry* first = firstSelected();
    m_details->findChild<QToolButton*>("logTrace")->setEnabled(first != nullptr && !first->key.empty());
    for (const auto& [direction, widgets] : m_scripts) {
        const std::optional<QString> text = script(direction);
        QString shown = text.value_or(tr("The old values that it needs were not logged.")).trimmed();
        shown = shown.size() > longestShown ? shown.left(longestShown) + "…" : shown;
        if (shown != widgets.first->toPlainText()) {
            widgets.first->setPlainText(shown);
        }
        widgets.second->setEnabled(text.has_value());
    }
}

} // namespace redoweave::ui
