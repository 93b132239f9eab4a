#include "ui/inspector/Inspector.h"

#include "ui/inspector/Fixes.h"
#include "ui/inspector/Form.h"
#include "ui/inspector/Pages.h"
#include "ui/theme/Wording.h"

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTabWidget>

namespace redoweave::ui {
namespace {

QWidget* scrolled(Workspace& workspace, const std::function<void(Form&)>& fill) {
    auto* area = new QScrollArea;
    auto* form = new Form(workspace, area);
    fill(*form);
    area->setWidget(form);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

} // namespace

Inspector::Inspector(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_icon(new IconLabel("info", &Colors::accent, 28)),
      m_title(paragraph({}, "title")), m_kind(paragraph({}, "muted")), m_notices(new QWidget),
      m_body(column(nullptr, 0, 0)) {
    setAccessibleName(tr("Inspector"));
    setMinimumWidth(300);
    QBoxLayout* names = column(nullptr, 0, 0);
    names->addWidget(m_title);
    names->addWidget(m_kind);
    QBoxLayout* header = row(nullptr, 0, 10);
    header->setContentsMargins(14, 12, 14, 4);
    header->addWidget(m_icon);
    header->addLayout(names, 1);
    column(m_notices, 0, 6)->setContentsMargins(14, 6, 14, 4);
    QBoxLayout* parts = column(this, 0, 0);
    parts->addLayout(header);
    parts->addWidget(m_notices);
    parts->addLayout(m_body, 1);
    connect(&workspace, &Workspace::refreshed, this, &Inspector::refresh);
    connect(&workspace, &Workspace::fieldWanted, this, &Inspector::showField);
}

void Inspector::refresh() {
    const Names& selection = m_workspace.document().selection();
    m_element = selection.size() == 1 ? *selection.begin() : std::string();
    if (const QStringList now = outline(); now != m_outline) {
        // Leaving an editor commits it, which may change what there is to show.
        emptyLayout(m_body);
        m_element = selection.size() == 1 ? *selection.begin() : std::string();
        m_outline = outline();
        rebuild();
    }
    showProblems();
}

QStringList Inspector::outline() const {
    const Topology& topology = m_workspace.topology();
    QStringList parts{toQt(m_element), toQt(topology.file), QString::number(m_workspace.document().selection().size())};
    const auto add = [&](const auto& list) {
        for (const auto& element : list) {
            parts << toQt(element.name) + (m_workspace.hasState(element.name) ? "+" : "-");
        }
    };
    add(topology.nodes);
    add(topology.queues);
    add(topology.captures);
    add(topology.propagations);
    add(topology.applies);
    if (const NodeSpec* node = named(topology.nodes, m_element)) {
        parts << roleIcon(roleOf(topology, *node));
    }
    return parts;
}

void Inspector::rebuild() {
    const Topology& topology = m_workspace.topology();
    m_title->setText(toQt(m_element));
    if (const NodeSpec* node = named(topology.nodes, m_element)) {
        m_icon->setIcon(roleIcon(roleOf(topology, *node)), &Colors::accent);
        m_kind->setText(roleName(roleOf(topology, *node)));
        m_body->addWidget(nodePages(m_element));
    } else if (named(topology.propagations, m_element) != nullptr) {
        m_icon->setIcon("wire", &Colors::accent);
        m_kind->setText(tr("Propagation"));
        m_body->addWidget(scrolled(m_workspace, [this](Form& form) {
            addWireStatus(form, m_element);
            addWireSettings(form, m_element);
        }));
    } else {
        const std::size_t selected = m_workspace.document().selection().size();
        m_icon->setIcon("arrange", &Colors::accent);
        m_title->setText(m_workspace.title());
        m_kind->setText(selected > 1 ? tr("%1 selected").arg(selected) : tr("Topology"));
        m_body->addWidget(scrolled(m_workspace, addOverview));
    }
}

QWidget* Inspector::nodePages(const std::string& node) {
    auto* tabs = new QTabWidget;
    tabs->addTab(scrolled(m_workspace, [&](Form& form) { addNodeSettings(form, node); }), tr("Settings"));
    if (named(m_workspace.topology().nodes, node)->sqlite) {
        tabs->addTab(tablesPage(m_workspace, node), tr("Tables"));
    }
    tabs->addTab(scrolled(m_workspace, [&](Form& form) { addNodeStatus(form, node); }), tr("Status"));
    for (int index = 0; index < tabs->count() && m_workspace.hasState(node); ++index) {
        if (tabs->tabText(index) == m_lastTab) {
            tabs->setCurrentIndex(index);
        }
    }
    connect(tabs, &QTabWidget::tabBarClicked, this, [this, tabs](int index) {
        m_lastTab = tabs->tabText(index);
        m_workspace.checker().recheck();
    });
    return tabs;
}

void Inspector::showProblems() {
    // The Problems pane has the rest. Here they would push the fields out of sight.
    constexpr std::size_t mostShown = 1;
    Problems problems;
    for (const Problem& problem : m_workspace.problems()) {
        const bool pressing =
            problem.severity == Severity::Error || m_workspace.conditionOf(problem.notice.element).notice.has_value();
        if (pressing && problems.size() < mostShown &&
            shownBy(m_workspace.topology(), problem.notice.element) == m_element) {
            problems.push_back(problem);
        }
    }
    m_notices->setVisible(!problems.empty());
    if (problems == m_problems) {
        return;
    }
    m_problems = problems;
    emptyLayout(m_notices->layout());
    for (const Problem& problem : problems) {
        m_notices->layout()->addWidget(noticeBox(problem.severity == Severity::Error, causeText(problem.notice),
                                                 remedyText(problem.notice), fixesFor(m_workspace, problem, this)));
    }
}

void Inspector::showField(const std::string& element, const std::string& key) {
    m_workspace.document().select({element});
    show();
    refresh();
    QWidget* pages = m_body->itemAt(0)->widget();
    auto* editor = pages->findChild<QWidget*>(toQt(element + "." + key));
    if (editor == nullptr) {
        return;
    }
    pages->show();
    for (QWidget* outer = editor; outer != pages; outer = outer->parentWidget()) {
        if (auto* tabs = qobject_cast<QTabWidget*>(pages); tabs != nullptr && tabs->indexOf(outer) >= 0) {
            tabs->setCurrentWidget(outer);
        }
        if (auto* area = qobject_cast<QScrollArea*>(outer)) {
            QTimer::singleShot(0, editor, [area, editor] { area->ensureWidgetVisible(editor); });
        }
    }
    editor->setFocus(Qt::TabFocusReason);
    if (const NodeSpec* node = named(m_workspace.topology().nodes, element);
        key == "sqlite" && node != nullptr && node->sqlite == "") {
        QTimer::singleShot(0, this, [this, element] { chooseDatabase(m_workspace, element, window()); });
    }
}

} // namespace redoweave::ui
