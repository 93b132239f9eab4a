#include "ui/charts/TimeBar.h"

#include "ui/features/history/ChartTimeline.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"

namespace redoweave::ui {
namespace {

QString lengthText(double seconds) {
    if (seconds < 3600) {
        return Text::tr("%1 min").arg(seconds / 60);
    }
    return seconds < 86400 ? Text::tr("%1 h").arg(seconds / 3600) : Text::tr("%1 d").arg(seconds / 86400);
}

} // namespace

TimeBar::TimeBar(ChartTimeline& timeline) {
    QBoxLayout* buttons = row(this, 0, 0);
    const auto addState = [&](QToolButton* button, const std::function<bool()>& holds) {
        button->setCheckable(true);
        button->setChecked(holds());
        connect(&timeline, &ChartTimeline::changed, button, [button, holds] { button->setChecked(holds()); });
        buttons->addWidget(button);
    };
    for (const double length : ChartTimeline::lengths) {
        addState(chip(qPrintable(QString("range%1").arg(std::lround(length))), lengthText(length),
                      [&timeline, length] { timeline.setLength(length); }),
                 [&timeline, length] { return timeline.length() == length; });
    }
    const auto panning = [&timeline](double share) {
        return [&timeline, share] { timeline.pan(share * timeline.length()); };
    };
    QToolButton* later = iconChip("chartsLater", "later", tr("Later"), panning(0.5));
    later->setEnabled(false);
    connect(&timeline, &ChartTimeline::changed, later, [later, &timeline] { later->setEnabled(!timeline.isLive()); });
    buttons->addSpacing(6);
    buttons->addWidget(iconChip("chartsEarlier", "earlier", tr("Earlier"), panning(-0.5)));
    buttons->addWidget(later);
    addState(chip("chartsLive", tr("Live"), [&timeline] { timeline.goLive(); }),
             [&timeline] { return timeline.isLive(); });
}

} // namespace redoweave::ui
