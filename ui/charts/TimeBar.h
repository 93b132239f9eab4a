#pragma once

#include <QWidget>

namespace redoweave::ui {

class ChartTimeline;

/// The controls that set a ChartTimeline's range, pan it and return it to the present. The timeline must outlive it.
class TimeBar final : public QWidget {
    Q_OBJECT

public:
    explicit TimeBar(ChartTimeline& timeline);
};

} // namespace redoweave::ui
