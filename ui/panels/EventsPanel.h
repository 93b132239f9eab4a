#pragma once

#include "engine/model/Snapshot.h"

#include <QWidget>

#include <deque>

namespace redoweave::ui {

class Table;
class Workspace;

/// The engine's latest changes of state and remarks, newest first, through restarts.
class EventsPanel final : public QWidget {
    Q_OBJECT

public:
    explicit EventsPanel(Workspace& workspace, QWidget* parent = nullptr);

    /// How many events with something to say have come since it was last shown.
    [[nodiscard]] std::uint64_t unseen() const { return m_unseen; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void collect();
    void list();

    Workspace& m_workspace;
    Table* m_table;
    std::deque<Event> m_events; ///< Newest first.
    std::uint64_t m_unseen = 0;
};

} // namespace redoweave::ui
