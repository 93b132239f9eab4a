#include "ui/canvas/PictureExport.h"

#include "engine/platform/File.h"
#include "ui/canvas/Scene.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QSvgGenerator>

namespace redoweave::ui {
namespace {

void draw(QPaintDevice& device, const Scene& scene, const QRectF& area, double scale) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.scale(scale, scale);
    painter.translate(-area.topLeft());
    painter.fillRect(area, colors().canvas);
    scene.paintPicture(painter);
}

} // namespace

void exportPicture(const Scene& scene, const std::filesystem::path& file) {
    const QRectF area = scene.itemsBoundingRect().adjusted(-24, -24, 24, 24).toAlignedRect();
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (file.extension() == ".svg") {
        QSvgGenerator drawing;
        drawing.setOutputDevice(&bytes);
        drawing.setSize(area.size().toSize());
        drawing.setViewBox(QRectF({}, area.size()));
        drawing.setTitle("Redoweave");
        draw(drawing, scene, area, 1);
    } else {
        constexpr double longestSide = 6000;
        const double scale = std::min(2.0, longestSide / std::max(area.width(), area.height()));
        QImage image((area.size() * scale).toSize(), QImage::Format_RGB32);
        image.fill(colors().canvas);
        draw(image, scene, area, scale);
        image.save(&bytes, "PNG");
    }
    replaceFile(file, bytes.data().toStdString());
}

} // namespace redoweave::ui
