#include "ui/window/StatusLine.h"

#include "ui/inspector/Tasks.h"
#include "ui/session/Diagnosis.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"

#include <QPainter>

namespace redoweave::ui {

StatusLine::StatusLine(Workspace& workspace) {
    auto* icon = new IconLabel("stopped", &Colors::muted, 14);
    auto* text = new ElidedLabel("statusLine", "muted");
    QToolButton* select =
        chip("showHoldup", tr("Show it"), [this, &workspace] { emit workspace.revealWanted(m_element); });
    QToolButton* split =
        chip("splitHoldup", tr("Split it"), [this, &workspace] { taskNamed("split").run(workspace, m_element, this); });
    split->setToolTip(plainTip(taskNamed("split").purpose));
    for (QToolButton* button : {split, select}) {
        button->setStyleSheet("padding: 0 4px");
    }
    row(this, {14, 1, 8, 0}, 7, {icon, {text, 1}, split, select});
    setFixedHeight(fontMetrics().height() + 10);

    connect(&workspace, &Workspace::refreshed, this, [=, this, &workspace] {
        const std::optional<Holdup> holdup =
            worstHoldup(workspace.monitor().topology(), workspace.snapshot(), workspace.history());
        select->setVisible(holdup.has_value());
        split->setVisible(holdup &&
                          queueHeldOnlyBy(workspace.monitor().topology(), workspace.snapshot(), holdup->element));
        setLook(text, holdup ? "" : "muted");
        if (!holdup) {
            const bool running = workspace.snapshot().running;
            icon->setIcon(running ? "done" : "stopped", running ? &Colors::good : &Colors::muted);
            const Event* copy = lastCopyIn(workspace.snapshot(), {});
            const bool isNews = copy != nullptr && workspace.snapshot().time - copy->time < 1min;
            text->setLine(
                !running ? tr("Replication is not running.")
                         : tr("Every target is keeping up.") +
                               (isNews ? QString("  %1: %2").arg(toQt(copy->element), causeText(copy->notice.value()))
                                       : QString()));
            return;
        }
        m_element = holdup->element;
        const StatusMark mark =
            holdup->state == State::Running ? StatusMark{{}, "waiting", &Colors::warning} : markOf(holdup->state);
        icon->setIcon(mark.icon, mark.tone);
        text->setLine(holdup->lagSeconds ? (holdup->state == State::Failed ? tr("%1 has failed, and is %2 behind. %3")
                                                                           : tr("%1 is %2 behind. %3"))
                                               .arg(toQt(m_element), durationText(*holdup->lagSeconds), holdup->cause)
                                         : (holdup->state == State::Failed ? tr("%1 has failed. %2")
                                            : holdup->state == State::Running || holdup->state == State::Copying
                                                ? tr("%1 needs attention. %2")
                                                : tr("%1 stands still. %2"))
                                               .arg(toQt(m_element), holdup->cause));
    });
}

void StatusLine::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(0, 0, width(), 1, colors().border);
}

} // namespace redoweave::ui
