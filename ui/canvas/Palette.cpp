#include "ui/canvas/Palette.h"

#include "ui/canvas/Geometry.h"
#include "ui/canvas/Painting.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Widgets.h"

#include <QDrag>
#include <QMimeData>
#include <QPainter>

#include <array>

namespace redoweave::ui {
namespace {

constexpr const char* roleFormat = "application/x-redoweave-role";
constexpr const char* templateFormat = "application/x-redoweave-template";
constexpr std::array roles{Role::Source, Role::Relay, Role::Target};

std::optional<std::size_t> rowIn(const QMimeData& content, const char* format, std::size_t rows) {
    bool isNumber = false;
    const std::size_t row = content.data(format).toUInt(&isNumber);
    return isNumber && row < rows ? std::optional(row) : std::nullopt;
}

/// Shows the piece's cards and wires under the cursor, which holds the first card.
void illustrate(QDrag& drag, const Topology& piece, double pixelRatio) {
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
        paintCard(painter, {.role = role, .name = roleName(role), .mark = markOf(redoweave::State::Stopped)},
                  Emphasis::Selected);
        painter.restore();
    }
    painter.end();
    drag.setPixmap(picture);
    drag.setHotSpot(((placeOf(piece.nodes.front().name) - area.topLeft()) * scale).toPoint());
}

} // namespace

Palette::Palette(Stock stock, QWidget* parent) : QListWidget(parent), m_stock(stock) {
    setLook(this, "palette");
    setDragDropMode(DragOnly);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setCursor(Qt::OpenHandCursor);
    if (stock == Stock::Nodes) {
        addRoles();
    } else {
        addTemplates();
    }
}

void Palette::addRoles() {
    setObjectName("nodes");
    setAccessibleName(tr("Palette"));
    setIconSize({22, 22});
    constexpr int rowHeight = 34;
    const QStringList purposes{tr("A database whose changes are captured."),
                               tr("A queue on the way, with no database. It passes changes on to many."),
                               tr("A database to which changes are applied. It is created if it is missing.")};
    for (const Role role : roles) {
        const Tone tone = role == Role::Relay ? &Colors::muted : &Colors::accent;
        auto* entry = new QListWidgetItem(themedIcon(roleIcon(role), tone), roleName(role), this);
        entry->setToolTip(purposes[row(entry)]);
        entry->setSizeHint({0, rowHeight});
    }
    setFixedHeight(count() * rowHeight + 2);
    connect(this, &QListWidget::activated, this,
            [this](const QModelIndex& index) { emit roleChosen(roles.at(static_cast<std::size_t>(index.row()))); });
}

void Palette::addTemplates() {
    setObjectName("templates");
    setAccessibleName(tr("Templates"));
    setIconSize({18, 18});
    setMinimumHeight(24);
    for (const Template& pattern : templates()) {
        auto* entry = new QListWidgetItem(themedIcon(pattern.name, &Colors::accent), pattern.title, this);
        entry->setToolTip(plainTip(pattern.purpose));
        entry->setSizeHint({0, 23});
    }
    connect(this, &QListWidget::activated, this, [this](const QModelIndex& index) {
        emit templateChosen(templates().at(static_cast<std::size_t>(index.row())).piece);
    });
}

QMimeData* Palette::mimeData(const QList<QListWidgetItem*>& dragged) const {
    auto* content = new QMimeData;
    content->setData(m_stock == Stock::Nodes ? roleFormat : templateFormat,
                     QByteArray::number(row(dragged.constFirst())));
    return content;
}

void Palette::startDrag(Qt::DropActions /*actions*/) {
    auto* drag = new QDrag(this);
    drag->setMimeData(mimeData({currentItem()}));
    Topology piece = draggedTemplate(*drag->mimeData()).value_or(Topology());
    if (const std::optional<Role> role = draggedRole(*drag->mimeData())) {
        addNode(piece, *role, {});
    }
    illustrate(*drag, piece, devicePixelRatioF());
    drag->exec(Qt::CopyAction);
}

std::optional<Role> draggedRole(const QMimeData& content) {
    const std::optional<std::size_t> row = rowIn(content, roleFormat, roles.size());
    return row ? std::optional(roles.at(*row)) : std::nullopt;
}

std::optional<Topology> draggedTemplate(const QMimeData& content) {
    const std::vector<Template> all = content.hasFormat(templateFormat) ? templates() : std::vector<Template>();
    const std::optional<std::size_t> row = rowIn(content, templateFormat, all.size());
    return row ? std::optional(all[*row].piece) : std::nullopt;
}

} // namespace redoweave::ui
