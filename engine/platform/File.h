#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace redoweave {

/// Owns a file descriptor, and closes it on destruction.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number = -1;
};

/// An open file that is read and written by offset. Calls block, may come from any thread, and throw Error.
///
/// Never open a SQLite database or its -shm file with this class: closing any descriptor of such a file drops every
/// POSIX lock that SQLite holds on it in this process.
class File {
public:
    enum class Mode { Read, ReadWrite, Create };

    /// A newly created file has mode 0600.
    File(std::filesystem::path path, Mode mode);
    /// Adopts an open descriptor. `path` is used only to name the file in errors.
    File(std::filesystem::path path, Descriptor descriptor);
    /// Opens a file for reading. Nothing where there is none.
    static std::optional<File> ifThere(std::filesystem::path path);
    /// An unlinked file in `folder`, whose space is freed when it is closed.
    static File temporary(const std::filesystem::path& folder);

    /// Returns how much was read, which is less than asked only at the end of the file.
    [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> into) const;
    void write(std::uint64_t offset, std::string_view bytes);
    void resize(std::uint64_t size);
    void sync();

    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    [[nodiscard]] int descriptor() const { return m_descriptor.get(); }

private:
    std::filesystem::path m_path;
    Descriptor m_descriptor;
};

/// Throws the Error that `errno` stands for.
[[noreturn]] void throwFileError(const std::filesystem::path& path);
inline void throwFileErrorIf(bool failed, const std::filesystem::path& path) {
    if (failed) {
        throwFileError(path);
    }
}

std::string readFile(const std::filesystem::path& path);

/// Replaces a file's contents atomically and durably. Follows a symbolic link, and keeps the old permissions.
void replaceFile(const std::filesystem::path& path, std::string_view bytes);

/// Creates a folder and its missing parents with mode 0700, and syncs their directory entries.
void createPrivateFolder(const std::filesystem::path& folder);

/// Syncs a folder, so that its directory entries survive a power cut.
void syncFolder(const std::filesystem::path& folder);

} // namespace redoweave
