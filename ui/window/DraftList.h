#pragma once

#include <QWidget>

class QToolButton;

namespace redoweave::ui {

class Workspace;

/// The toolbar's summary of what applying the draft would remove, restart, add and rename. It shortens its text to fit,
/// and a click lists every element. The Workspace must outlive it.
class DraftList final : public QWidget {
public:
    explicit DraftList(Workspace& workspace);

    /// A line for each kind of change, with up to `most` names, or only a count if `most` is 0.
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
