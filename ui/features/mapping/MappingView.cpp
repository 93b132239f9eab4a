#include "ui/features/mapping/MappingView.h"

#include "engine/base/notices/Previews.h"
#include "engine/features/preview/Inflows.h"
#include "engine/rules/DeliveredTable.h"
#include "engine/rules/KeyedHash.h"
#include "engine/rules/Matching.h"
#include "engine/topology/Groups.h"
#include "engine/topology/RuledElements.h"
#include "ui/document/RuleListEdits.h"
#include "ui/features/mapping/PlanPreview.h"
#include "ui/features/rehearsal/RehearsalView.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/TableView.h"

#include <QAction>
#include <QLineEdit>
#include <QSplitter>

namespace redoweave::ui {
namespace {

enum Place { SourceName, SourceType, Step, TargetName, TargetType };

constexpr auto patienceForOne = 300ms;
constexpr auto patienceForAll = 5s;

/// A column that a step adds has no name at the source, and none there begins with a NUL.
QString idOf(const PlannedColumn& column) {
    return toQt(column.source.empty() ? '\0' + column.target : column.source);
}

/// The key that the topology already uses, so that all of its hashes join, or else a new one. Throws Error.
std::string hashKeyFor(const Topology& topology) {
    std::vector<std::string> ids;
    forEachRuledElement(topology, [&](const std::string& element, const RuleSets& sets) {
        appendAll(ids, hashKeysIn(topology, element, sets));
    });
    return ids.empty() ? HashKey::create() : ids.front();
}

bool isHashed(const PlannedColumn& column) {
    const std::vector<std::string> ids = hashKeysIn(column.step);
    return ids.size() == 1 && column.step == keyedHashOf(column.source, ids.front());
}

/// A group is shown by its first member.
std::string firstOf(const Topology& topology, const std::string& element) {
    return instancesOf(groupsOf(topology), element).front();
}

} // namespace

MappingView::MappingView(Workspace& workspace, std::string element, QWidget* parent)
    : TaskDialog(workspace, tr("Mapping"), {1200, 680}, "mappingResult", parent), m_element(std::move(element)),
      m_route(mappedRouteOf(workspace.topology(), m_element).value()),
      m_wire(contains(m_route.propagations, m_element) ? m_element : m_route.propagations.back()),
      m_filter(makeNamed<QLineEdit>("mappingFilter", tr("Filter"))),
      m_list(new TableView("mappedTables", tr("Tables"), {{tr("Table")}, {tr("Rows"), 112}})),
      m_subset(makeNamed<QLineEdit>("mappingSubset", tr("Only rows where"))),
      m_name(makeNamed<QLineEdit>("mappingName", tr("Name at the target"))),
      m_value(makeNamed<QLineEdit>("mappingValue", tr("Value"))),
      m_grid(new TableView(
          "mappedColumns", tr("Columns"),
          {{tr("Source column")}, {tr("Type"), 130}, {tr("Step")}, {tr("Target column")}, {tr("Type"), 200}})),
      m_editors(new QWidget), m_preview(new PlanPreview), m_warnings(paragraph({})) {
    const std::string& target = named(workspace.topology().applies, m_route.apply)->node;
    m_filter->setPlaceholderText(tr("Filter"));
    m_list->setPlaceholder(tr("No tables to show yet."));
    m_warnings->setObjectName("mappingWarnings");
    setLook(m_list, "boxed");
    setLook(m_grid, "boxed");
    m_grid->setSelectionMode(QAbstractItemView::ExtendedSelection);
    const auto tickAll = [this](bool passes) {
        const auto isShown = [this](const std::string& name) {
            return toQt(name).contains(m_filter->text(), Qt::CaseInsensitive);
        };
        pass(allWhere(mapEach(m_tables, &PlannedTable::source), isShown), passes);
    };
    QPushButton* none = pushButton(tr("Untick all"), [=] { tickAll(false); });
    none->setObjectName("mappingNone");
    auto* tables = new QWidget;
    tables->setFixedWidth(290);
    column(tables, 0, 6,
           {m_filter,
            {m_list, 1},
            row(nullptr, 0, 6, {pushButton(tr("Tick all"), [=] { tickAll(true); }), none, Stretch{}})});
    column(m_editors, {0, 0, 0, 4}, 6, {{makeEditors(), 1}});
    auto* halves = new QSplitter(Qt::Vertical);
    halves->setChildrenCollapsible(false);
    halves->addWidget(m_editors);
    halves->addWidget(m_preview);
    halves->setSizes({330, 250});
    auto* strip = new RehearsalStrip(workspace);
    QSizePolicy steady = strip->sizePolicy(); // No button may move from under the pointer when the strip appears.
    steady.setRetainSizeWhenHidden(workspace.monitor().hasState());
    strip->setSizePolicy(steady);
    column(this, 16, 8,
           {paragraph(tr("From %1 to %2, by the rules of %3")
                          .arg(toQt(firstOf(workspace.topology(), origin())),
                               toQt(firstOf(workspace.topology(), target)), toQt(m_wire)),
                      "title"),
            {row(nullptr, 0, 14, {tables, {halves, 1}}), 1},
            strip,
            row(nullptr, 0, 12,
                {{column(nullptr, 0, 2, {m_result, m_warnings}), 1},
                 {pushButton(tr("Close"), [this] { accept(); }), 0, Qt::AlignBottom},
                 {makeStartButton(), 0, Qt::AlignBottom}})});
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setAutoDefault(false); // Enter ends an edit.
    }
    addActions({parent->window()->findChild<QAction*>("undo"), parent->window()->findChild<QAction*>("redo")});
    connect(m_filter, &QLineEdit::textChanged, this, &MappingView::showTables);
    connect(&m_list->rows(), &RowsModel::toggled, this, [this](const QString& id) {
        const PlannedTable* table =
            firstWhere(m_tables, [&](const PlannedTable& each) { return toQt(each.source) == id; });
        pass({table->source}, table->target.empty());
    });
    connect(m_list, &TableView::picked, this, [this] {
        m_chosen = m_list->selectedIds().value(0, toQt(m_chosen)).toStdString();
        plan();
    });
    connect(m_grid, &TableView::picked, this, &MappingView::showEditors);
    connect(&m_grid->rows(), &RowsModel::edited, this, &MappingView::editCell);
    connect(&workspace.document(), &Document::changed, this, [this] {
        if (mappedRouteOf(m_workspace.topology(), m_element) != m_route) { // Nothing may look at its elements again.
            ++m_generation;
            m_typed = nullptr;
            disconnect(&m_workspace, nullptr, this, nullptr);
            reject();
        }
    });
    connect(&workspace, &Workspace::refreshed, this, [this] {
        if (std::exchange(m_revision, m_workspace.revision()) != m_workspace.revision()) {
            m_tablesAreStale = true;
            plan();
        }
        showWarnings();
    });
    workspace.refreshSoon();
}

