#pragma once

#include <QWidget>

namespace redoweave::ui {

class Workspace;

/// The window's status line, which names the worst holdup and its cause. The Workspace must outlive it.
class StatusLine final : public QWidget {
    Q_OBJECT

public:
    explicit StatusLine(Workspace& workspace);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::string m_element;
};

} // namespace redoweave::ui
