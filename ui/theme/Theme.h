#pragma once

#include <QColor>

/// The light and dark colour schemes. Call applyScheme() after the QApplication exists and before showing a window.
namespace redoweave::ui {

enum class Scheme { Light, Dark };

/// The QSettings key of the chosen scheme.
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
    QColor draft; ///< For edits that are not active yet, so that none looks like the engine's trouble.
};

/// Names one member of Colors. It is resolved at paint time, so it follows a change of scheme.
using Tone = QColor Colors::*;

/// Restyles the whole application. Widgets that paint themselves get a palette change event.
void applyScheme(Scheme scheme);
Scheme currentScheme();
const Colors& colors();

constexpr std::size_t seriesCount = 8;

/// The colour that a wire shares with its lines in the charts.
QColor seriesColor(std::size_t index);

/// Blends `color` into the card background. `strength` runs from 0 to 1.
QColor tinted(const QColor& color, float strength = 0.12F);

} // namespace redoweave::ui
