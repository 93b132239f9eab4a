#include "engine/platform/TemporaryFolder.h"

#include "engine/platform/File.h"

#include <cstdlib>

namespace redoweave {

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent, const std::string& prefix)
    : m_path(parent / (prefix + "XXXXXX")) {
    throwFileErrorIf(::mkdtemp(m_path.data()) == nullptr, parent);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

} // namespace redoweave
