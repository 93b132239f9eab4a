#pragma once

#include "ui/document/Pieces.h"

#include <QListWidget>

namespace redoweave::ui {

/// The list of element kinds or of templates that can be dragged onto the canvas.
class Palette final : public QListWidget {
    Q_OBJECT

public:
    enum class Contents { Nodes, Templates };

    explicit Palette(Contents contents);

    [[nodiscard]] QMimeData* mimeData(const QList<QListWidgetItem*>& dragged) const override;

signals:
    /// Both are emitted on a double click or Enter.
    void entryChosen(const redoweave::ui::PaletteEntry& entry);
    void templateChosen(const redoweave::Topology& piece);

protected:
    void startDrag(Qt::DropActions actions) override;

private:
    void addKinds();
    void addTemplates();

    Contents m_contents;
};

/// The kind of element or the template in a drag from a palette.
std::optional<PaletteEntry> draggedEntry(const QMimeData& content);
std::optional<Topology> draggedTemplate(const QMimeData& content);

} // namespace redoweave::ui
