#include "engine/topology/Routes.h"
#include "ui/inspector/Pages.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QBoxLayout>
#include <QLabel>
#include <QTreeWidget>

namespace redoweave::ui {
namespace {

using Columns = std::vector<std::string>;

struct TableRow {
    Columns columns;
    Columns key;
    Columns substitute;

    bool operator==(const TableRow&) const = default;
};

using TableRows = std::map<std::string, TableRow>;

TableRows rowsOf(Workspace& workspace, const std::string& node, const std::string& apply) {
    const Topology& topology = workspace.topology();
    std::vector<std::string> nodes{node};
    for (const Route& route : routesOf(topology)) {
        if (route.apply == apply) {
            nodes.push_back(shownBy(topology, route.capture));
        }
    }
    TableRows rows;
    for (const std::string& name : nodes) {
        if (const sqlite::DatabaseSummary* database = workspace.checker().databaseOf(name)) {
            for (const sqlite::TableSummary& table : database->tables) {
                rows.emplace(table.name, TableRow{table.columns, table.key});
            }
        }
    }
    if (const ApplySpec* spec = named(topology.applies, apply)) {
        // What the file names and the schema lacks is listed too, so that it can be unticked.
        for (const auto& [table, key] : spec->keys) {
            TableRow& entry = rows[table];
            entry.substitute = key;
            for (const std::string& name : key) {
                if (std::count(entry.columns.begin(), entry.columns.end(), name) == 0) {
                    entry.columns.push_back(name);
                }
            }
        }
    }
    return rows;
}

class TableList final : public QWidget {
public:
    /// `apply` is empty for a node that has none.
    TableList(Workspace& workspace, std::string node, std::string apply)
        : m_workspace(workspace), m_node(std::move(node)), m_apply(std::move(apply)),
          m_tree(plainTable(Text::tr("Tables"), {Text::tr("Table"), Text::tr("Key")})),
          m_remark(paragraph({}, "muted")) {
        m_tree->setObjectName(toQt(m_apply + ".keys"));
        m_tree->setRootIsDecorated(true);
        m_tree->setColumnWidth(0, 160);
        m_remark->setContentsMargins(14, 8, 14, 10);
        QBoxLayout* parts = column(this, 0, 0);
        parts->addWidget(m_tree);
        parts->addWidget(m_remark);
        connect(m_tree, &QTreeWidget::itemChanged, this, &TableList::tick);
        connect(&workspace, &Workspace::refreshed, this, &TableList::refresh);
        refresh();
    }

private:
    void refresh() {
        TableRows rows = rowsOf(m_workspace, m_node, m_apply);
        const QString use = m_apply.empty() ? Text::tr("All of these tables are captured.")
                                            : Text::tr("Open a table and tick columns to give it a substitute key.");
        m_remark->setText(rows.empty() ? Text::tr("No tables to show yet.") : use);
        if (rows == m_rows) {
            return;
        }
        const QSignalBlocker blocker(m_tree);
        const auto alike = [](const auto& one, const auto& other) {
            return one.first == other.first && one.second.columns == other.second.columns;
        };
        if (!std::equal(rows.begin(), rows.end(), m_rows.begin(), m_rows.end(), alike)) {
            m_tree->clear();
            for (const auto& [name, table] : rows) {
                auto* item = new QTreeWidgetItem(m_tree, {toQt(name)});
                for (const std::string& field : table.columns) {
                    item->addChild(new QTreeWidgetItem({toQt(field)}));
                }
            }
        }
        m_rows = std::move(rows);
        int index = 0;
        for (const auto& [name, table] : m_rows) {
            showKey(*m_tree->topLevelItem(index++), table);
        }
    }

    void showKey(QTreeWidgetItem& item, const TableRow& table) const {
        QStringList key;
        for (const std::string& name : table.substitute.empty() ? table.key : table.substitute) {
            key << toQt(name);
        }
        item.setText(1, key.isEmpty() ? Text::tr("No key") : key.join(", "));
        item.setIcon(1, key.isEmpty() ? themedIcon("warning", &Colors::warning) : QIcon());
        item.setToolTip(1, plainTip(key.isEmpty() ? Text::tr("Its rows are told apart by all their columns, which is "
                                                             "slow and fails for equal rows.")
                                                  : item.text(1)));
        for (int index = 0; !m_apply.empty() && index < item.childCount(); ++index) {
            const bool ticked = !table.substitute.empty() && key.contains(item.child(index)->text(0));
            item.child(index)->setCheckState(0, ticked ? Qt::Checked : Qt::Unchecked);
        }
    }

    void tick(const QTreeWidgetItem* item) {
        const std::string table = item->parent()->text(0).toStdString();
        const std::string name = item->text(0).toStdString();
        m_workspace.document().edit(Text::tr("change the key of %1").arg(toQt(table)), [&](Topology& draft) {
            if (ApplySpec* spec = named(draft.applies, m_apply)) {
                Columns& key = spec->keys[table];
                std::erase(key, name);
                if (item->checkState(0) == Qt::Checked) {
                    key.push_back(name);
                } else if (key.empty()) {
                    spec->keys.erase(table);
                }
            }
        });
    }

    Workspace& m_workspace;
    std::string m_node;
    std::string m_apply;
    QTreeWidget* m_tree;
    QLabel* m_remark;
    TableRows m_rows;
};

} // namespace

QWidget* tablesPage(Workspace& workspace, const std::string& node) {
    std::vector<std::string> applies = namesOn(workspace.topology().applies, node);
    applies.resize(std::max<std::size_t>(applies.size(), 1));
    auto* page = new QWidget;
    QBoxLayout* parts = column(page, 0, 0);
    for (const std::string& apply : applies) {
        if (applies.size() > 1) {
            parts->addWidget(paragraph(toQt(apply), "strong"));
        }
        parts->addWidget(new TableList(workspace, node, apply));
    }
    return page;
}

} // namespace redoweave::ui
