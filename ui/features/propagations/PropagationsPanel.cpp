#include "ui/features/propagations/PropagationsPanel.h"

#include "ui/canvas/Looks.h"
#include "ui/features/forecast/Forecasts.h"
#include "ui/session/Diagnosis.h"

namespace redoweave::ui {
namespace {

QString remarkOn(const PropagationStatus& wire) {
    QStringList parts;
    if (const Delivery& delivery = wire.delivery; delivery.state != wire.condition.state && !delivery.holder.empty()) {
        parts << Text::tr("%1: %2").arg(toQt(delivery.holder), markOf(delivery.state).word);
    }
    if (const std::optional<Retry>& retry = wire.condition.retry) {
        parts << PropagationsPanel::tr("Failures: %1. Next try at %2.").arg(retry->count).arg(clockText(retry->next));
    }
    if (wire.condition.notice) {
        parts << noticeText(*wire.condition.notice);
    }
    if (wire.window && wire.condition.state == State::Waiting) {
        parts << PropagationsPanel::tr("Opens at %1.").arg(clockText(wire.window->opens));
    } else if (wire.window && wire.window->closes && wire.condition.state == State::Running) {
        parts << PropagationsPanel::tr("Closes at %1.").arg(clockText(*wire.window->closes));
    }
    return parts.join(' ');
}

TableCell levelCell(const QString& text, double number, WarningLevel warningLevel) {
    TableCell cell = numberCell(text, number);
    if (warningLevel != WarningLevel::None) {
        cell = numberCell(text, number, warningLevel == WarningLevel::Error ? &Colors::error : &Colors::warning);
        cell.icon = warningLevel == WarningLevel::Error ? "failed" : "warning";
        cell.tip = PropagationsPanel::tr("%1, which is beyond its warning level").arg(text);
    }
    return cell;
}

TableRow rowOf(const Workspace& workspace, const PropagationSpec& spec) {
    const PropagationStatus* known = workspace.statusOf(&Snapshot::propagations, spec.name);
    const PropagationStatus wire = known != nullptr ? *known : PropagationStatus();
    const Backlog& backlog = wire.delivery.backlog;
    const SwitchState toggle = workspace.switchOf(spec.name);
    const Qt::CheckState settled = toggle.on ? Qt::Checked : Qt::Unchecked;
    const StatusMark mark =
        workspace.isDraft(spec.name) ? StatusMark{PropagationsPanel::tr("Draft"), "new"} : markOf(wire.condition.state);
    const double rate = workspace.history().rateOf(spec.name);
    const QString position = toggle.on ? PropagationsPanel::tr("Switched on") : PropagationsPanel::tr("Switched off");
    return {toQt(spec.name),
            {{.check = toggle.pending ? Qt::PartiallyChecked : settled,
              .tip = (position + '\n' + forecastText(workspace.forecastOf(spec.name))).trimmed()},
             {.text = toQt(spec.name), .swatch = workspace.colorOf(spec.name)},
             {toQt(spec.from + " → " + spec.to)},
             {mark.word, mark.tone, mark.icon},
             levelCell(countText(backlog.messages), static_cast<double>(backlog.messages),
                       warningLevelOf(spec, {.messages = workspace.worstBacklogOf(spec.name).messages})),
             numberCell(sizeText(backlog.bytes), static_cast<double>(backlog.bytes)),
             levelCell(durationText(backlog.lagSeconds), backlog.lagSeconds,
                       warningLevelOf(spec, {.lagSeconds = wire.backlog.lagSeconds})),
             numberCell(shortCountText(rate), rate),
             {remarkOn(wire), &Colors::muted}}};
}

} // namespace

PropagationsPanel::PropagationsPanel(Workspace& workspace)
    : Panel(workspace), m_table(new TableView("propagations", tr("Wires"),
                                              {{tr("On"), 42},
                                               {tr("Name"), 170},
                                               {tr("Queues"), 150},
                                               {tr("State"), 100},
                                               {tr("Backlog"), 90},
                                               {tr("Size"), 78},
                                               {tr("Lag"), 78},
                                               {tr("Rows/s"), 68},
                                               {tr("Detail")}})),
      m_buttons(new QWidget) {
    QLineEdit* search = searchBox("propagationSearch", tr("Filter"));
    const auto edit = [this](const QString& name) { emit m_workspace.fieldWanted(name.toStdString(), "name"); };
    row(m_buttons, 0, 4,
        {chip("switchOn", tr("Switch on"), [this] { switchSelected(true); }),
         chip("switchOff", tr("Switch off"), [this] { switchSelected(false); })});
    layOutPane(this, {search, m_buttons, Stretch{}}, m_table);

    m_table->setPlaceholder(tr("Drag from the dot on a node to another node to make a wire."));
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setSortingEnabled(true);
    m_table->setStyleSheet("QTreeView::indicator:indeterminate { background: gray }"); // A pending switch.
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(search, &QLineEdit::textChanged, m_table, &TableView::setFilter);
    connect(m_table, &TableView::opened, this, edit);
    connect(m_table, &TableView::picked, this, [this] {
        const auto names = mapEach(m_table->selectedIds(), [](const QString& id) { return id.toStdString(); });
        m_workspace.document().select({names.begin(), names.end()});
    });
    connect(&m_table->rows(), &RowsModel::toggled, this,
            [this](const QString& id) { m_workspace.flipSwitch(id.toStdString()); });
}

void PropagationsPanel::offer(QAction* action) {
    m_table->addAction(action);
}

void PropagationsPanel::switchSelected(bool on) {
    for (const QString& id : m_table->selectedIds()) {
        m_workspace.setSwitch(id.toStdString(), on);
    }
}

void PropagationsPanel::refresh() {
    const auto& wires = m_workspace.topology().propagations;
    QStringList selected = nameList(wires);
    selected.removeIf(
        [this](const QString& id) { return !m_workspace.document().selection().contains(id.toStdString()); });
    m_table->setRows(wires, [this](const PropagationSpec& spec) { return rowOf(m_workspace, spec); });
    m_table->select(selected);
    m_buttons->setEnabled(!selected.isEmpty());
}

} // namespace redoweave::ui
