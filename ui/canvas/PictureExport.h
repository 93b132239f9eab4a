#pragma once

#include <filesystem>

namespace redoweave::ui {

class Scene;

/// Exports the whole scene without grid or selection: as SVG if `file` ends in .svg, else as PNG. Throws Error.
void exportPicture(const Scene& scene, const std::filesystem::path& file);

} // namespace redoweave::ui
