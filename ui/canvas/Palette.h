#pragma once

#include "ui/document/Pieces.h"

#include <QListWidget>

namespace redoweave::ui {

/// A list of things to drag onto the canvas.
class Palette final : public QListWidget {
    Q_OBJECT

public:
    enum class Stock { Nodes, Templates };

    explicit Palette(Stock stock, QWidget* parent = nullptr);

    [[nodiscard]] QMimeData* mimeData(const QList<QListWidgetItem*>& dragged) const override;

signals:
    /// By a double click or Enter.
    void kindChosen(redoweave::ui::Stencil kind);
    void templateChosen(const redoweave::Topology& piece);

protected:
    void startDrag(Qt::DropActions actions) override;

private:
    void addKinds();
    void addTemplates();

    Stock m_stock;
};

/// The kind of element or the template in a drag from a palette.
std::optional<Stencil> draggedKind(const QMimeData& content);
std::optional<Topology> draggedTemplate(const QMimeData& content);

} // namespace redoweave::ui
