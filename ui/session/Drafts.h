#pragma once

#include "engine/topology/Topology.h"
#include "ui/session/Worker.h"

#include <QLockFile>
#include <QTimer>

namespace redoweave::ui {

class Document;

/// Work that a window had not saved when it ended.
struct LostDraft {
    Topology topology;
    QString stamp;                   ///< Of the file's version that the edits began from.
    std::filesystem::path store;     ///< Where it is kept.
    std::shared_ptr<QLockFile> lock; ///< Keeps other windows from offering it too.
};

/// Keeps a copy of unsaved work in the user's data folder, from a moment after each edit until it is saved or given up.
/// A lock beside the copy tells a living window's from one that was left behind.
class Drafts final : public QObject {
    Q_OBJECT

public:
    /// Nothing is kept while `worthKeeping` returns false.
    Drafts(const Document& document, std::function<bool()> worthKeeping, QObject* parent);
    ~Drafts() override;

    /// The user has given the work up. The next edit is kept again.
    void abandon();

    /// The latest that no living window holds.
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
