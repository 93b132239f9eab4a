#include "ui/theme/Theme.h"

#include <QApplication>
#include <QFile>
#include <QFont>
#include <QPalette>

#include <array>

namespace redoweave::ui {
namespace {

constexpr Colors light{.card = QColor(0xFF, 0xFF, 0xFF),
                       .canvas = QColor(0xF4, 0xF5, 0xF7),
                       .text = QColor(0x1C, 0x21, 0x28),
                       .muted = QColor(0x59, 0x63, 0x6E),
                       .wire = QColor(0x7A, 0x84, 0x90),
                       .border = QColor(0xDC, 0xE0, 0xE5),
                       .accent = QColor(0x0B, 0x62, 0xD6),
                       .good = QColor(0x17, 0x75, 0x3A),
                       .warning = QColor(0x8F, 0x5F, 0x00),
                       .error = QColor(0xC4, 0x26, 0x2E),
                       .draft = QColor(0x7A, 0x3E, 0xC8)};
constexpr Colors dark{.card = QColor(0x22, 0x26, 0x2D),
                      .canvas = QColor(0x16, 0x19, 0x1E),
                      .text = QColor(0xE6, 0xEA, 0xF0),
                      .muted = QColor(0x9A, 0xA5, 0xB1),
                      .wire = QColor(0x7A, 0x84, 0x90),
                      .border = QColor(0x38, 0x3E, 0x48),
                      .accent = QColor(0x6C, 0xB0, 0xFF),
                      .good = QColor(0x52, 0xC7, 0x7A),
                      .warning = QColor(0xE3, 0xB3, 0x41),
                      .error = QColor(0xFF, 0x80, 0x78),
                      .draft = QColor(0xC9, 0xA7, 0xFF)};

constexpr std::array<QRgb, seriesCount> lightSeries{0x2F6FDE, 0x0E9384, 0xDD6B12, 0x8B4FD8,
                                                    0xCF3E8A, 0x6B8E13, 0x1593C4, 0x96613A};
constexpr std::array<QRgb, seriesCount> darkSeries{0x6CA6FF, 0x3CCBB8, 0xFFA057, 0xBB94FF,
                                                   0xF583BC, 0xA9CC4E, 0x5CCDF5, 0xCFA07C};

Scheme schemeInUse = Scheme::Light;

QPalette paletteOf(const Colors& c) {
    QPalette palette(c.card, c.card);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, c.wire);
    }
    palette.setColor(QPalette::Base, c.card);
    palette.setColor(QPalette::AlternateBase, c.canvas);
    palette.setColor(QPalette::ToolTipBase, c.card);
    palette.setColor(QPalette::PlaceholderText, c.wire);
    palette.setColor(QPalette::Highlight, c.accent);
    palette.setColor(QPalette::HighlightedText, c.card);
    palette.setColor(QPalette::Link, c.accent);
    return palette;
}

QString styleSheetOf(const Colors& c) {
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    // Replacement is by substring, so "@errorTint" must come before "@error".
    const std::initializer_list<std::pair<const char*, QColor>> names{{"@errorTint", tinted(c.error, 0.1F)},
                                                                      {"@warningTint", tinted(dark.warning, 0.16F)},
                                                                      {"@draftTint", tinted(c.draft, 0.1F)},
                                                                      {"@tint", tinted(c.accent)},
                                                                      {"@hover", tinted(c.wire)},
                                                                      {"@outline", tinted(c.wire, 0.45F)},
                                                                      {"@strong", c.accent.darker(112)},
                                                                      {"@card", c.card},
                                                                      {"@canvas", c.canvas},
                                                                      {"@text", c.text},
                                                                      {"@muted", c.muted},
                                                                      {"@wire", c.wire},
                                                                      {"@border", c.border},
                                                                      {"@accent", c.accent},
                                                                      {"@warning", c.warning},
                                                                      {"@error", c.error}};
    for (const auto& [name, color] : names) {
        sheet.replace(name, color.name());
    }
    return sheet;
}

} // namespace

void applyScheme(Scheme scheme) {
    schemeInUse = scheme;
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        QFont font = QApplication::font();
        font.setFamilies({"Inter", font.family(), "Noto Sans CJK SC"});
        font.setPointSizeF(std::max(font.pointSizeF(), 9.75));
        QApplication::setFont(font);
    }
    QApplication::setPalette(paletteOf(colors()));
    qApp->setStyleSheet(styleSheetOf(colors()));
}

Scheme currentScheme() {
    return schemeInUse;
}

const Colors& colors() {
    return schemeInUse == Scheme::Dark ? dark : light;
}

QColor seriesColor(std::size_t index) {
    const auto& series = schemeInUse == Scheme::Dark ? darkSeries : lightSeries;
    return {series.at(index % series.size())};
}

QColor tinted(const QColor& color, float strength) {
    const QColor& card = colors().card;
    const auto mixed = [strength](float base, float top) { return base + (top - base) * strength; };
    return QColor::fromRgbF(mixed(card.redF(), color.redF()), mixed(card.greenF(), color.greenF()),
                            mixed(card.blueF(), color.blueF()));
}

} // namespace redoweave::ui
