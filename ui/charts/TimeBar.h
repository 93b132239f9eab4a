#pragma once

#include <QWidget>

namespace redoweave::ui {

class Timeline;

/// The buttons that choose a timeline's length, move it, and bring it back to the present.
class TimeBar final : public QWidget {
    Q_OBJECT

public:
    explicit TimeBar(Timeline& timeline);
};

} // namespace redoweave::ui