QLayout* MappingView::makeEditors() {
    const auto step = [this](const QString& label, const std::function<void(Rule&, const std::string&)>& edit) {
        return pushButton(label, [this, edit] { editRule(forPickedColumns(edit)); });
    };
    m_subset->setPlaceholderText(tr("All rows, or a condition such as country = 'Brazil'"));
    m_value->setPlaceholderText(tr("Or an expression such as lower(email)"));
    followTyping(m_subset, [](const std::string& text) { return [text](Rule& rule) { rule.subset = text; }; });
    followTyping(m_name, [](const std::string& text) { return [text](Rule& rule) { renameTable(rule, text); }; });
    followTyping(m_value, [this](const std::string& text) {
        return forPickedColumns([text](Rule& rule, const std::string& column) { setColumnValue(rule, column, text); });
    });
    m_steps = new QWidget;
    row(m_steps, 0, 6,
        {step(tr("Keep"), [](Rule& rule, const std::string& column) { setColumnValue(rule, column, {}); }),
         step(tr("Hide"), hideColumn),
         step(tr("Blank"), [](Rule& rule, const std::string& column) { setColumnValue(rule, column, "NULL"); }),
         step(tr("Keep the last four"),
              [](Rule& rule, const std::string& column) { setColumnValue(rule, column, lastFourOf(column)); }),
         pushButton(tr("Hash"), [this] { hashPickedColumns(); }),
         {m_value, 1}});
    return column(nullptr, 0, 6,
                  {row(nullptr, 0, 8,
                       {plainLabel(m_subset->accessibleName(), "muted"),
                        {m_subset, 5},
                        plainLabel(m_name->accessibleName(), "muted"),
                        {m_name, 2}}),
                   {m_grid, 1},
                   m_steps});
}

