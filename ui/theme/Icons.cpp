#include "ui/theme/Icons.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

#include <map>

namespace redoweave::ui {
namespace {

class TintingEngine final : public QIconEngine {
public:
    TintingEngine(QString name, Tone tone) : m_name(std::move(name)), m_tone(tone) {}

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State /*state*/) override {
        const int side = std::min(area.width(), area.height());
        QRectF square(0, 0, side, side);
        square.moveCenter(QRectF(area).center());
        paintIcon(*painter, square, m_name, mode == QIcon::Disabled ? tinted(colors().wire, 0.5F) : colors().*m_tone);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size.expandedTo({1, 1}));
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new TintingEngine(m_name, m_tone); }

private:
    QString m_name;
    Tone m_tone;
};

} // namespace

QIcon themedIcon(const QString& name, Tone tone) {
    return QIcon(new TintingEngine(name, tone));
}

void paintIcon(QPainter& painter, const QRectF& area, const QString& name, const QColor& color) {
    static std::map<QString, QSvgRenderer> renderers;
    const auto [entry, added] = renderers.try_emplace(name + color.name());
    if (QFile file(":/icons/" + name + ".svg"); added && file.open(QIODevice::ReadOnly)) {
        entry->second.load(file.readAll().replace("#000", color.name().toLatin1()));
    }
    entry->second.render(&painter, area);
}

} // namespace redoweave::ui
