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
constexpr std::array roles{Role::Source, Role::Relay, Role::Target};

Role roleInRow(int row) {
    return roles.at(static_cast<std::size_t>(row));
}

} // namespace

Palette::Palette(QWidget* parent) : QListWidget(parent) {
    setAccessibleName(tr("Palette"));
    setLook(this, "palette");
    setIconSize({24, 24});
    setDragDropMode(DragOnly);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const QStringList purposes{tr("A database whose changes are captured."),
                               tr("A queue on the way, with no database. It passes changes on to many."),
                               tr("A database to which changes are applied. It is created if it is missing.")};
    for (const Role role : roles) {
        const Tone tone = role == Role::Relay ? &Colors::muted : &Colors::accent;
        auto* entry = new QListWidgetItem(themedIcon(roleIcon(role), tone), roleName(role), this);
        entry->setToolTip(purposes[row(entry)]);
    }
    auto* more = new QListWidgetItem(themedIcon("template"), tr("Template"), this);
    more->setFlags(more->flags() & ~Qt::ItemIsDragEnabled);
    more->setToolTip(tr("Adds nodes that are already wired in one of the usual ways."));
    viewport()->setCursor(Qt::OpenHandCursor);
    const auto offerTemplates = [this, more](const QListWidgetItem* entry) {
        if (entry == more) {
            emit templatesWanted(viewport()->mapToGlobal(visualItemRect(more).topRight()));
        }
    };
    connect(this, &QListWidget::itemClicked, this, offerTemplates);
    connect(this, &QListWidget::itemActivated, this, offerTemplates);
    connect(this, &QListWidget::itemActivated, this, [this, more](const QListWidgetItem* entry) {
        if (entry != more) {
            emit chosen(roleInRow(row(entry)));
        }
    });
}

QMimeData* Palette::mimeData(const QList<QListWidgetItem*>& dragged) const {
    auto* content = new QMimeData;
    content->setData(roleFormat, QByteArray::number(row(dragged.constFirst())));
    return content;
}

void Palette::startDrag(Qt::DropActions /*actions*/) {
    const Role role = roleInRow(currentRow());
    const QRectF area = geometry::card.adjusted(-8, -4, 8, 6);
    QPixmap picture((area.size() * devicePixelRatioF()).toSize());
    picture.setDevicePixelRatio(devicePixelRatioF());
    picture.fill(colors().canvas);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(-area.topLeft());
    paintCard(painter, {.role = role, .name = roleName(role), .mark = markOf(redoweave::State::Stopped)},
              Emphasis::Selected);
    painter.end();

    auto* drag = new QDrag(this);
    drag->setMimeData(mimeData({currentItem()}));
    drag->setPixmap(picture);
    drag->setHotSpot(-area.topLeft().toPoint());
    drag->exec(Qt::CopyAction);
}

std::optional<Role> draggedRole(const QMimeData& content) {
    bool isNumber = false;
    const uint row = content.data(roleFormat).toUInt(&isNumber);
    return isNumber && row < roles.size() ? std::optional(roles.at(row)) : std::nullopt;
}

} // namespace redoweave::ui
