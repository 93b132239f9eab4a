#pragma once

#include "engine/api/Snapshot.h"
#include "ui/features/Panel.h"

#include <deque>

namespace redoweave::ui {

/// The Events pane: the latest 1000 state changes and notices of all sites, newest first. It collects them from
/// snapshots even while hidden, and keeps them across engine restarts. The Workspace must outlive it.
class EventsPanel final : public Panel {
    Q_OBJECT

public:
    explicit EventsPanel(Workspace& workspace);

    /// How many events with a notice have arrived since the pane was last shown.
    [[nodiscard]] std::uint64_t unseen() const { return m_unseen; }

protected:
    void showEvent(QShowEvent* /*event*/) override { list(); }

private:
    void track() override;
    /// Adds the events not seen before, and returns whether there were any. `site` is empty for the local site.
    bool take(const std::string& site, const std::vector<Event>& events);
    void list();

    TableView* m_table;
    std::deque<Event> m_events;              ///< Newest first.
    std::map<std::string, QString> m_latest; ///< The id of the last event taken from each site.
    std::uint64_t m_unseen = 0;
};

} // namespace redoweave::ui
