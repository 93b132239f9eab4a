#pragma once

#include <QWidget>

class QToolButton;

namespace redoweave::ui {

class Workspace;

/// What applying the draft would remove, restart and add. It says as much as fits, and a click lists every element.
class DraftList final : public QWidget {
public:
    explicit DraftList(Workspace& workspace);

    /// A line for each kind of change, with `most` names at most.
    [[nodiscard]] QStringList lines(int most) const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void fillMenu();

    Workspace& m_workspace;
    QToolButton* m_button;
};

} // namespace redoweave::ui
