#pragma once

#include "engine/topology/Problem.h"
#include "ui/theme/Wording.h"

#include <QObject>

namespace redoweave::ui {

class FileFlow;
class Workspace;

/// Starting the engine, and bringing a draft into it.
class RunFlow final : public QObject {
    Q_OBJECT

public:
    RunFlow(Workspace& workspace, FileFlow& files, QWidget* window);

    /// Saves, then starts the engine or restarts it with the draft.
    void start();
    void setAllSwitches(bool on);

    /// The whole topology in a few words.
    [[nodiscard]] Mark summary() const;

signals:
    /// Errors stand in the way, and the first has been selected.
    void blocked(const QString& why);
    void starting();

private:
    void block(const Problems& problems);
    bool mayDiscardQueued();

    Workspace& m_workspace;
    FileFlow& m_files;
    QWidget* m_window;
};

} // namespace redoweave::ui
