#pragma once

#include "ui/features/Panel.h"
#include "ui/session/EngineRequest.h"

namespace redoweave::ui {

class ErrorView;

/// The Errors pane: lists the error queues of all applies and clients, and retries or deletes their transactions. It
/// can also add a conflict handler to the draft, and retry once that is in effect. The Workspace must outlive it.
class ErrorsPanel final : public Panel {
    Q_OBJECT

public:
    explicit ErrorsPanel(Workspace& workspace);

    /// Selects the first error of an apply, or of the applies on a node.
    void showErrorsOf(const std::string& element);

signals:
    /// The user wants the draft to take effect.
    void applyWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// An error that is retried as soon as its new handler is in effect.
    struct Awaited {
        QueuedError error;
        ConflictHandler handler;
    };

    QWidget* makeList();
    QWidget* makeBanner();
    void track() override { followHandlers(); }
    void refresh() override;
    void list();
    void showList();
    void showChosen();
    void settle(const command::SettleErrors& command);
    void addHandler(const QueuedError& error, const ConflictHandler& handler);
    void followHandlers();
    void say(const QString& text);

    EngineRequest m_listing;
    EngineRequest m_settling;
    std::vector<QueuedError> m_errors;
    std::optional<QStringList> m_listedFor; ///< The applies' error counts and causes at the last listing.
    std::string m_wanted;
    std::vector<Awaited> m_awaited;
    TableView* m_table;
    QWidget* m_allButtons;
    ErrorView* m_view;
    QWidget* m_content = nullptr;
    ElidedLabel* m_message;
    QPushButton* m_apply;
};

} // namespace redoweave::ui
