#pragma once

#include "engine/model/Snapshot.h"

#include <QWidget>

#include <deque>

namespace redoweave::ui {

class Table;
class Workspace;

/// The latest changes of state and remarks of all sites, newest first, through restarts.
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
    /// Returns whether any was new. `site` is empty for this one.
    bool take(const std::string& site, const std::vector<Event>& events);
    void list();

    Workspace& m_workspace;
    Table* m_table;
    std::deque<Event> m_events;              ///< Newest first.
    std::map<std::string, QString> m_latest; ///< The id of the last one taken from each site.
    std::uint64_t m_unseen = 0;
};

} // namespace redoweave::ui
