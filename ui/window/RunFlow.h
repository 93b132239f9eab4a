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

/// The Run menu's operations: start, apply the draft, deploy, and pause or resume all wires. It asks before a draft
/// discards queued messages or drops a replication slot. The Workspace and the FileFlow must outlive it.
class RunFlow final : public QObject {
    Q_OBJECT

public:
    RunFlow(Workspace& workspace, FileFlow& files, QWidget* window);

    void start();       ///< Saves, then starts the engine or reloads the running one.
    void startAsSite(); ///< Like start(), but always asks which site this machine is.
    void deploy();      ///< Saves, sends the file to the other sites, then reloads the local one.
    void setAllSwitches(bool on);
    /// Whether every wire is switched off.
    [[nodiscard]] bool isPaused() const;
    /// Switches all wires off or, if isPaused(), switches on those that the last pause switched off.
    void pauseOrResume();

    [[nodiscard]] StatusMark summary() const; ///< The state of the whole topology, for the toolbar.

signals:
    void blocked(const QString& why); ///< Errors prevent the start. The first one's element is selected.
    void starting();
    /// The banner's text: a slot that the draft would drop, or a deployment's result. An empty text withdraws it.
    void bannerChanged(const QString& text);

private:
    bool prepare(); ///< Checks the draft, confirms its consequences and saves it. False if any of these fails.
    void launch(bool asking);
    void block(const Problems& problems);
    /// The expanded draft, under the running topology's element names.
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
