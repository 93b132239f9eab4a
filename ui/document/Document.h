#pragma once

#include "engine/topology/Problem.h"
#include "ui/document/ElementEdits.h"

#include <QUndoStack>

#include <functional>

namespace redoweave::ui {

/// The topology being edited, with its undo stack and the selection. Every pane mirrors it, and all edits go through
/// edit(). Every node has a canvas position. open(), save() and reload() do their file I/O synchronously.
class Document final : public QObject {
    Q_OBJECT

public:
    Document();

    [[nodiscard]] const Topology& topology() const { return m_topology; }
    /// The topology as last read from or written to the file.
    [[nodiscard]] const Topology& saved() const { return m_saved; }
    [[nodiscard]] bool isModified() const { return !m_undo.isClean(); }
    /// Problems from parsing the file. A save would drop the parts that they refer to.
    [[nodiscard]] const Problems& parseProblems() const { return m_parseProblems; }
    QUndoStack& undoStack() { return m_undo; }

    void clear();
    void open(const std::filesystem::path& file); ///< Opens as much of the file as can be parsed.
    void save(const std::filesystem::path& file); ///< Throws Error, leaving the document unchanged.

    /// The file's current inode, size and modification time, read without opening it. Empty if there is no file.
    [[nodiscard]] QString stampOnDisk() const;
    /// The stamp of the file version that the edits are based on.
    [[nodiscard]] const QString& stamp() const { return m_stamp; }
    void setStamp(const QString& stamp) { m_stamp = stamp; }
    /// Whether another program has changed or removed the file since stamp().
    [[nodiscard]] bool isStale() const { return stampOnDisk() != m_stamp; }
    /// Loads the file again as one undo step. If none of it can be parsed, only parseProblems() and stamp() change.
    void reload();

    /// Runs `change` on a copy of the topology and pushes one undo step, or none if nothing changed.
    void edit(const QString& label, const std::function<void(Topology&)>& change);

    /// The names of the selected nodes, further queues, clients, propagations and shared definitions.
    [[nodiscard]] const Names& selection() const { return m_selection; }
    /// Empty unless exactly one element is selected.
    [[nodiscard]] std::string soleSelection() const { return m_selection.size() == 1 ? *m_selection.begin() : ""; }
    void select(const Names& elements); ///< A capture or an apply selects its node.

signals:
    void changed();
    void replaced();    ///< clear() or open() has loaded another topology.
    void fileChanged(); ///< saved() has changed.
    void selectionChanged();

private:
    class UndoStep;

    void reset(Topology topology);
    void restore(const Topology& topology);

    Topology m_topology;
    Topology m_saved;
    QString m_stamp;
    Problems m_parseProblems;
    Names m_selection;
    QUndoStack m_undo;
};

} // namespace redoweave::ui
