#pragma once

#include "engine/base/Notice.h"
#include "engine/topology/Topology.h"
#include "ui/features/TaskDialog.h"

class QPlainTextEdit;
class QStackedWidget;

namespace redoweave::ui {

class RowEditor;

/// The dialog that enqueues users' messages, one at a time. A worker prepares each, and a send outlasts the dialog. It
/// is modeless, and deletes itself when closed. The Workspace must outlive it.
class SendForm final : public TaskDialog {
    Q_OBJECT

public:
    SendForm(Workspace& workspace, const std::string& queue, QWidget* parent);

private:
    enum class Payload { Text, Json, Bytes, Row, File }; ///< In the order of m_kind's entries.

    QWidget* makeFilePage();
    void followWorkspace();
    void showKind();
    void chooseSentFile();
    /// The message as a JSON line. On invalid input, shows why and returns nullopt.
    std::optional<QString> line();
    void send();
    void finish(const std::string& queue, const std::optional<Notice>& failure);
    [[nodiscard]] Payload payload() const;

    Topology m_draft; ///< The document's topology, with groups expanded.
    int m_revision = -1;
    QComboBox* m_queue;
    QComboBox* m_kind;
    QLineEdit* m_tag;
    QStackedWidget* m_pages;
    QPlainTextEdit* m_text;
    RowEditor* m_row;
    QComboBox* m_directory;
    QLineEdit* m_file;
    QLabel* m_help;
    QPushButton* m_send;
};

} // namespace redoweave::ui
