#include "ui/inspector/InspectorPane.h"

#include "ui/features/check/ProblemOffers.h"
#include "ui/inspector/CardList.h"
#include "ui/inspector/Pages.h"

#include <QComboBox>
#include <QScrollArea>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTabWidget>

namespace redoweave::ui {
namespace {

// A page is parented first and filled afterwards, since reparenting restyles every widget in it.
Form& scrolledIn(QScrollArea* area, Workspace& workspace) {
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    auto* form = new Form(workspace, area->viewport());
    area->setWidget(form);
    return *form;
}

Form& addPage(QBoxLayout& body, Workspace& workspace) {
    auto* area = new QScrollArea;
    body.addWidget(area);
    return scrolledIn(area, workspace);
}

Form& addPage(QTabWidget& tabs, const QString& title, Workspace& workspace) {
    auto* area = new QScrollArea;
    tabs.addTab(area, title);
    return scrolledIn(area, workspace);
}

/// A page for each of a node's captures and applies, with a choice above them where there are several.
void addStagePages(QTabWidget& tabs, const QString& title, Workspace& workspace, const std::vector<std::string>& stages,
                   void (*fill)(Form&, const std::string&)) {
    if (stages.size() == 1) {
        fill(addPage(tabs, title, workspace), stages.front());
        return;
    }
    auto* page = new QWidget;
    tabs.addTab(page, title);
    auto* choice = new QComboBox(page);
    choice->setAccessibleName(Text::tr("Capture or apply"));
    choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* stack = new QStackedWidget(page);
    QBoxLayout* line = row(nullptr, {14, 10, 14, 0}, 0, {choice});
    column(page, 0, 0, {line, {stack, 1}});
    for (const std::string& stage : stages) {
        const bool captures = named(workspace.topology().captures, stage) != nullptr;
        choice->addItem((captures ? Text::tr("Going out: %1") : Text::tr("Coming in: %1")).arg(toQt(stage)));
        auto* area = new QScrollArea;
        stack->addWidget(area);
        fill(scrolledIn(area, workspace), stage);
    }
    QObject::connect(choice, &QComboBox::activated, stack, &QStackedWidget::setCurrentIndex);
    QObject::connect(stack, &QStackedWidget::currentChanged, choice, &QComboBox::setCurrentIndex);
}

/// Gives rebuilt pages of the same element the old pages' chosen stage and scroll position.
void keepPlaces(const QList<QScrollArea*>& before, const QList<QScrollArea*>& after) {
    for (qsizetype index = 0; before.size() == after.size() && index < before.size(); ++index) {
        QScrollArea* area = after[index];
        auto* stack = qobject_cast<QStackedWidget*>(area->parentWidget());
        if (stack != nullptr && qobject_cast<QTabWidget*>(stack->parentWidget()) == nullptr &&
            !before[index]->isHidden()) {
            stack->setCurrentWidget(area);
        }
        QTimer::singleShot(0, area, [area, place = before[index]->verticalScrollBar()->value()] {
            area->verticalScrollBar()->setValue(place);
        });
    }
}

/// Switches to the page that holds `editor`, and scrolls to it.
void reveal(QWidget* editor, const QWidget* within) {
    for (QWidget* outer = editor; outer != within; outer = outer->parentWidget()) {
        if (auto* stack = qobject_cast<QStackedWidget*>(outer->parentWidget())) {
            if (auto* tabs = qobject_cast<QTabWidget*>(stack->parentWidget())) {
                tabs->setCurrentWidget(outer);
            }
            stack->setCurrentWidget(outer);
        }
        if (auto* area = qobject_cast<QScrollArea*>(outer)) {
            QTimer::singleShot(0, editor, [area, editor] { area->ensureWidgetVisible(editor); });
        }
    }
}

} // namespace

InspectorPane::InspectorPane(Workspace& workspace)
    : m_workspace(workspace), m_icon(new IconLabel("info", &Colors::accent, 28)), m_title(paragraph({}, "title")),
      m_kind(paragraph({}, "muted")), m_notices(new QWidget), m_body(column(nullptr, 0, 0)) {
    setAccessibleName(tr("Inspector"));
    setMinimumWidth(340);
    QBoxLayout* names = column(nullptr, 0, 0, {m_title, m_kind});
    QBoxLayout* header = row(nullptr, {14, 12, 14, 4}, 10, {m_icon, {names, 1}});
    column(m_notices, {14, 6, 14, 12}, 6);
    // The notices go below, so that no field moves when a problem comes or goes.
    column(this, 0, 0, {header, {m_body, 1}, m_notices});
    connect(&workspace, &Workspace::refreshed, this, &InspectorPane::refresh);
    connect(&workspace, &Workspace::fieldWanted, this, &InspectorPane::showField);
}

void InspectorPane::refresh() {
    m_element = m_workspace.document().soleSelection();
    if (const QStringList now = outline(); now != m_outline) {
        const QList<QScrollArea*> before = m_body->isEmpty() || now.value(0) != m_outline.value(0)
                                               ? QList<QScrollArea*>()
                                               : m_body->itemAt(0)->widget()->findChildren<QScrollArea*>();
        // Leaving an editor commits it, which may change what there is to show.
        emptyLayout(m_body);
        m_element = m_workspace.document().soleSelection();
        m_outline = outline();
        rebuild();
        keepPlaces(before, m_body->itemAt(0)->widget()->findChildren<QScrollArea*>());
    }
    showProblems();
}

QStringList InspectorPane::outline() const {
    const Topology& topology = m_workspace.topology();
    QStringList parts{toQt(m_element), toQt(topology.file), QString::number(m_workspace.document().selection().size())};
    const Topology& known = m_workspace.monitor().topology();
    forEachMember([&](auto list) {
        for (const auto& element : topology.*list) {
            const bool hasState = m_workspace.monitor().hasState() &&
                                  (named(known.*list, element.name) != nullptr || known.groups.contains(element.name));
            parts << toQt(element.name) + (hasState ? "+" : "-");
            if constexpr (requires { element.node; }) {
                parts << toQt(element.node);
            } else if constexpr (std::is_same_v<decltype(element), const ClientSpec&>) {
                parts << toQt(element.queue);
            }
        }
    });
    if (const NodeSpec* node = named(topology.nodes, m_element)) {
        parts << roleIcon(roleOf(topology, *node)) << toQt(node->address.kind)
              << (node->members.empty() ? "" : "group");
    }
    return parts;
}

void InspectorPane::rebuild() {
    const Topology& topology = m_workspace.topology();
    const auto showKind = [this](const QString& icon, const QString& kind) {
        m_icon->setIcon(icon, &Colors::accent);
        m_kind->setText(kind);
    };
    m_title->setText(breakable(toQt(m_element)));
    if (const NodeSpec* node = named(topology.nodes, m_element)) {
        showKind(iconOf(topology, *node), roleName(roleOf(topology, *node)));
        addTabs(&InspectorPane::addNodePages, !node->hasDatabase() || !node->address.text.empty());
    } else if (const QueueSpec* queue = named(topology.queues, m_element)) {
        showKind("queue", tr("Queue on %1").arg(toQt(queue->node)));
        Form& page = addPage(*m_body, m_workspace);
        addQueueStatus(page, m_element);
        addQueueSettings(page, m_element);
    } else if (named(topology.clients, m_element) != nullptr) {
        showKind("client", tr("Client"));
        addTabs(&InspectorPane::addClientPages, true);
    } else if (named(topology.propagations, m_element) != nullptr) {
        showKind("wire", tr("Wire"));
        addTabs(&InspectorPane::addWirePages, true);
    } else if (isShared(topology, m_element)) {
        if (named(topology.ruleSets, m_element) != nullptr) {
            showKind("rules", tr("Shared rule set"));
        } else if (named(topology.functions, m_element) != nullptr) {
            showKind("function", tr("Shared function"));
        } else {
            showKind("waiting", tr("Shared schedule"));
        }
        addSharedSettings(addPage(*m_body, m_workspace), m_element);
    } else {
        const std::size_t selected = m_workspace.document().selection().size();
        m_title->setText(breakable(m_workspace.title()));
        showKind("arrange", selected > 1 ? tr("%1 selected").arg(selected) : tr("Topology"));
        addOverview(addPage(*m_body, m_workspace));
    }
}

void InspectorPane::addNodePages(QTabWidget& tabs) {
    const std::vector<std::string> applies = namesOn(m_workspace.topology().applies, m_element);
    const std::vector<std::string> stages = concatenated(namesOn(m_workspace.topology().captures, m_element), applies);
    addNodeSettings(addPage(tabs, tr("Settings"), m_workspace), m_element);
    if (!stages.empty()) {
        addStagePages(tabs, tr("Tables"), m_workspace, stages, addTables);
        addStagePages(tabs, tr("Rules"), m_workspace, stages, addRuleSets);
    }
    if (!applies.empty()) {
        addStagePages(tabs, tr("Conflicts"), m_workspace, applies, addConflictHandlers);
    }
    addNodeStatus(addPage(tabs, tr("Status"), m_workspace), m_element);
}

void InspectorPane::addClientPages(QTabWidget& tabs) {
    Form& settings = addPage(tabs, tr("Settings"), m_workspace);
    addClientStatus(settings, m_element);
    addClientSettings(settings, m_element);
    addRuleSets(addPage(tabs, tr("Rules"), m_workspace), m_element);
}

void InspectorPane::addWirePages(QTabWidget& tabs) {
    Form& settings = addPage(tabs, tr("Settings"), m_workspace);
    addWireStatus(settings, m_element);
    addWireSettings(settings, m_element);
    addTables(addPage(tabs, tr("Tables"), m_workspace), m_element);
    addRuleSets(addPage(tabs, tr("Rules"), m_workspace), m_element);
    addWireSchedule(addPage(tabs, tr("Schedule"), m_workspace), m_element);
}

void InspectorPane::addTabs(void (InspectorPane::*addPages)(QTabWidget&), bool keepTab) {
    auto* tabs = new QTabWidget;
    tabs->setObjectName("inspectorTabs");
    m_body->addWidget(tabs);
    (this->*addPages)(*tabs);
    for (int index = 0; keepTab && index < tabs->count(); ++index) {
        if (tabs->tabText(index) == m_lastTab) {
            tabs->setCurrentIndex(index);
        }
    }
    m_lastTab = keepTab ? m_lastTab : QString();
    connect(tabs, &QTabWidget::currentChanged, this, [this, tabs](int index) { m_lastTab = tabs->tabText(index); });
    connect(tabs, &QTabWidget::tabBarClicked, &m_workspace.checker(), &Checker::recheck);
}

void InspectorPane::showProblems() {
    // Show only one, or they would push the fields out of sight. The Problems pane lists the rest.
    const Problem* pressing = footerProblem(m_workspace, m_element);
    const std::optional<Problem> problem = pressing != nullptr ? std::optional(*pressing) : std::nullopt;
    m_notices->setVisible(problem.has_value());
    if (std::exchange(m_problem, problem) != problem) {
        emptyLayout(m_notices->layout());
        if (problem) {
            m_notices->layout()->addWidget(problemBox(m_workspace, *problem, this));
        }
    }
}

void InspectorPane::showField(const std::string& element, const std::string& key, int item) {
    m_workspace.document().select({element});
    show();
    refresh();
    QWidget* pages = m_body->itemAt(0)->widget();
    auto* editor = pages->findChild<QWidget*>(toQt(element + "." + key));
    editor = editor != nullptr ? editor : pages->findChild<QWidget*>(toQt(element + ".schedule." + key));
    if (editor == nullptr) {
        return;
    }
    reveal(editor, this);
    pages->show();
    if (auto* cards = dynamic_cast<CardList*>(editor); cards != nullptr && item >= 0) {
        cards->open(static_cast<std::size_t>(item));
    } else {
        editor->setFocus(Qt::TabFocusReason);
    }
    if (const NodeSpec* node = named(m_workspace.topology().nodes, element);
        node != nullptr && node->address.isFile() && key == node->address.kind && node->address.text.empty()) {
        QTimer::singleShot(0, this, [this, element] { chooseDatabase(m_workspace, element, window()); });
    }
}

} // namespace redoweave::ui
