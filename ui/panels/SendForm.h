#pragma once

#include "engine/support/Notice.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QStackedWidget;

namespace redoweave::ui {

class RowEditor;
class Workspace;

/// Enqueues one message at a time. It stays open beside the window, and deletes itself when it is closed.
class SendForm final : public QDialog {
    Q_OBJECT

public:
    SendForm(Workspace& workspace, const std::string& queue, QWidget* parent);

private:
    /// In the order of the choice.
    enum class Payload { Text, Json, Bytes, Row, File };

    QWidget* makeFilePage();
    void followWorkspace();
    void showKind();
    void chooseSentFile();
    /// Says why where there is none.
    std::optional<QString> line();
    void send();
    void finish(const std::string& queue, const std::optional<Notice>& failure);
    void say(const QString& text, bool wrong);
    [[nodiscard]] Payload payload() const;

    Workspace& m_workspace;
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
    QLabel* m_result;
    QPushButton* m_send;
};

} // namespace redoweave::ui
