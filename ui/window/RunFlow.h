#pragma once

#include "engine/runtime/Session.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/theme/Wording.h"

#include <QObject>

#include <set>

namespace redoweave::ui {

class FileFlow;
class Workspace;
struct Discards;

/// Starting the engine, and bringing a draft into it.
class RunFlow final : public QObject {
    Q_OBJECT

public:
    RunFlow(Workspace& workspace, FileFlow& files, QWidget* window);

    /// Saves, then starts the engine or has it reload.
    void start();
    /// The same, but it always asks which site this machine is.
    void startAsSite();
    /// Saves, sends the file to the other sites, and then has this one reload.
    void deploy();
    void setAllSwitches(bool on);
    /// Whether every wire is switched off.
    [[nodiscard]] bool isPaused() const;
    /// Switches all wires off, or else those on again that it had switched off.
    void pauseOrResume();

    /// The whole topology in a few words.
    [[nodiscard]] Mark summary() const;

signals:
    /// Errors stand in the way, and the first has been selected.
    void blocked(const QString& why);
    void starting();
    /// An edit has a consequence beyond the window. An empty text withdraws it.
    void cautioning(const QString& text);

private:
    /// Whether the draft is sound and saved, and the user accepts what it leads to.
    bool prepare();
    void launch(bool asking);
    void block(const Problems& problems);
    /// The draft, with the names that the engine knows its elements by.
    [[nodiscard]] Topology draftAsRun() const;
    bool mayDiscard(const QString& count, const QString& ways);
    bool mayDiscardQueued(const Discards& discards);
    /// Empty where the draft drops no slot.
    [[nodiscard]] QString slotWarning() const;

    Workspace& m_workspace;
    FileFlow& m_files;
    QWidget* m_window;
    std::set<std::string> m_paused;
    Hosting m_hosting;
};

} // namespace redoweave::ui
