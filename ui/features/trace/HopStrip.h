#pragma once

#include <QWidget>

namespace redoweave::ui {

class Workspace;

/// The window's status line, which names the slowest hop and its cause. The Workspace must outlive it.
class HopStrip final : public QWidget {
    Q_OBJECT

public:
    explicit HopStrip(Workspace& workspace);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::string m_element;
};

} // namespace redoweave::ui
