#pragma once

#include "ui/session/EngineRequest.h"

#include <QWidget>

class QComboBox;
class QToolButton;

namespace redoweave::ui {

class ChangeDiffView;
class ElidedLabel;
class TableView;
class Workspace;

/// The Conflicts pane: pages through an apply's resolved conflicts, each with the values that lost. It queries the
/// engine only while visible. The Workspace must outlive it.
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
    EngineRequest m_request;
    std::vector<ResolvedConflict> m_page;
    /// For each page newer than the current one: its last conflict number and its length.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> m_newerPages;
    std::pair<std::string, std::uint64_t> m_readFor; ///< The apply and its conflict count at the last read.
    QComboBox* m_applies;
    ElidedLabel* m_status;
    QToolButton* m_newer;
    QToolButton* m_older;
    QToolButton* m_clear;
    TableView* m_table;
    ChangeDiffView* m_diffView;
};

} // namespace redoweave::ui
