#include "ui/document/RuleListEdits.h"
#include "ui/inspector/Pages.h"

#include <QLineEdit>
#include <QShortcut>
#include <QTreeWidget>

namespace redoweave::ui {
namespace {

using Columns = std::vector<std::string>;

struct ChecklistRow {
    Columns origins; ///< Empty for a table that only a substitute key names.
    Passing passing = Passing::None;
    TableOutline outcome; ///< The table after the element's rules, if it passes them.
    bool reshaped = false;
    Columns substitute;

    bool operator==(const ChecklistRow&) const = default;
};

using ChecklistRows = std::map<std::string, ChecklistRow>;

void addSubstituteKeys(ChecklistRows& rows, const ApplySpec& apply) {
    // What the file names and the schema lacks is listed too, so that it can be unticked.
    for (const auto& entry : apply.keys) {
        auto* known = firstWhere(rows, [&](const auto& row) { return row.second.outcome.name == entry.first; });
        ChecklistRow& row = known != nullptr ? known->second : rows[entry.first];
        row.outcome.name = entry.first;
        row.substitute = entry.second;
        appendAllOnce(row.outcome.columns, entry.second);
    }
}

ChecklistRows rowsOf(const Topology& topology, const std::string& stage,
                     const std::map<std::string, TableOutlines>& arrivals) {
    const RuleSets* sets = ruleSetsOf(topology, stage);
    const ElementRules rules = rulesOf(topology, stage, sets != nullptr ? *sets : RuleSets());
    ChecklistRows rows;
    for (const auto& [origin, tables] : arrivals) {
        for (const TableOutline& table : tables) {
            const Passing passing = passingOf(rules, origin, table.name);
            const TableOutlines outcomes = outlinesAfter({table}, rules, origin);
            ChecklistRow& row = rows[table.name];
            if (row.origins.empty() || row.passing == Passing::None) {
                row.outcome = outcomes.empty() ? table : outcomes.front();
                row.reshaped = row.outcome != table;
            }
            row.passing = row.origins.empty() || row.passing == passing ? passing : Passing::Some;
            row.origins.push_back(origin);
        }
    }
    if (const ApplySpec* apply = named(topology.applies, stage)) {
        addSubstituteKeys(rows, *apply);
    }
    return rows;
}

class Checklist final : public QWidget {
public:
    Checklist(Form& form, std::string stage)
        : QWidget(&form), m_form(form), m_stage(std::move(stage)),
          m_isApply(named(topology().applies, m_stage) != nullptr),
          m_filter(makeNamed<QLineEdit>(toQt(m_stage + ".filter"), Text::tr("Filter"))),
          m_tree(plainTable(Text::tr("Tables"), {Text::tr("Table"), Text::tr("Key")})),
          m_summary(paragraph({}, "muted")), m_complaint(paragraph({}, "complaint")) {
        setObjectName(toQt(m_stage + ".keys"));
        setFocusProxy(m_tree);
        m_filter->setPlaceholderText(Text::tr("Filter"));
        QBoxLayout* tools = row(nullptr, 0, 6, {{m_filter, 1}});
        for (const bool passes : {true, false}) {
            tools->addWidget(pushButton(passes ? Text::tr("Tick all") : Text::tr("Untick all"),
                                        [this, passes] { tickAll(passes); }));
        }
        m_tree->setObjectName(toQt(m_stage + ".tables"));
        setLook(m_tree, "boxed");
        m_tree->setRootIsDecorated(m_isApply);
        m_tree->setIndentation(m_isApply ? 16 : 0);
        m_tree->setUniformRowHeights(true);
        m_tree->setColumnWidth(0, 176);
        column(this, 0, 7, {tools, {m_tree, 1}, m_complaint, m_summary});
        m_complaint->hide();
        connect(m_tree, &QTreeWidget::itemChanged, this, &Checklist::tick);
        connect(m_tree, &QTreeWidget::itemClicked, this,
                [this](const QTreeWidgetItem* item, int place) { flipKey(place == 1 ? item : nullptr); });
        connect(new QShortcut(Qt::Key_Return, m_tree, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated,
                this, [this] { flipKey(m_tree->currentItem()); });
        connect(m_filter, &QLineEdit::textChanged, this, &Checklist::filter);
        form.followDraft([this] { refresh(); });
    }

private:
    [[nodiscard]] const Topology& topology() const { return m_form.topology(); }

    void refresh() {
        const std::map<std::string, TableOutlines> arrivals = tablesComingTo(m_form.workspace(), m_stage);
        ChecklistRows rows = rowsOf(topology(), m_stage, arrivals);
        const auto alike = [this](const auto& one, const auto& other) {
            return one.first == other.first &&
                   (!m_isApply || one.second.outcome.columns == other.second.outcome.columns);
        };
        const bool sameItems = std::equal(rows.begin(), rows.end(), m_rows.begin(), m_rows.end(), alike);
        if (rows != m_rows) {
            m_rows = std::move(rows);
            showRows(!sameItems);
        }
        m_summary->setText(summary(arrivals));
    }

    void showRows(bool afresh) {
        const QSignalBlocker blocker(m_tree);
        if (afresh) {
            m_tree->clear();
        }
        int index = 0;
        for (const auto& [name, table] : m_rows) {
            QTreeWidgetItem* item = afresh ? new QTreeWidgetItem(m_tree, {toQt(name)}) : m_tree->topLevelItem(index++);
            for (const std::string& field : afresh&& m_isApply ? table.outcome.columns : Columns()) {
                item->addChild(new QTreeWidgetItem({toQt(field)}));
            }
            showPassing(*item, table);
            showKey(*item, table);
        }
        filter();
    }

    static void showPassing(QTreeWidgetItem& item, const ChecklistRow& table) {
        const bool ruled = table.passing == Passing::Some || table.reshaped;
        QStringList tip{item.text(0)};
        if (!table.origins.empty()) {
            item.setCheckState(0, table.passing == Passing::None ? Qt::Unchecked : Qt::Checked);
            tip << Text::tr("From %1").arg(listText(toQtList(table.origins)));
        }
        if (ruled) {
            tip << Text::tr("Rules discard or transform a part of it.");
        }
        item.setIcon(0, ruled ? themedIcon("rules", &Colors::accent) : QIcon());
        item.setToolTip(0, plainTip(tip.join('\n')));
    }

    static void showKey(QTreeWidgetItem& item, const ChecklistRow& table) {
        const QStringList key = toQtList(table.substitute.empty() ? table.outcome.key : table.substitute);
        const bool lacking = key.isEmpty() && !table.outcome.isVirtual;
        const QString none = lacking ? Text::tr("No key") : Text::tr("Virtual table");
        item.setText(1, key.isEmpty() ? none : key.join(", "));
        item.setIcon(1, lacking ? themedIcon("warning", &Colors::warning) : QIcon());
        item.setToolTip(1, plainTip(lacking ? Text::tr("Its rows are told apart by all their columns, which is "
                                                       "slow and fails for equal rows.")
                                            : item.text(1)));
        for (int index = 0; index < item.childCount(); ++index) {
            QTreeWidgetItem& column = *item.child(index);
            const bool inKey = !table.substitute.empty() && key.contains(column.text(0));
            column.setText(1, inKey ? Text::tr("In the key") : Text::tr("Add to the key"));
            column.setIcon(1, inKey ? themedIcon("key", &Colors::accent) : themedIcon("add", &Colors::muted));
        }
    }

    [[nodiscard]] QString summary(const std::map<std::string, TableOutlines>& arrivals) const {
        const RuleSets* sets = ruleSetsOf(topology(), m_stage);
        if (arrivals.empty() || sets == nullptr) {
            return Text::tr("No capture reaches this yet.");
        }
        if (m_rows.empty()) {
            return Text::tr("No tables to show yet.");
        }
        const auto passing =
            std::ranges::count_if(m_rows, [](const auto& row) { return row.second.passing != Passing::None; });
        const bool laterOnes =
            passingOf(rulesOf(topology(), m_stage, *sets), arrivals.begin()->first, {}) != Passing::None;
        QStringList lines{(laterOnes ? Text::tr("Tables that pass: %1 of %2, and any made later.")
                                     : Text::tr("Tables that pass: %1 of %2."))
                              .arg(passing)
                              .arg(m_rows.size())};
        const QStringList origins = toQtList(arrivals, [](const auto& arrival) {
            return QString("%1 (%2)").arg(toQt(arrival.first), QString::number(arrival.second.size()));
        });
        if (named(topology().captures, m_stage) == nullptr) {
            lines << Text::tr("They come from %1.").arg(listText(origins, 8));
        }
        for (const auto& list : {sets->include, sets->exclude}) {
            if (list && !list->ruleSet.empty()) {
                lines << Text::tr("Ticking changes the shared rule set %1.").arg(toQt(list->ruleSet));
            }
        }
        if (m_isApply) {
            lines << Text::tr("Open a table to give it a substitute key.");
        }
        return lines.join('\n');
    }

    void filter() const {
        for (int index = 0; index < m_tree->topLevelItemCount(); ++index) {
            QTreeWidgetItem* item = m_tree->topLevelItem(index);
            item->setHidden(!item->text(0).contains(m_filter->text(), Qt::CaseInsensitive));
        }
    }

    void tickAll(bool passes) {
        const auto isShown = [this](const auto& name) {
            return toQt(name).contains(m_filter->text(), Qt::CaseInsensitive);
        };
        pass(allWhere(keysOf(m_rows), isShown), passes, m_filter->text().isEmpty());
    }

    void pass(const Columns& tables, bool passes, bool all) {
        QStringList refused;
        m_form.change(m_stage, [&](Topology& draft) {
            if (all && setAllPassing(draft, m_stage, passes)) {
                return;
            }
            for (const std::string& table : tables) {
                for (const std::string& origin : m_rows.at(table).origins) {
                    if (!setPassing(draft, m_stage, origin, table, passes)) {
                        refused << toQt(table);
                        break;
                    }
                }
            }
        });
        m_complaint->setText(Text::tr("Another rule decides about %1. Change it under Rules.").arg(listText(refused)));
        m_complaint->setVisible(!refused.isEmpty());
        if (!refused.isEmpty()) {
            showRows(false);
        }
    }

    void tick(const QTreeWidgetItem* item) {
        const std::string name = item->text(0).toStdString();
        pass({name}, item->checkState(0) == Qt::Checked, false);
    }

    /// Adds a column to its table's substitute key, or takes it out.
    void flipKey(const QTreeWidgetItem* item) {
        if (item == nullptr || item->parent() == nullptr) {
            return;
        }
        const std::string name = item->text(0).toStdString();
        const std::string table = m_rows.at(item->parent()->text(0).toStdString()).outcome.name;
        m_form.workspace().document().edit(Text::tr("change the key of %1").arg(toQt(table)), [&](Topology& draft) {
            if (ApplySpec* spec = named(draft.applies, m_stage)) {
                Columns& key = spec->keys[table];
                if (std::erase(key, name) == 0) {
                    key.push_back(name);
                } else if (key.empty()) {
                    spec->keys.erase(table);
                }
            }
        });
    }

    Form& m_form;
    std::string m_stage;
    bool m_isApply;
    QLineEdit* m_filter;
    QTreeWidget* m_tree;
    QLabel* m_summary;
    QLabel* m_complaint;
    ChecklistRows m_rows;
};

} // namespace

void addTables(Form& form, const std::string& stage) {
    form.addWide(new Checklist(form, stage), 1);
}

} // namespace redoweave::ui
