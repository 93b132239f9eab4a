#pragma once

#include "engine/model/Snapshot.h"

#include <QWidget>

class QTreeWidget;

namespace redoweave::ui {

class Workspace;

/// The engine's latest changes of state and remarks, newest first, through restarts.
class EventsPanel final : public QWidget {
    Q_OBJECT

public:
    explicit EventsPanel(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();
    void add(const Event& entry);

    Workspace& m_workspace;
    QTreeWidget* m_list;
    std::optional<std::pair<std::uint64_t, Time>> m_last; ///< Numbers alone repeat in each run of an engine.
};

} // namespace redoweave::ui
