#pragma once

#include "engine/topology/Topology.h"
#include "ui/session/Worker.h"

#include <QLockFile>
#include <QTimer>

namespace redoweave::ui {

class Document;

/// Unsaved edits left behind by a window that was killed or crashed.
struct LostDraft {
    Topology topology;
    QString stamp;                   ///< Document::stamp() of the file that the edits are based on.
    std::filesystem::path store;     ///< The autosave file.
    std::shared_ptr<QLockFile> lock; ///< Keeps other windows from offering the same draft.
};

/// Autosaves unsaved edits, without passwords, to the user's data folder, so that a crash loses only the last moment.
/// The file is replaced atomically 300 ms after an edit, and removed once the edits are saved or abandoned. A lock file
/// tells a live window's autosave from an orphan. A Worker writes, except in the destructor, which blocks. Use it on
/// the GUI thread. The Document must outlive it.
class DraftAutosave final : public QObject {
    Q_OBJECT

public:
    /// Nothing is autosaved while `worthKeeping` returns false.
    DraftAutosave(const Document& document, std::function<bool()> worthKeeping, QObject* parent);
    ~DraftAutosave() override;

    void abandon(); ///< Removes the autosave. The next edit writes a new one.

    /// Finds and locks the newest autosave that no live window holds.
    static std::optional<LostDraft> findLost();
    static void remove(const LostDraft& draft);

private:
    [[nodiscard]] std::string text() const;

    const Document& m_document;
    std::function<bool()> m_worthKeeping;
    std::filesystem::path m_store;
    QLockFile m_lock;
    bool m_abandoned = false;
    QTimer m_delay;
    std::optional<Worker> m_worker;
};

} // namespace redoweave::ui
