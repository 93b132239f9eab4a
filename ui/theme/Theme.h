#pragma once

#include <QColor>

namespace redoweave::ui {

enum class Scheme { Light, Dark };

/// The key under which the choice of scheme is remembered.
constexpr const char* darkThemeSetting = "darkTheme";

struct Colors {
    QColor card;
    QColor canvas;
    QColor text;
    QColor muted;
    QColor wire;
    QColor border;
    QColor accent;
    QColor good;
    QColor warning;
    QColor error;
};

/// One of the colours, whichever scheme is in use when it is painted.
using Tone = QColor Colors::*;

/// Restyles the whole application. Widgets that paint themselves hear of it as a palette change.
void applyScheme(Scheme scheme);
Scheme currentScheme();
const Colors& colors();

constexpr std::size_t seriesCount = 8;

/// The colour that a wire shares with its lines in the charts.
QColor seriesColor(std::size_t index);

/// A pale wash of `color` on a card.
QColor tinted(const QColor& color, float strength = 0.12F);

} // namespace redoweave::ui
