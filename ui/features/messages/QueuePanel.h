#pragma once

#include "ui/features/Panel.h"
#include "ui/session/EngineRequest.h"

#include <QDeadlineTimer>

class QPlainTextEdit;

namespace redoweave::ui {

/// The Queue pane: pages through a queue's messages and whom they are held for, without dequeuing any. It reads only
/// while visible, and refreshes at most once a second. The Workspace must outlive it.
class QueuePanel final : public Panel {
    Q_OBJECT

public:
    explicit QueuePanel(Workspace& workspace);

    /// Shows a queue, or the queue that a client or a wire reads.
    void showQueueOf(const std::string& element);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh() override;
    void turnTo(std::uint64_t skip);
    void read();
    void showPage();
    void showSelection();

    EngineRequest m_request;
    std::string m_queue;
    std::uint64_t m_skip = 0;
    JobResult<QueuePage> m_page;
    std::map<QString, std::size_t> m_places; ///< Each message's index in the page, by table row id.
    QString m_readAt;                        ///< The snapshot's queue figures when the page was requested.
    QDeadlineTimer m_throttle;
    QComboBox* m_queues;
    ElidedLabel* m_status;
    QToolButton* m_send;
    QToolButton* m_older;
    QToolButton* m_newer;
    TableView* m_table;
    QPlainTextEdit* m_line;
};

} // namespace redoweave::ui
