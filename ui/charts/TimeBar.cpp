#include "ui/charts/TimeBar.h"

#include "engine/topology/Units.h"
#include "ui/charts/TimeRange.h"
#include "ui/features/history/ChartTimeline.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"

#include <QLineEdit>
#include <QToolTip>

namespace redoweave::ui {
namespace {

QString lengthText(double seconds) {
    if (seconds < 3600) {
        return Text::tr("%1 min").arg(seconds / 60);
    }
    return seconds < 86400 ? Text::tr("%1 h").arg(seconds / 3600) : Text::tr("%1 d").arg(seconds / 86400);
}

QLineEdit* rangeEditor(ChartTimeline& timeline) {
    auto* editor = makeNamed<QLineEdit>("chartsRange", TimeBar::tr("Range"));
    editor->setPlaceholderText("45m | 9:00-9:30");
    editor->setToolTip(plainTip(TimeBar::tr("Type a length such as 45m, or two times such as 9:00 - 9:30 or 01-31 "
                                            "22:00 - 23:00, and press Enter. Or drag across a chart.")));
    editor->setMinimumWidth(60);
    editor->setMaximumWidth(190);
    editor->setStyleSheet("padding: 1px 4px; font-size: 12px");
    QObject::connect(&timeline, &ChartTimeline::changed, editor, [editor, &timeline, shown = QString("1m")]() mutable {
        const QString range = timeline.isLive()
                                  ? toQt(formatDuration(std::chrono::seconds(std::llround(timeline.length()))))
                                  : rangeText(timeline.span());
        if (std::exchange(shown, range) != range) {
            editor->setText(timeline.isLive() && contains(ChartTimeline::lengths, timeline.length()) ? QString()
                                                                                                     : range);
            setLook(editor, "");
        }
    });
    QObject::connect(editor, &QLineEdit::returnPressed, editor, [editor, &timeline] {
        const std::optional<TimeSpan> span = parseRange(editor->text(), timeline.now());
        setLook(editor, span ? "" : "refused");
        span ? timeline.show(*span)
             : QToolTip::showText(editor->mapToGlobal(editor->rect().bottomLeft()), editor->toolTip(), editor);
    });
    return editor;
}

} // namespace

TimeBar::TimeBar(ChartTimeline& timeline) {
    QBoxLayout* buttons = row(this, 0, 0);
    buttons->addWidget(rangeEditor(timeline));
    buttons->addSpacing(4);
    const auto addState = [&](QToolButton* button, const std::function<bool()>& holds) {
        button->setStyleSheet("padding: 2px 2px");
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
