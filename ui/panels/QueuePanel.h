#pragma once

#include "ui/session/Request.h"

#include <QDeadlineTimer>
#include <QWidget>

class QComboBox;
class QPlainTextEdit;
class QToolButton;

namespace redoweave::ui {

class ElidedLabel;
class Table;
class Workspace;

/// What a queue holds and for whom, a page at a time. Looking takes nothing from it.
class QueuePanel final : public QWidget {
    Q_OBJECT

public:
    explicit QueuePanel(Workspace& workspace, QWidget* parent = nullptr);

    /// Goes to a queue, or to that of a client or a wire.
    void showQueueOf(const std::string& element);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void turnTo(std::uint64_t skip);
    void read();
    void showPage();
    void showSelection();

    Workspace& m_workspace;
    Request m_request;
    std::string m_queue;
    std::uint64_t m_skip = 0;
    Outcome<QueuePage> m_page;
    std::map<QString, std::size_t> m_places; ///< In the page, by the ids of the table's rows.
    QString m_readAt;                        ///< The figures that the snapshot had when the page was asked for.
    QDeadlineTimer m_rest;
    QComboBox* m_queues;
    ElidedLabel* m_status;
    QToolButton* m_send;
    QToolButton* m_older;
    QToolButton* m_newer;
    Table* m_table;
    QPlainTextEdit* m_line;
};

} // namespace redoweave::ui
