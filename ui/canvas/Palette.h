#pragma once

#include "ui/document/Edits.h"

#include <QListWidget>

namespace redoweave::ui {

/// The kinds of node, to drag onto the canvas, and the way to the templates.
class Palette final : public QListWidget {
    Q_OBJECT

public:
    explicit Palette(QWidget* parent = nullptr);

    [[nodiscard]] QMimeData* mimeData(const QList<QListWidgetItem*>& dragged) const override;

signals:
    /// By a double click or Enter.
    void chosen(redoweave::ui::Role role);
    /// `place` is on the screen.
    void templatesWanted(QPoint place);

protected:
    void startDrag(Qt::DropActions actions) override;
};

/// The role in a drag from the palette.
std::optional<Role> draggedRole(const QMimeData& content);

} // namespace redoweave::ui
