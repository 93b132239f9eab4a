#include "ui/canvas/Palette.h"

#include "engine/spi/Backend.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Painting.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QDrag>
#include <QMimeData>
#include <QPainter>

namespace redoweave::ui {
namespace {

constexpr const char* roleFormat = "application/x-redoweave-role";
constexpr const char* templateFormat = "application/x-redoweave-template";

std::optional<std::size_t> rowIn(const QMimeData& content, const char* format, std::size_t rows) {
    bool isNumber = false;
    const std::size_t row = content.data(format).toUInt(&isNumber);
    return isNumber && row < rows ? std::optional(row) : std::nullopt;
}

/// Draws the piece's cards and wires as the drag image, with the first card under the cursor.
void setDragImage(QDrag& drag, const Topology& piece, double pixelRatio) {
    const auto placeOf = [&piece](const std::string& node) {
        const CanvasPoint place = named(piece.nodes, node)->position.value_or(CanvasPoint());
        return QPointF(place.x, place.y);
    };
    QRectF area;
    for (const NodeSpec& node : piece.nodes) {
        area |= geometry::card.adjusted(-8, -4, 8, 6).translated(placeOf(node.name));
    }
    const double scale = piece.nodes.size() > 1 ? 0.5 : 1;
    QPixmap picture((area.size() * scale * pixelRatio).toSize());
    picture.setDevicePixelRatio(pixelRatio);
    picture.fill(colors().canvas);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(scale, scale);
    painter.translate(-area.topLeft());
    for (const PropagationSpec& wire : piece.propagations) {
        painter.strokePath(
            geometry::wirePath(placeOf(wire.from) + geometry::outPort, placeOf(wire.to) + geometry::inPort),
            QPen(colors().wire, 2));
    }
    for (const NodeSpec& node : piece.nodes) {
        const Role role = roleOf(piece, node);
        painter.save();
        painter.translate(placeOf(node.name));
        paintCard(painter,
                  {.role = role,
                   .name = roleName(role),
                   .mark = markOf(redoweave::State::Stopped),
                   .icon = iconOf(piece, node)},
                  Emphasis::Selected);
        painter.restore();
    }
    painter.end();
    drag.setPixmap(picture);
    drag.setHotSpot(((placeOf(piece.nodes.front().name) - area.topLeft()) * scale).toPoint());
}

} // namespace

Palette::Palette(Contents contents) : m_contents(contents) {
    setLook(this, "palette");
    setIconSize({18, 18});
    setDragDropMode(DragOnly);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setCursor(Qt::OpenHandCursor);
    if (contents == Contents::Nodes) {
        addKinds();
    } else {
        addTemplates();
    }
}

void Palette::addKinds() {
    setObjectName("nodes");
    setAccessibleName(tr("Palette"));
    constexpr int rowHeight = 26;
    const auto add = [this](const char* icon, Tone tone, const QString& title, const QString& purpose) {
        auto* entry = new QListWidgetItem(themedIcon(icon, tone), title, this);
        entry->setToolTip(plainTip(purpose));
        entry->setSizeHint({0, rowHeight});
    };
    add("source", &Colors::accent, roleName(Role::Source), tr("A database whose changes are captured."));
    add("relay", &Colors::muted, roleName(Role::Relay),
        tr("A queue on the way, with no database. It passes changes on to many."));
    add("target", &Colors::accent, roleName(Role::Target),
        tr("A database to which changes are applied. It is created if it is missing."));
    for (const PaletteEntry& entry : paletteEntries()) {
        if (const Backend* backend = entry.backend) {
            add(backend->form.icon, &Colors::accent, backend->label, Text::tr(backend->form.purpose));
        }
    }
    add("queue", &Colors::muted, tr("Queue"),
        tr("A further queue, with wires and limits of its own. Drop it on a node."));
    add("client", &Colors::accent, tr("Client"),
        tr("Takes users' messages out for another program. Drop it on a node or a queue."));
    setFixedHeight(count() * rowHeight + 2);
    connect(this, &QListWidget::activated, this, [this](const QModelIndex& index) {
        emit entryChosen(paletteEntries().at(static_cast<std::size_t>(index.row())));
    });
}

void Palette::addTemplates() {
    setObjectName("templates");
    setAccessibleName(tr("Templates"));
    setMinimumHeight(24);
    for (const Template& pattern : templates()) {
        auto* entry = new QListWidgetItem(themedIcon(pattern.name, &Colors::accent), pattern.title, this);
        entry->setToolTip(plainTip(pattern.purpose));
        entry->setSizeHint({0, 22});
    }
    connect(this, &QListWidget::activated, this, [this](const QModelIndex& index) {
        emit templateChosen(templates().at(static_cast<std::size_t>(index.row())).piece);
    });
}

QMimeData* Palette::mimeData(const QList<QListWidgetItem*>& dragged) const {
    auto* content = new QMimeData;
    content->setData(m_contents == Contents::Nodes ? roleFormat : templateFormat,
                     QByteArray::number(row(dragged.constFirst())));
    return content;
}

void Palette::startDrag(Qt::DropActions /*actions*/) {
    auto* drag = new QDrag(this);
    drag->setMimeData(mimeData({currentItem()}));
    Topology piece = draggedTemplate(*drag->mimeData()).value_or(Topology());
    if (const auto entry = draggedEntry(*drag->mimeData()); entry && entry->kind < PaletteKind::Queue) {
        addNode(piece, *entry, {});
    }
    if (piece.nodes.empty()) {
        drag->setPixmap(currentItem()->icon().pixmap(28));
    } else {
        setDragImage(*drag, piece, devicePixelRatioF());
    }
    drag->exec(Qt::CopyAction);
}

std::optional<PaletteEntry> draggedEntry(const QMimeData& content) {
    const std::vector<PaletteEntry> all = paletteEntries();
    const std::optional<std::size_t> row = rowIn(content, roleFormat, all.size());
    return row ? std::optional(all[*row]) : std::nullopt;
}

std::optional<Topology> draggedTemplate(const QMimeData& content) {
    const std::vector<Template> all = content.hasFormat(templateFormat) ? templates() : std::vector<Template>();
    const std::optional<std::size_t> row = rowIn(content, templateFormat, all.size());
    return row ? std::optional(all[*row].piece) : std::nullopt;
}

} // namespace redoweave::ui
