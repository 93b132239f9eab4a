#pragma once

#include "ui/features/Panel.h"
#include "ui/features/log/LogPager.h"

#include <set>

class QPlainTextEdit;

namespace redoweave::ui {

/// The Log pane: pages through a capture's archived changes as redo and undo SQL, using a LogPager. It reads only while
/// visible. The Workspace must outlive it.
class LogPanel final : public Panel {
    Q_OBJECT

public:
    explicit LogPanel(Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Direction { Redo, Undo };

    void setUpTools();
    QWidget* makeDetails();
    void refresh() override;
    void followSelection();
    void applyFilter();
    void showPage();
    void showSelection();
    /// The SQL of the selected changes in execution order. Nullopt if an undo is wanted and one change has none.
    [[nodiscard]] std::optional<QString> script(Direction direction) const;
    void copy(Direction direction) const;
    void rewind(); ///< Rewinds to just before the oldest selected change.
    void traceRow();
    [[nodiscard]] const LogEntry* firstSelected() const;

    LogPager m_pager;
    QTimer m_typing;
    QComboBox* m_captures;
    QComboBox* m_tables;
    QLineEdit* m_search;
    ElidedLabel* m_status;
    QToolButton* m_follow;
    std::vector<QToolButton*> m_older;
    QToolButton* m_newer = nullptr;
    TableView* m_table;
    QWidget* m_details = nullptr;
    std::map<Direction, std::pair<QPlainTextEdit*, QToolButton*>> m_scripts;
    std::set<std::string> m_tablesSeen;
    std::pair<std::uint64_t, std::uint64_t> m_listed; ///< The numbers of the first and last line in the table.
};

} // namespace redoweave::ui
