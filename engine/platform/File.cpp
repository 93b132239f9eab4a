#include "engine/platform/File.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Storage.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace redoweave {
namespace {

Descriptor openOrThrow(const std::filesystem::path& path, int flags, mode_t permissions = 0600) {
    Descriptor descriptor(::open(path.c_str(), flags | O_CLOEXEC, permissions));
    throwFileErrorIf(!descriptor, path);
    return descriptor;
}

/// Gives `file` the old file's group and mode. If the group cannot be kept, the new group gets no more than others had.
bool takePermissions(const Descriptor& file, const struct stat& old) {
    const bool sameGroup = ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
    const mode_t allowed = sameGroup ? 0777 : 0707 | ((old.st_mode & S_IRWXO) << 3U);
    return ::fchmod(file.get(), old.st_mode & allowed) == 0;
}

int flagsOf(File::Mode mode) {
    if (mode == File::Mode::Read) {
        return O_RDONLY;
    }
    return mode == File::Mode::Create ? O_RDWR | O_CREAT : O_RDWR;
}

} // namespace

Descriptor::~Descriptor() {
    if (m_number >= 0) {
        ::close(m_number);
    }
}

File::File(std::filesystem::path path, Mode mode)
    : m_path(std::move(path)), m_descriptor(openOrThrow(m_path, flagsOf(mode))) {}

File::File(std::filesystem::path path, Descriptor descriptor)
    : m_path(std::move(path)), m_descriptor(std::move(descriptor)) {}

std::optional<File> File::ifThere(std::filesystem::path path) {
    Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    throwFileErrorIf(!descriptor && errno != ENOENT, path);
    return descriptor ? std::optional<File>(std::in_place, std::move(path), std::move(descriptor)) : std::nullopt;
}

File File::temporary(const std::filesystem::path& folder) {
    std::string name = (folder / "spool.XXXXXX").string();
    Descriptor descriptor(::mkostemp(name.data(), O_CLOEXEC));
    throwFileErrorIf(!descriptor, folder);
    ::unlink(name.c_str());
    return {folder, std::move(descriptor)};
}

std::size_t File::read(std::uint64_t offset, std::span<char> into) const {
    std::size_t done = 0;
    while (done < into.size()) {
        const ssize_t got = ::pread(descriptor(), &into[done], into.size() - done, static_cast<off_t>(offset + done));
        if (got == 0) {
            break;
        }
        throwFileErrorIf(got < 0 && errno != EINTR, m_path);
        done += got > 0 ? static_cast<std::size_t>(got) : 0;
    }
    return done;
}

void File::write(std::uint64_t offset, std::string_view bytes) {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t put =
            ::pwrite(m_descriptor.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        throwFileErrorIf(put < 0 && errno != EINTR, m_path);
        done += put > 0 ? static_cast<std::size_t>(put) : 0;
    }
}

void File::resize(std::uint64_t size) {
    throwFileErrorIf(::ftruncate(m_descriptor.get(), static_cast<off_t>(size)) != 0, m_path);
}

void File::sync() {
    throwFileErrorIf(::fdatasync(m_descriptor.get()) != 0, m_path);
}

std::uint64_t File::size() const {
    struct stat status {};
    throwFileErrorIf(::fstat(descriptor(), &status) != 0, m_path);
    return static_cast<std::uint64_t>(status.st_size);
}

void throwFileError(const std::filesystem::path& path) {
    const int reason = errno;
    throw Error(reason == ENOSPC || reason == EDQUOT
                    ? notices::diskFull(path)
                    : notices::fileFailed(path, std::generic_category().message(reason)));
}

std::string readFile(const std::filesystem::path& path) {
    const File file(path, File::Mode::Read);
    std::string bytes(file.size(), '\0');
    bytes.resize(file.read(0, bytes));
    return bytes;
}

void replaceFile(const std::filesystem::path& path, std::string_view bytes) {
    std::error_code ignored;
    std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
    real = real.empty() ? path : real;
    // No two running threads have the same id, in one process or in several.
    const std::filesystem::path draft = real.string() + "." + std::to_string(::gettid()) + ".new";
    try {
        struct stat old {};
        const bool replaces = ::stat(real.c_str(), &old) == 0;
        const Descriptor created(
            ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, replaces ? 0600 : 0666));
        throwFileErrorIf(!created || (replaces && !takePermissions(created, old)), path);
        File file(draft, File::Mode::ReadWrite);
        file.write(0, bytes);
        file.sync();
        throwFileErrorIf(::rename(draft.c_str(), real.c_str()) != 0, path);
    } catch (const Error&) {
        ::unlink(draft.c_str());
        throw;
    }
    syncFolder(real.parent_path());
}

void createPrivateFolder(const std::filesystem::path& folder) {
    std::error_code ignored;
    if (std::filesystem::is_directory(folder, ignored)) {
        return;
    }
    const std::filesystem::path parent = std::filesystem::absolute(folder).parent_path();
    createPrivateFolder(parent);
    throwFileErrorIf(::mkdir(folder.c_str(), 0700) != 0 &&
                         (errno != EEXIST || !std::filesystem::is_directory(folder, ignored)),
                     folder);
    syncFolder(parent);
}

void syncFolder(const std::filesystem::path& folder) {
    throwFileErrorIf(::fsync(openOrThrow(folder, O_RDONLY | O_DIRECTORY).get()) != 0, folder);
}

} // namespace redoweave
