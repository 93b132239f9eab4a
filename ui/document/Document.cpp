#include "ui/document/Document.h"

#include "engine/platform/FileStatus.h"
#include "engine/topology/file/TopologyFile.h"
#include "ui/document/Layout.h"

namespace redoweave::ui {
namespace {

QString stampOf(const std::filesystem::path& file) {
    constexpr std::int64_t second = 1'000'000'000;
    const std::optional<FileStatus> status = findStatus(file);
    if (!status) {
        return {};
    }
    return QString("%1-%2-%3-%4")
        .arg(status->inode)
        .arg(status->size)
        .arg(status->modified / second)
        .arg(status->modified % second);
}

} // namespace

/// Stores the whole topology before and after, so that any edit can be undone exactly.
class Document::UndoStep final : public QUndoCommand {
public:
    UndoStep(Document& document, const QString& label, Topology after)
        : QUndoCommand(label), m_document(document), m_before(document.m_topology), m_after(std::move(after)) {}

    void undo() override { m_document.restore(m_before); }
    void redo() override { m_document.restore(m_after); }

private:
    Document& m_document;
    Topology m_before;
    Topology m_after;
};

Document::Document() {
    m_undo.setUndoLimit(500);
}

void Document::clear() {
    m_parseProblems.clear();
    m_stamp.clear();
    reset({});
}

void Document::open(const std::filesystem::path& file) {
    std::error_code ignored;
    const std::filesystem::path absolute = std::filesystem::absolute(file, ignored);
    m_stamp = stampOf(absolute); // Before reading, so that a concurrent change leaves the stamp stale.
    TopologyFile read = readTopology(absolute);
    read.topology.file = absolute;
    m_parseProblems = std::move(read.problems);
    placeNodes(read.topology);
    reset(std::move(read.topology));
}

void Document::save(const std::filesystem::path& file) {
    Topology moved = relocated(m_topology, file);
    saveTopology(moved);
    m_stamp = stampOf(file);
    m_saved = m_topology = std::move(moved);
    m_parseProblems.clear();
    m_undo.setClean();
    emit fileChanged();
    emit changed();
}

QString Document::stampOnDisk() const {
    return stampOf(m_topology.file);
}

void Document::reload() {
    m_stamp = stampOnDisk();
    TopologyFile read = readTopology(m_topology.file);
    m_parseProblems = std::move(read.problems);
    if (m_parseProblems.empty() || !read.topology.nodes.empty()) {
        for (NodeSpec& node : read.topology.nodes) {
            if (const NodeSpec* known = named(m_topology.nodes, node.name); known != nullptr && !node.position) {
                node.position = known->position;
            }
        }
        placeNodes(read.topology);
        edit(tr("reload"), [&](Topology& draft) { draft = read.topology; });
        m_saved = m_topology;
        m_undo.setClean();
        emit fileChanged();
    }
    emit changed();
}

void Document::edit(const QString& label, const std::function<void(Topology&)>& change) {
    Topology after = m_topology;
    change(after);
    if (after != m_topology) {
        m_undo.push(new UndoStep(*this, label, std::move(after)));
    }
}

void Document::select(const Names& elements) {
    Names shown;
    for (const std::string& element : elements) {
        if (std::string name = selectionNameOf(m_topology, element); m_topology.hasName(name)) {
            shown.insert(std::move(name));
        }
    }
    if (shown != m_selection) {
        m_selection = std::move(shown);
        emit selectionChanged();
    }
}

void Document::reset(Topology topology) {
    m_saved = m_topology = std::move(topology);
    m_undo.clear();
    select({});
    emit replaced();
    emit fileChanged();
    emit changed();
}

void Document::restore(const Topology& topology) {
    m_topology = relocated(topology, m_topology.file);
    select(m_selection);
    emit changed();
}

} // namespace redoweave::ui
