#include "ui/features/trace/TracePanel.h"

#include "engine/base/notices/Replication.h"
#include "engine/features/trace/RowTracer.h"
#include "engine/runtime/Session.h"
#include "engine/topology/Groups.h"
#include "ui/features/trace/KeyText.h"
#include "ui/features/trace/TraceOverlay.h"
#include "ui/features/trace/TraceStepView.h"
#include "ui/session/Diagnosis.h"
#include "ui/widgets/ChangeDiffView.h"

#include <utility>

namespace redoweave::ui {
namespace {

/// A Client whose commands throw once a stop has been requested.
class StoppableClient final : public Client {
public:
    StoppableClient(const Topology& topology, std::stop_token stop)
        : m_client(attachOrOpenState(topology)), m_stop(std::move(stop)) {}

    Snapshot snapshot() override { return m_client->snapshot(); }
    Answer execute(const Command& command) override {
        return m_stop.stop_requested() ? throw Error(notices::interrupted()) : m_client->execute(command);
    }

private:
    std::unique_ptr<Client> m_client;
    std::stop_token m_stop;
};

QString introText() {
    return TracePanel::tr("Why is a row not there? Give its table and its key to see where it is, or what stopped it.");
}

QString idOf(std::size_t change, std::size_t step) {
    return QString("%1.%2").arg(change).arg(step);
}

TableCell titleOf(const TracedChange& change) {
    const QString what = change.kind == TracedChange::Kind::Copy       ? TracePanel::tr("copy")
                         : change.kind == TracedChange::Kind::Supposed ? TracePanel::tr("row")
                                                                       : operationText(change.change.operation);
    const QString text = change.scn ? TracePanel::tr("%1, SCN %2").arg(what).arg(*change.scn)
                                    : TracePanel::tr("%1, as it is now").arg(what);
    return {.text = text,
            .tip = text + '\n' + toQt(change.origin) + "  " + (change.time ? clockText(*change.time) : "")};
}

bool isStop(const TraceStep& step) {
    return step.outcome != TraceOutcome::Passed && step.outcome != TraceOutcome::Applied;
}

} // namespace

TracePanel::TracePanel(Workspace& workspace)
    : Panel(workspace), m_tables(tableChooser("traceTable", tr("Table"), tr("Table"), 170)),
      m_key(searchBox("traceKey", tr("Key, such as 7 or id = 7"))), m_remarks(new ElidedLabel("traceRemarks", "muted")),
      m_steps(new TableView("traceSteps", tr("Trace"),
                            {{tr("Change"), 135}, {tr("Element"), 140, true}, {tr("Outcome"), 105}, {tr("Why")}})),
      m_view(new TraceStepView) {
    m_key->setMaxLength(std::numeric_limits<int>::max());
    m_key->setFixedWidth(230);
    m_key->setToolTip(plainTip(tr("A value for each column of the key, with commas between. Name the columns to go by "
                                  "others, as in email = ann@example.com. Put text that has a comma in 'quotes'.")));
    m_remarks->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    layOutPane(this,
               {m_tables, m_key, chip("traceStart", tr("Trace", "verb"), [this] { traceTyped(); }), {m_remarks, 1}},
               {sideBySide("trace", m_steps, m_view, 58), 1});

    connect(m_key, &QLineEdit::returnPressed, this, &TracePanel::traceTyped);
    connect(m_tables->lineEdit(), &QLineEdit::returnPressed, m_key, qOverload<>(&QWidget::setFocus));
    connect(m_steps, &TableView::picked, this, &TracePanel::showChosen);
    connect(m_steps, &TableView::opened, this, [this] {
        if (const TraceStep* step = chosen().second; step != nullptr && !step->error.empty()) {
            emit m_workspace.fieldWanted(step->element, "errors");
        } else if (step != nullptr && step->rule) {
            emit m_workspace.fieldWanted(writtenName(groupsOf(m_workspace.topology()), step->element),
                                         step->rule->negative ? "exclude" : "include",
                                         step->rule->index ? static_cast<int>(*step->rule->index) : -1);
        }
    });
    connect(&workspace.document(), &Document::replaced, this, [this] { clear(introText()); });
    clear(introText());
}

TracePanel::~TracePanel() {
    m_stop.request_stop();
}

void TracePanel::showEvent(QShowEvent* /*event*/) {
    refresh();
    showChosen();
}

void TracePanel::hideEvent(QHideEvent* /*event*/) {
    emit m_workspace.traced(nullptr);
}

void TracePanel::refresh() {
    if (std::exchange(m_listedRevision, m_workspace.revision()) == m_workspace.revision()) {
        return;
    }
    QStringList names;
    for (const CaptureSpec& capture : m_workspace.topology().captures) {
        if (const DatabaseSummary* database = m_workspace.checker().databaseOf(capture.node)) {
            names << nameList(database->tables);
        }
    }
    names.removeDuplicates();
    setChoices(*m_tables, names);
    if (m_tables->currentText().isEmpty()) {
        m_tables->setEditText(names.value(0));
    }
}

void TracePanel::trace(const RowQuery& row) {
    m_tables->setEditText(toQt(row.table));
    m_key->setText(keyText(row));
    start(row);
}

void TracePanel::traceTyped() {
    if (const std::optional<RowQuery> row = parseKey(m_tables->currentText(), m_key->text())) {
        start(*row);
    } else {
        clear(m_key->text().trimmed().isEmpty()
                  ? introText()
                  : tr("That is not a key. Close each quote, and name the columns of all values or of none."));
    }
}

void TracePanel::start(const RowQuery& row) {
    if (!m_workspace.monitor().hasState()) {
        clear(tr("There is nothing to trace until the topology has run."));
        return;
    }
    clear(tr("Searching the archive…"));
    m_worker.post(
        [row, topology = m_workspace.monitor().topology(), stop = m_stop.get_token()] {
            StoppableClient client(topology, stop);
            return traceRow(client, topology, row);
        },
        [this, stop = m_stop.get_token()](const JobResult<Trace>& outcome) {
            if (!stop.stop_requested()) {
                showTrace(outcome.failure ? Trace{{}, {*outcome.failure}} : outcome.value);
            }
        });
}

void TracePanel::clear(const QString& placeholder) {
    std::exchange(m_stop, std::stop_source()).request_stop();
    showTrace({});
    m_steps->setPlaceholder(placeholder);
}

void TracePanel::showTrace(Trace trace) {
    m_trace = std::move(trace);
    std::vector<TableRow> rows;
    for (std::size_t i = 0; i < m_trace.changes.size(); ++i) {
        const TracedChange& change = m_trace.changes[i];
        for (std::size_t k = 0; k < change.steps.size(); ++k) {
            const TraceStep& step = change.steps[k];
            const StatusMark mark = markOf(step.outcome);
            const bool forks = k > 0 && step.previous != change.steps[k - 1].element;
            rows.push_back({idOf(i, k),
                            {k == 0 ? titleOf(change) : TableCell(),
                             {.text = (forks ? "↳ " : "") + toQt(step.element),
                              .tip = k > 0 ? toQt(step.previous + " → " + step.element) : QString()},
                             {mark.word, mark.tone, mark.icon},
                             {reasonText(step), step.notes.empty() ? &Colors::muted : &Colors::text}}});
        }
    }
    const QStringList remarks = toQtList(m_trace.remarks, noticeText);
    m_remarks->setLine(rows.empty() ? QString() : remarks.join(' '));
    m_steps->setPlaceholder(remarks.join('\n'));
    m_steps->setHeaderHidden(rows.empty());
    m_steps->setRows(std::move(rows));
    if (!m_trace.changes.empty()) {
        const std::vector<TraceStep>& steps = m_trace.changes.back().steps;
        const auto stop =
            static_cast<std::size_t>(std::find_if(steps.begin(), steps.end() - 1, isStop) - steps.begin());
        m_steps->select({idOf(m_trace.changes.size() - 1, stop)});
    }
    showChosen();
    m_steps->scrollToBottom();
    m_steps->scrollTo(m_steps->currentIndex());
}

std::pair<const TracedChange*, const TraceStep*> TracePanel::chosen() const {
    const QString id = m_steps->selectedIds().value(0);
    if (id.isEmpty()) {
        return {};
    }
    const TracedChange& change = m_trace.changes.at(id.section('.', 0, 0).toUInt());
    return {&change, &change.steps.at(id.section('.', 1).toUInt())};
}

void TracePanel::showChosen() {
    const auto [change, step] = chosen();
    m_view->setVisible(step != nullptr);
    if (step != nullptr) {
        m_view->showStep(*step);
    }
    emit m_workspace.traced(change != nullptr && isVisible() ? std::make_shared<TracedChange>(*change) : nullptr);
}

} // namespace redoweave::ui
