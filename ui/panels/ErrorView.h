#pragma once

#include "ui/session/Request.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLabel;
class QPushButton;
class QToolButton;

namespace redoweave::ui {

class Comparison;
class Workspace;

/// One transaction of the error queue: why it failed, its changes beside the target's rows, and what can be done.
class ErrorView final : public QWidget {
    Q_OBJECT

public:
    explicit ErrorView(Workspace& workspace);

    /// The same error again keeps its edits, and reads the target's rows anew.
    void showError(const std::optional<QueuedError>& error);

signals:
    void settleWanted(const redoweave::command::SettleErrors& command);
    void handlerWanted(const redoweave::QueuedError& error, const redoweave::ConflictHandler& handler);

private:
    void addButtons(QBoxLayout* buttons);
    void describe(std::uint64_t from, std::optional<std::uint64_t> chosen);
    void listChanges(std::optional<std::uint64_t> chosen);
    void showChange();
    void takeEdit(const ValueEdit& edit, bool undone);
    [[nodiscard]] const ChangeDetail* failingChange() const;

    Request m_request;
    std::optional<QueuedError> m_error;
    ErrorDetail m_detail;
    std::uint64_t m_from = 0;
    std::vector<ValueEdit> m_edits;
    QLabel* m_cause;
    QComboBox* m_changes;
    Comparison* m_comparison;
    QToolButton* m_trace = nullptr;
    QPushButton* m_retry = nullptr;
    std::vector<QPushButton*> m_deciders; ///< Those that need a conflict between rows.
};

} // namespace redoweave::ui