/// It stands for whichever of the window's two actions can be used.
QPushButton* MappingView::makeStartButton() {
    const auto due = [this] {
        return parentWidget()->findChild<QAction*>(m_workspace.monitor().isRunning() ? "apply" : "start");
    };
    QPushButton* button = pushButton({}, [this, due] {
        if (m_typed) {
            editRule(std::exchange(m_typed, nullptr));
        }
        accept();
        QTimer::singleShot(0, due(), &QAction::trigger);
    });
    button->setObjectName("mappingStart");
    connect(&m_workspace, &Workspace::refreshed, button, [this, button, due] {
        button->setText(m_workspace.monitor().isRunning() ? tr("Activate the edits") : tr("Start"));
        button->setEnabled(due()->isEnabled());
    });
    return button;
}

void MappingView::followTyping(QLineEdit* editor, const std::function<RuleEdit(const std::string& text)>& editFor) {
    connect(editor, &QLineEdit::textEdited, this, [this, editFor](const QString& text) {
        m_typed = editFor(text.trimmed().toStdString());
        plan();
    });
    connect(editor, &QLineEdit::editingFinished, this, [this] {
        if (m_typed) {
            editRule(std::exchange(m_typed, nullptr));
        }
    });
}

std::string MappingView::origin() const {
    return named(m_workspace.topology().captures, m_route.capture)->node;
}

std::vector<ElementRules> MappingView::earlierRules() const {
    const std::vector<Inflow> inflows = inflowsOf(m_workspace.topology(), m_wire);
    const Inflow* inflow = firstWhere(inflows, [this](const Inflow& each) { return each.origin == origin(); });
    return inflow != nullptr ? inflow->rules : std::vector<ElementRules>();
}

std::optional<MappedTable> MappingView::mapped(const std::string& source) const {
    const DatabaseSummary* database = m_workspace.checker().databaseOf(origin());
    const std::vector<ElementRules> rules = earlierRules();
    MappedTable table{m_wire, origin()};
    for (const SchemaObject& object :
         database != nullptr ? database->replicatedTables() : std::vector<SchemaObject>()) {
        const std::vector<std::string> names = namesAfter(rules, table.origin, object);
        appendAll(table.siblings, names);
        table.name = object.name == source && names.size() == 1 ? names.front() : table.name;
    }
    return table.name.empty() ? std::nullopt : std::optional(table);
}

std::optional<std::string> MappingView::mappedColumn(const std::string& tableName, const std::string& source) const {
    const DatabaseSummary* database = m_workspace.checker().databaseOf(origin());
    const TableSummary* table = database != nullptr ? named(database->tables, tableName) : nullptr;
    for (const DeliveredTable& delivery :
         table != nullptr ? deliveriesOf(earlierRules(), origin(), table->object) : std::vector<DeliveredTable>()) {
        for (const auto& [name, column] : delivery.columns) {
            if (column.source == source) {
                return name;
            }
        }
    }
    return std::nullopt;
}

void MappingView::plan() {
    Topology draft = m_workspace.topology();
    if (const std::optional<MappedTable> table = m_typed ? mapped(m_chosen) : std::nullopt) {
        editRuleOf(draft, *table, m_typed);
    }
    const auto post = [&, generation = ++m_generation](const std::string& table, Duration patience,
                                                       const std::function<void(const Plan&)>& show) {
        const auto job = [this, generation, table, patience, draft, apply = firstOf(draft, m_route.apply),
                          from = firstOf(draft, origin())] {
            const auto giveUp = [this, generation, end = Steady::now() + patience] {
                return generation != m_generation || Steady::now() > end;
            };
            return giveUp() ? Plan() : planOf(expanded(draft), {apply, from, table, giveUp});
        };
        m_worker.post(job, [this, generation, show](const JobResult<Plan>& outcome) {
            if (generation == m_generation) {
                const std::vector<Notice>& remarks = outcome.value.remarks;
                showResult(outcome.failure   ? noticeText(*outcome.failure)
                           : remarks.empty() ? QString()
                                             : noticeText(remarks.front()),
                           outcome.failure.has_value());
                outcome.failure ? void() : show(outcome.value);
            }
        });
    };
    if (!m_chosen.empty()) {
        post(m_chosen, patienceForOne, [this](const Plan& one) {
            m_table = one.tables.empty() ? PlannedTable() : one.tables.front();
            std::ranges::replace_if(
                m_tables,
                [this](const PlannedTable& each) {
                    return each.source == m_table.source && (m_table.counted || m_typed);
                },
                m_table);
            showTables();
            showChosen();
        });
    }
    if (m_tablesAreStale && !m_typed) {
        post({}, patienceForAll, [this](const Plan& all) {
            m_tablesAreStale = false;
            m_tables = all.tables;
            if (m_chosen.empty() && !m_tables.empty()) {
                const PlannedTable* first =
                    firstWhere(m_tables, [](const PlannedTable& each) { return !each.target.empty(); });
                m_table = first != nullptr ? *first : m_tables.front();
                m_chosen = m_table.source;
                showChosen();
            }
            showTables();
        });
    }
}

