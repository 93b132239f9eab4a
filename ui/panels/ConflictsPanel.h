#pragma once

#include "ui/session/Request.h"

#include <QWidget>

class QComboBox;
class QToolButton;

namespace redoweave::ui {

class Comparison;
class ElidedLabel;
class Table;
class Workspace;

/// The conflicts that were resolved, each with the values that lost, a page at a time.
class ConflictsPanel final : public QWidget {
    Q_OBJECT

public:
    explicit ConflictsPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void read();
    void showPage();
    void showChosen();
    void clear();

    Workspace& m_workspace;
    Request m_request;
    std::vector<ResolvedConflict> m_page;
    /// For each page that has been left for an older one, its last number and how many it had.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> m_newerPages;
    std::pair<std::string, std::uint64_t> m_readFor; ///< The apply, and its count of conflicts then.
    QComboBox* m_applies;
    ElidedLabel* m_status;
    QToolButton* m_newer;
    QToolButton* m_older;
    QToolButton* m_clear;
    Table* m_table;
    Comparison* m_comparison;
};

} // namespace redoweave::ui
