#include "ui/features/messages/QueuePanel.h"

#include "ui/inspector/Tasks.h"
#include "ui/session/Diagnosis.h"
#include "ui/widgets/ChangeDiffView.h"

#include <QPlainTextEdit>

namespace redoweave::ui {
namespace {

constexpr std::uint64_t pageLength = 200;
constexpr std::chrono::seconds restBetweenReadings(1);

QString lineText(const QueuedMessage& message) {
    return toQt(message.line) + (message.cut ? "…" : "");
}

/// A fingerprint that changes whenever the queue's content may have changed.
QString figuresOf(const Snapshot& snapshot, const std::string& queue) {
    QString figures;
    for (const std::string& share : concatenated(splitQueuesOf(snapshot, queue), {queue})) {
        if (const QueueStatus* status = statusIn(snapshot.queues, share)) {
            figures += QString("%1 %2 ").arg(status->messages).arg(status->bytes);
            for (const std::string& holder : status->heldBy) {
                const ClientStatus* client = statusIn(snapshot.clients, holder);
                const PropagationStatus* wire = statusIn(snapshot.propagations, holder);
                figures += toQt(holder) + QString::number((client != nullptr ? client->messages : 0) +
                                                          (wire != nullptr ? wire->messages : 0));
            }
        }
    }
    return figures;
}

} // namespace

QueuePanel::QueuePanel(Workspace& workspace)
    : Panel(workspace), m_request(workspace.monitor()), m_queues(chooser("queueChoice", tr("Queue"), 220)),
      m_status(new ElidedLabel("queueStatus", "muted")),
      m_send(iconChip("queueSend", "send", taskNamed("send").label,
                      [this] { taskNamed("send").run(m_workspace, m_queue, this); })),
      m_older(iconChip("queueOlder", "earlier", tr("Older"), [this] { turnTo(m_skip - pageLength); })),
      m_newer(iconChip("queueNewer", "later", tr("Newer"), [this] { turnTo(m_skip + pageLength); })),
      m_table(new TableView("queued", tr("Queued messages"),
                            {{tr("SCN"), 56},
                             {tr("Time"), 84},
                             {tr("From"), 150},
                             {tr("Kind"), 130},
                             {tr("Held for"), 130},
                             {tr("Message")}})),
      m_line(makeNamed<QPlainTextEdit>("queuedLine", tr("Message"))) {
    m_send->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_line->setReadOnly(true);
    m_line->setFrameShape(QFrame::NoFrame);
    setLook(m_line, "code");
    layOutPane(this, {m_queues, m_send, {m_status, 1}, m_older, m_newer},
               {sideBySide("queue", m_table, m_line, 72), 1});

    connect(m_table, &TableView::picked, this, &QueuePanel::showSelection);
    connect(m_queues, &QComboBox::textActivated, this, [this](const QString& queue) {
        m_workspace.document().select({queue.toStdString()});
        refreshIfVisible();
    });
    connect(&workspace.document(), &Document::selectionChanged, this, [this] {
        if (const Names& selection = m_workspace.document().selection(); isVisible() && selection.size() == 1) {
            showQueueOf(*selection.begin());
        }
    });
    connect(&workspace.document(), &Document::replaced, this, [this] {
        m_queue.clear();
        turnTo(0);
    });
    showPage();
}

void QueuePanel::showQueueOf(const std::string& element) {
    refreshIfVisible();
    const Topology& topology = m_workspace.monitor().topology();
    const std::string first = m_workspace.instancesOf(element).front();
    const PropagationSpec* wire = named(topology.propagations, first);
    m_queues->setCurrentText(toQt(wire != nullptr ? wire->from : queueOf(topology, first)));
    refreshIfVisible();
}

void QueuePanel::showEvent(QShowEvent* /*event*/) {
    const Names& selection = m_workspace.document().selection();
    m_readAt.clear();
    showQueueOf(selection.size() == 1 ? *selection.begin() : m_queue);
}

void QueuePanel::refresh() {
    const QStringList queues = nameList(m_workspace.monitor().topology().allQueues());
    setChoices(*m_queues, queues);
    m_queues->setEnabled(!queues.isEmpty());
    m_send->setEnabled(!queues.isEmpty());
    if (const std::string chosen = m_queues->currentText().toStdString(); std::exchange(m_queue, chosen) != chosen) {
        turnTo(0);
    } else if (!m_request.isPending() && m_throttle.hasExpired() &&
               figuresOf(m_workspace.snapshot(), m_queue) != m_readAt) {
        read();
    }
}

void QueuePanel::turnTo(std::uint64_t skip) {
    m_skip = skip;
    m_page = {};
    read();
    showPage();
}

void QueuePanel::read() {
    m_request.cancel();
    m_readAt = figuresOf(m_workspace.snapshot(), m_queue);
    if (m_readAt.isEmpty()) {
        return;
    }
    m_request.ask(command::BrowseQueue{m_queue, m_skip, pageLength}, [this](JobResult<QueuePage> outcome) {
        m_throttle.setRemainingTime(restBetweenReadings);
        m_page = std::move(outcome);
        if (m_skip > 0 && m_page.value.messages.empty()) {
            turnTo(0); // The queue has drained, and this page no longer exists.
        } else {
            showPage();
        }
    });
}

void QueuePanel::showPage() {
    std::vector<TableRow> rows;
    std::map<QString, int> repeats;
    m_places.clear();
    for (const QueuedMessage& message : m_page.value.messages) {
        const QString transaction = QString("%1:%2:").arg(toQt(message.stream), QString::number(message.scn));
        const QString id = transaction + QString::number(repeats[transaction]++);
        m_places[id] = rows.size();
        rows.push_back(
            {id,
             {numberCell(QString::number(message.scn), static_cast<double>(message.scn), &Colors::muted),
              {clockText(message.time), &Colors::muted},
              {.text = toQt(message.stream),
               .icon = message.captured ? "source" : "send",
               .tip = (message.captured ? tr("Captured by %1") : tr("Enqueued on %1")).arg(toQt(message.stream))},
              {(operationText(message.kind) + " " + toQt(message.table)).trimmed()},
              message.heldFor.empty() ? TableCell{tr("a first subscriber"), &Colors::muted}
                                      : TableCell{toQtList(message.heldFor).join(", ")},
              {lineText(message)}}});
    }
    m_status->setLine(
        rows.empty()
            ? QString()
            : tr("Messages %1 to %2, oldest first").arg(countText(m_skip + 1), countText(m_skip + rows.size())));
    m_table->setRows(std::move(rows));
    if (m_page.failure) {
        m_table->setPlaceholder(noticeText(*m_page.failure));
    } else if (m_queue.empty()) {
        m_table->setPlaceholder(tr("The queues appear here once the topology is saved."));
    } else {
        m_table->setPlaceholder(m_request.isPending() ? tr("Reading…") : tr("This queue holds nothing."));
    }
    m_older->setEnabled(m_skip > 0);
    m_newer->setEnabled(m_page.value.more);
    showSelection();
}

void QueuePanel::showSelection() {
    const auto place = m_places.find(m_table->selectedIds().value(0));
    const QString line = place != m_places.end() ? lineText(m_page.value.messages.at(place->second)) : QString();
    m_line->setVisible(!line.isEmpty());
    if (line != m_line->toPlainText()) {
        m_line->setPlainText(line);
    }
}

} // namespace redoweave::ui