void MappingView::showTables() {
    std::vector<TableRow> rows;
    for (const PlannedTable& table : m_tables) {
        const QString name = toQt(table.source);
        const QString count = countText(table.rows) + (table.counted ? "" : "+");
        const QString text = table.target.empty()             ? QString()
                             : table.rows == table.sourceRows ? count
                                                              : tr("%1 of %2").arg(count, countText(table.sourceRows));
        if (name.contains(m_filter->text(), Qt::CaseInsensitive) && (rows.empty() || rows.back().id != name)) {
            rows.push_back({name,
                            {{.text = name,
                              .tone = table.target.empty() ? &Colors::muted : &Colors::text,
                              .check = table.target.empty() ? Qt::Unchecked : Qt::Checked},
                             numberCell(text, static_cast<double>(table.rows), &Colors::muted)}});
        }
    }
    m_list->setRows(std::move(rows));
    if (m_list->selectedIds().isEmpty()) {
        m_list->select({toQt(m_chosen)});
    }
}

void MappingView::showChosen() {
    m_grid->setPlaceholder(tr("Tick this table to have it arrive."));
    m_grid->setRows(m_table.columns, [this](const PlannedColumn& column) {
        const bool hidden = column.target.empty();
        const bool lacking = !hidden && column.targetType.empty();
        const Tone tone = hidden ? &Colors::muted : &Colors::text;
        const QString step = hidden                                     ? tr("Left out")
                             : column.step == lastFourOf(column.source) ? tr("Keep the last four")
                             : isHashed(column)                         ? tr("Hash")
                             : column.step == "NULL"                    ? tr("Blank")
                                                                        : toQt(column.step);
        return TableRow{idOf(column),
                        {{toQt(column.source), tone},
                         {toQt(column.sourceType), &Colors::muted},
                         {step, &Colors::accent},
                         {.text = toQt(column.target), .editable = !hidden && !column.source.empty()},
                         {.text = lacking ? tr("Missing at the target") : toQt(column.targetType),
                          .tone = lacking ? &Colors::error : &Colors::muted,
                          .editable = !hidden && !m_table.exists}}};
    });
    m_preview->showTable(m_table);
    showEditors();
}

void MappingView::showEditors() {
    const std::optional<MappedTable> table = m_table.target.empty() ? std::nullopt : mapped(m_chosen);
    const std::optional<Rule> rule = table ? soleRuleOf(m_workspace.topology(), *table) : std::nullopt;
    const QStringList picked = m_grid->selectedIds();
    if (const PlannedColumn* column =
            firstWhere(m_table.columns, [&](const PlannedColumn& each) { return picked.contains(idOf(each)); })) {
        m_preview->reveal(*column);
    }
    m_subset->setEnabled(rule.has_value());
    m_name->setEnabled(rule.has_value());
    m_steps->setEnabled(rule && !picked.isEmpty());
    if (!m_typed) {
        const std::optional<std::string> column =
            picked.size() == 1 ? mappedColumn(picked.front().toStdString()) : std::nullopt;
        const auto setsIt = [&](const TransformStep& step) {
            return step.kind == TransformStep::Kind::SetColumn && step.names == std::vector{*column};
        };
        const TransformStep* step = rule && column ? firstWhere(rule->transform, setsIt) : nullptr;
        m_subset->setText(rule ? toQt(rule->subset) : QString());
        m_name->setText(toQt(m_table.target));
        m_value->setText(step != nullptr ? toQt(step->value) : QString());
    }
}

void MappingView::showWarnings() {
    QStringList lines;
    for (const Problem& problem : m_workspace.problems()) {
        const Notice& notice = problem.notice;
        if (contains(m_route.propagations, notice.element) &&
            (notices::subsetOrphans.matches(notice) || notices::subsetMayOrphan.matches(notice) ||
             notices::hashedApart.matches(notice))) {
            lines << noticeText(notice);
        }
    }
    setLook(m_warnings, "complaint");
    m_warnings->setText(breakable(lines.mid(0, 2).join('\n')));
    m_warnings->setVisible(!lines.isEmpty());
}

