#pragma once

#include "ui/features/Panel.h"
#include "ui/session/EngineRequest.h"

namespace redoweave::ui {

class ChangeDiffView;

/// The Conflicts pane: pages through an apply's resolved conflicts, each with the values that lost. It queries the
/// engine only while visible. The Workspace must outlive it.
class ConflictsPanel final : public Panel {
    Q_OBJECT

public:
    explicit ConflictsPanel(Workspace& workspace);

private:
    void refresh() override;
    void read();
    void showPage();
    void showChosen();
    void clear();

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
