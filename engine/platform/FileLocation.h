#pragma once

#include "engine/platform/File.h"

#include <optional>

/// Reads and creates files in a folder that others can write to. Calls block and throw Error. One thread at a time.
namespace redoweave {

/// Where a file is or will be. Its folder is held open, so that a symbolic link made later cannot redirect the path.
struct FileLocation {
    Descriptor folder;
    std::filesystem::path path;
};

/// Walks from `root` down to `path`, which must lie beneath it. Returns nothing if it meets a symbolic link. With
/// `create`, makes missing folders, for the owner alone unless their parent's setgid bit shares it with a group.
std::optional<FileLocation> locateBeneath(const std::filesystem::path& root, const std::filesystem::path& path,
                                          bool create);

/// Opens a regular file for reading. Anything else, such as a folder or a pipe, is not even opened, and gives nothing.
std::optional<File> openPlainFile(const FileLocation& place);

/// A new file that gets its name only in publish(). Its mode is 0600, or 0660 if the folder has the setgid bit.
class DraftFile {
public:
    /// `draftName` is used where the file system has no unnamed files, and replaces any file of that name.
    DraftFile(FileLocation place, const std::string& draftName);
    ~DraftFile();
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;

    [[nodiscard]] const FileLocation& place() const { return m_place; }
    [[nodiscard]] File& file() { return m_file; }
    /// Syncs the file and names it. Never overwrites: returns false if the name is taken. syncName() must follow.
    [[nodiscard]] bool publish();
    void syncName() const;

private:
    [[nodiscard]] Descriptor create(const std::string& draftName);
    [[nodiscard]] bool link() const;

    FileLocation m_place;
    std::string m_draftName; ///< Empty where the file system supports unnamed files (O_TMPFILE).
    File m_file;
};

} // namespace redoweave