void MappingView::pass(const std::vector<std::string>& tables, bool passes) {
    QStringList refused;
    m_workspace.document().edit(tr("change the rules of %1").arg(toQt(m_wire)), [&](Topology& draft) {
        if (tables.size() > 1 && m_filter->text().isEmpty() && setAllPassing(draft, m_wire, passes)) {
            return;
        }
        for (const std::string& source : tables) {
            if (const std::optional<MappedTable> table = mapped(source);
                table ? !setPassing(draft, m_wire, table->origin, table->name, passes) : passes) {
                refused << toQt(source);
            }
        }
    });
    if (!refused.isEmpty()) {
        showResult(tr("Another rule decides about %1. Change it under Rules.").arg(listText(refused)), true);
    } else if (tables.size() == 1 && passes) {
        m_chosen = tables.front();
        m_list->select({toQt(m_chosen)});
    }
}

void MappingView::editRule(const RuleEdit& edit) {
    const std::optional<MappedTable> table = mapped(m_chosen);
    bool done = false;
    m_workspace.document().edit(tr("change the rules of %1").arg(toQt(m_wire)),
                                [&](Topology& draft) { done = table && editRuleOf(draft, *table, edit); });
    if (!done) {
        ++m_generation;
        showEditors();
        showResult(tr("Another rule decides about %1. Change it under Rules.").arg(toQt(m_chosen)), true);
    }
}

MappingView::RuleEdit
MappingView::forPickedColumns(const std::function<void(Rule&, const std::string& column)>& edit) const {
    std::vector<std::string> columns;
    for (const QString& id : m_grid->selectedIds()) {
        if (const std::optional<std::string> column = mappedColumn(id.toStdString())) {
            columns.push_back(*column);
        }
    }
    return [columns, edit](Rule& rule) {
        std::ranges::for_each(columns, [&](const std::string& column) { edit(rule, column); });
    };
}

void MappingView::hashPickedColumns() {
    std::set<std::pair<std::string, std::string>> places;
    for (const PlannedColumn& column : m_table.columns) {
        if (m_grid->selectedIds().contains(idOf(column))) {
            places.emplace(m_chosen, column.source);
            places.insert(column.joins.begin(), column.joins.end());
        }
    }
    Topology edited = m_workspace.topology();
    try {
        const std::string key = hashKeyFor(edited);
        for (const auto& place : places) {
            const std::optional<MappedTable> table = mapped(place.first);
            const std::optional<std::string> column = mappedColumn(place.first, place.second);
            const PlannedTable* planned =
                firstWhere(m_tables, [&](const PlannedTable& each) { return each.source == place.first; });
            const bool arrives =
                planned != nullptr && std::ranges::any_of(planned->columns, [&](const PlannedColumn& each) {
                    return each.source == place.second && !each.target.empty() && each.step != "NULL";
                });
            const bool picked = place.first == m_chosen && m_grid->selectedIds().contains(toQt(place.second));
            if (table && column && (arrives || picked) && !editRuleOf(edited, *table, [&](Rule& rule) {
                    setColumnValue(rule, *column, keyedHashOf(*column, key));
                })) {
                showResult(tr("Another rule decides about %1. Change it under Rules.").arg(toQt(place.first)), true);
                return;
            }
        }
    } catch (const Error& error) {
        showResult(noticeText(error.notice()), true);
        return;
    }
    m_workspace.document().edit(tr("change the rules of %1").arg(toQt(m_wire)),
                                [&](Topology& draft) { draft = edited; });
}

void MappingView::editCell(const QString& id, int place, const QString& text) {
    const PlannedColumn* column =
        firstWhere(m_table.columns, [&](const PlannedColumn& each) { return idOf(each) == id; });
    const std::string typed = text.trimmed().toStdString();
    if (column != nullptr && place == TargetType && typed != column->targetType) {
        m_workspace.document().edit(tr("change the type of %1").arg(toQt(column->target)), [&](Topology& draft) {
            setColumnType(*named(draft.applies, m_route.apply), m_table.target, column->target, typed);
        });
    } else if (const std::optional<std::string> name =
                   column != nullptr && place == TargetName ? mappedColumn(column->source) : std::nullopt) {
        editRule([&](Rule& rule) { renameColumn(rule, *name, typed); });
    }
}

} // namespace redoweave::ui
