#pragma once

#include <filesystem>
#include <string>

namespace redoweave {

/// A new folder with mode 0700, which the destructor removes with all that is in it. Thread-safe.
class TemporaryFolder {
public:
    /// The name is `prefix` and six random characters. Throws Error.
    TemporaryFolder(const std::filesystem::path& parent, const std::string& prefix);
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] std::filesystem::path path() const { return m_path; }

private:
    std::string m_path;
};

} // namespace redoweave
