#include "ui/features/trace/HopStrip.h"

#include "ui/inspector/Tasks.h"
#include "ui/session/Diagnosis.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"

#include <QPainter>

namespace redoweave::ui {

HopStrip::HopStrip(Workspace& workspace) {
    auto* icon = new IconLabel("stopped", &Colors::muted, 14);
    auto* text = new ElidedLabel("slowestHop", "muted");
    QToolButton* select =
        chip("selectHop", tr("Select it"), [this, &workspace] { workspace.document().select({m_element}); });
    QToolButton* split =
        chip("splitHop", tr("Split it"), [this, &workspace] { taskNamed("split").run(workspace, m_element, this); });
    split->setToolTip(plainTip(taskNamed("split").purpose));
    for (QToolButton* button : {split, select}) {
        button->setStyleSheet("padding: 0 4px");
    }
    row(this, {14, 1, 8, 0}, 7, {icon, {text, 1}, split, select});
    setFixedHeight(fontMetrics().height() + 10);

    connect(&workspace, &Workspace::refreshed, this, [=, this, &workspace] {
        const std::optional<SlowHop> hop =
            slowestHop(workspace.monitor().topology(), workspace.snapshot(), workspace.history());
        select->setVisible(hop.has_value());
        split->setVisible(hop && queueHeldOnlyBy(workspace.monitor().topology(), workspace.snapshot(), hop->element));
        setLook(text, hop ? "" : "muted");
        if (!hop) {
            const bool running = workspace.snapshot().running;
            icon->setIcon(running ? "done" : "stopped", running ? &Colors::good : &Colors::muted);
            text->setLine(running ? tr("Every hop is keeping up.") : tr("Replication is not running."));
            return;
        }
        m_element = hop->element;
        const StatusMark mark =
            hop->state == State::Running ? StatusMark{{}, "waiting", &Colors::warning} : markOf(hop->state);
        icon->setIcon(mark.icon, mark.tone);
        text->setLine(
            hop->lagSeconds
                ? tr("Slowest hop: %1, %2 behind. %3").arg(toQt(m_element), durationText(*hop->lagSeconds), hop->cause)
                : (hop->state == State::Running ? tr("%1 needs attention. %2") : tr("%1 stands still. %2"))
                      .arg(toQt(m_element), hop->cause));
    });
}

void HopStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(0, 0, width(), 1, colors().border);
}

} // namespace redoweave::ui
