#pragma once

#include <filesystem>

namespace redoweave::ui {

class Scene;

/// Writes all that the canvas holds, with no grid and no selection: as SVG where the name ends in .svg, and otherwise
/// as PNG. Throws Error.
void exportPicture(const Scene& scene, const std::filesystem::path& file);

} // namespace redoweave::ui
