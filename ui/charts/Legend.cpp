#include "ui/charts/Legend.h"

#include "ui/session/Diagnosis.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"
#include "ui/widgets/TableView.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QShortcut>

namespace redoweave::ui {
namespace {

/// With more lines than this, they can be searched.
constexpr std::size_t fewLines = 8;

std::optional<double> figureOf(const Snapshot& snapshot, const ChartSubject& subject, Metric metric) {
    if (const QueueStatus* queue = statusIn(snapshot.queues, subject.element)) {
        return queue->bytes;
    }
    if (const CaptureStatus* capture = statusIn(snapshot.captures, subject.element)) {
        return capture->heldLogBytes;
    }
    const ApplyStatus* apply = statusIn(snapshot.applies, subject.element);
    if (metric == Metric::Staleness) {
        const OriginStatus* origin = apply != nullptr ? statusIn(apply->origins, subject.origin) : nullptr;
        return origin != nullptr ? origin->stalenessSeconds : std::nullopt;
    }
    const bool endToEnd =
        apply != nullptr && (metric == Metric::UndeliveredMessages || metric == Metric::UndeliveredBytes);
    if (const std::optional<Backlog> backlog =
            endToEnd ? apply->delivery.backlog : backlogOf(snapshot, subject.element)) {
        return unitOf(metric) == MetricUnit::Bytes ? backlog->bytes : backlog->messages;
    }
    return std::nullopt;
}

TableCell holdersCell(Workspace& workspace, const std::string& queue) {
    const QStringList names = toQtList(holdersOf(workspace, queue));
    return names.isEmpty() ? TableCell{"—", &Colors::muted} : TableCell{listText(names), &Colors::warning};
}

} // namespace

Legend::Legend(Workspace& workspace)
    : m_workspace(workspace), m_table(new TableView("legend", tr("Legend"), {})),
      m_search(searchBox("legendSearch", tr("Filter"))) {
    column(this, 0, 2, {m_search, m_table});
    m_search->hide();
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setSortingEnabled(true);
    m_table->setAllColumnsShowFocus(true);
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->header()->setToolTip(tr("Click a name to see its line alone, and again to see all. Ctrl+click adds one. "
                                     "Shading shows when it was switched off."));
    connect(m_table, &TableView::clicked, this, [this](const QModelIndex& index) {
        if (index.isValid()) {
            isolate(index.data(RowsModel::idRole).toString(),
                    QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier));
        }
    });
    connect(new QShortcut(Qt::Key_Space, m_table, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated, this,
            [this] { isolate(m_table->currentIndex().data(RowsModel::idRole).toString(), true); });
    connect(m_search, &QLineEdit::textChanged, m_table, &TableView::setFilter);
}

void Legend::setView(ChartView view) {
    m_view = view;
    m_isolated.clear();
    m_search->clear();
    if (view == ChartView::Queues) {
        m_table->setColumns({{tr("Queue"), 125}, {tr("Size"), 80}, {tr("Held by")}});
        setFixedWidth(365);
    } else if (view == ChartView::Slots) {
        m_table->setColumns({{tr("Capture")}, {tr("Now"), 90}});
        setFixedWidth(300);
    } else if (view == ChartView::Staleness) {
        m_table->setColumns({{tr("Origin → apply")}, {tr("Now"), 70}});
        setFixedWidth(300);
    } else {
        m_table->setColumns({{view == ChartView::Targets   ? tr("Target")
                              : view == ChartView::Applies ? tr("Apply", "noun")
                                                           : tr("Wire")},
                             {tr("Backlog"), 80}});
        setFixedWidth(236);
    }
}

void Legend::setSubjects(ChartView view, Metric metric, const std::vector<ChartSubject>& subjects) {
    if (view != m_view) {
        setView(view);
    }
    m_subjects = subjects;
    m_isolated.removeIf([&](const QString& name) { return !nameList(subjects).contains(name); });
    std::vector<TableRow> rows;
    for (const ChartSubject& subject : subjects) {
        const bool shown = admits(subject);
        const Tone tone = shown ? &Colors::text : &Colors::wire;
        const std::optional<double> figure = figureOf(m_workspace.monitor().totals(), subject, metric);
        rows.push_back({subject.name,
                        {{.text = subject.name,
                          .tone = tone,
                          .swatch = shown ? subject.color : tinted(subject.color, 0.3F),
                          .stroke = subject.style,
                          .marked = m_isolated.contains(subject.name)},
                         numberCell(figure ? valueText(metric, *figure) : "—", figure.value_or(-1), tone)}});
        if (const ApplyStatus* apply = m_workspace.statusOf(&Snapshot::applies, subject.element);
            view == ChartView::Targets && apply != nullptr && apply->delivery.state != State::Running) {
            const StatusMark mark = markOf(apply->delivery.state);
            TableCell& cell = rows.back().cells.back();
            cell.icon = mark.icon;
            cell.tone = mark.tone;
            cell.tip = Text::tr("%1: %2").arg(toQt(apply->delivery.holder), mark.word);
        } else if (view == ChartView::Queues) {
            rows.back().cells.push_back(holdersCell(m_workspace, subject.element));
        }
    }
    // Of many, one that has failed must not be out of sight.
    std::ranges::stable_partition(rows, [](const TableRow& row) {
        return row.cells[1].tone == &Colors::error || row.cells[1].icon == nameOf(State::Retrying);
    });
    m_table->setRows(std::move(rows));
    m_search->setVisible(subjects.size() > fewLines || !m_search->text().isEmpty());
}

bool Legend::admits(const ChartSubject& subject) const {
    return m_isolated.isEmpty() || m_isolated.contains(subject.name);
}

void Legend::isolate(const QString& name, bool add) {
    if (!add && m_isolated != QSet{name}) {
        m_isolated.clear();
    }
    if (!m_isolated.remove(name)) {
        m_isolated.insert(name);
    }
    Names elements;
    for (const ChartSubject& subject : m_subjects) {
        if (m_isolated.contains(subject.name)) {
            elements.insert(subject.element);
        }
    }
    m_workspace.document().select(elements);
    emit isolated();
}

} // namespace redoweave::ui
