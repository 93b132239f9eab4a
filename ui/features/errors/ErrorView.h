#pragma once

#include "ui/session/EngineRequest.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLabel;
class QPushButton;
class QToolButton;

namespace redoweave::ui {

class ChangeDiffView;
class Workspace;

/// Shows one transaction of the error queue: its cause, and its changes beside the target's rows, which the user can
/// edit before a retry. It only signals the user's decision; ErrorsPanel carries it out.
class ErrorView final : public QWidget {
    Q_OBJECT

public:
    explicit ErrorView(Workspace& workspace);

    /// Showing the same error again keeps the user's edits, and rereads the target's rows.
    void showError(const std::optional<QueuedError>& error);

signals:
    void settleWanted(const redoweave::command::SettleErrors& command);
    void handlerWanted(const redoweave::QueuedError& error, const redoweave::ConflictHandler& handler);

private:
    QBoxLayout* makeButtons();
    void describe(std::uint64_t from, std::optional<std::uint64_t> chosen);
    void listChanges(std::optional<std::uint64_t> chosen);
    void showChange();
    void takeEdit(const ValueEdit& edit, bool undone);
    [[nodiscard]] const ChangeDetail* failingChange() const;

    EngineRequest m_request;
    std::optional<QueuedError> m_error;
    ErrorDetail m_detail;
    std::uint64_t m_from = 0;
    std::vector<ValueEdit> m_edits;
    QLabel* m_cause;
    QComboBox* m_changes;
    ChangeDiffView* m_diffView;
    QToolButton* m_trace = nullptr;
    QPushButton* m_retry = nullptr;
    std::vector<QPushButton*> m_resolveButtons; ///< Enabled only for a row conflict.
};

} // namespace redoweave::ui
