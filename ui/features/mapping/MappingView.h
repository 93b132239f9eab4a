#pragma once

#include "engine/features/preview/Plan.h"
#include "engine/topology/ElementRules.h"
#include "ui/document/MappingEdits.h"
#include "ui/features/TaskDialog.h"
#include "ui/session/Worker.h"

#include <atomic>

class QLineEdit;

namespace redoweave::ui {

class PlanPreview;
class TableView;

/// Shows what one route would deliver, table by table, and edits the rules of one wire on it: the given one, or for a
/// target the last. Edits go to the document, as the inspector's do. Databases are read on a worker.
class MappingView final : public TaskDialog {
    Q_OBJECT

public:
    /// Requires that mappedRouteOf() gives a route.
    MappingView(Workspace& workspace, std::string element, QWidget* parent);
    ~MappingView() override { ++m_generation; }

private:
    using RuleEdit = std::function<void(Rule&)>;

    QLayout* makeEditors();
    void followTyping(QLineEdit* editor, const std::function<RuleEdit(const std::string& text)>& editFor);
    /// Plans the chosen table and then, unless the draft is only being typed, all tables.
    void plan();
    void showTables();
    void showChosen();
    void showEditors();
    void showWarnings();

    /// A source's table as it reaches the wire, and likewise a column of the chosen one. Nothing where it does not.
    [[nodiscard]] std::optional<MappedTable> mapped(const std::string& source) const;
    [[nodiscard]] std::optional<std::string> mappedColumn(const std::string& source) const {
        return mappedColumn(m_chosen, source);
    }
    [[nodiscard]] std::optional<std::string> mappedColumn(const std::string& table, const std::string& source) const;
    [[nodiscard]] std::vector<ElementRules> earlierRules() const;
    [[nodiscard]] std::string origin() const;
    void pass(const std::vector<std::string>& tables, bool passes);
    void editRule(const RuleEdit& edit);
    [[nodiscard]] RuleEdit forPickedColumns(const std::function<void(Rule&, const std::string& column)>& edit) const;
    /// Also hashes the columns that foreign keys join with them, so that the joins hold.
    void hashPickedColumns();
    QPushButton* makeStartButton();
    void editCell(const QString& id, int place, const QString& text);

    std::string m_element;
    Route m_route;
    std::string m_wire;
    int m_revision = -1;
    std::string m_chosen; ///< By its name at the source.
    RuleEdit m_typed;     ///< What is being typed, and is not yet in the document.
    std::vector<PlannedTable> m_tables;
    bool m_tablesAreStale = true;
    PlannedTable m_table;
    QLineEdit* m_filter;
    TableView* m_list;
    QLineEdit* m_subset;
    QLineEdit* m_name;
    QLineEdit* m_value;
    TableView* m_grid;
    QWidget* m_editors;
    QWidget* m_steps = nullptr;
    PlanPreview* m_preview;
    QLabel* m_warnings;
    std::atomic<int> m_generation = 0; ///< A scan of an earlier one gives up.
    Worker m_worker;
};

} // namespace redoweave::ui
