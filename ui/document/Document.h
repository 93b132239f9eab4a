#pragma once

#include "engine/topology/Problem.h"
#include "ui/document/Edits.h"

#include <QUndoStack>

#include <functional>

namespace redoweave::ui {

/// The topology being edited, its undo history and the selection. It is the truth that every pane mirrors. Each of
/// its nodes has a position.
class Document final : public QObject {
    Q_OBJECT

public:
    Document();
    ~Document() override;

    [[nodiscard]] const Topology& topology() const { return m_topology; }
    /// What the file holds, as it was last read or written.
    [[nodiscard]] const Topology& saved() const { return m_saved; }
    [[nodiscard]] bool isModified() const { return !m_undo.isClean(); }
    /// What could not be understood in the file, and so would be missing from a save.
    [[nodiscard]] const Problems& unread() const { return m_unread; }
    QUndoStack& undoStack() { return m_undo; }

    void clear();
    /// A file with mistakes opens as far as it can be understood.
    void open(const std::filesystem::path& file);
    /// Throws Error, and then nothing has changed.
    void save(const std::filesystem::path& file);

    /// Tells the file's versions apart without opening it. Empty where there is no file.
    [[nodiscard]] QString stampOnDisk() const;
    /// That of the version which the edits began from.
    [[nodiscard]] const QString& stamp() const { return m_stamp; }
    void setStamp(const QString& stamp) { m_stamp = stamp; }
    /// Whether another program has changed or removed the file since.
    [[nodiscard]] bool isStale() const { return stampOnDisk() != m_stamp; }
    /// Takes over what the file holds now, as an undo step. Where none of it can be read, only unread() changes.
    void reload();

    /// Makes one undo step, or none when nothing changes.
    void edit(const QString& label, const std::function<void(Topology&)>& change);

    /// Names of nodes, further queues, clients, propagations and shared definitions.
    [[nodiscard]] const Names& selection() const { return m_selection; }
    /// A capture or an apply stands for its node.
    void select(const Names& elements);

signals:
    void changed();
    /// Another topology has taken this one's place.
    void replaced();
    /// saved() is new.
    void fileChanged();
    void selectionChanged();

private:
    class Step;

    void reset(Topology topology);
    void restore(const Topology& topology);

    Topology m_topology;
    Topology m_saved;
    QString m_stamp;
    Problems m_unread;
    Names m_selection;
    QUndoStack m_undo;
};

} // namespace redoweave::ui
