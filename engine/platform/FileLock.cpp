#include "engine/platform/FileLock.h"

#include <sys/file.h>

#include <cerrno>

namespace redoweave {
namespace {

bool take(const File& file, int how) {
    while (::flock(file.descriptor(), how) != 0) {
        if (errno == EWOULDBLOCK) {
            return false;
        }
        throwFileErrorIf(errno != EINTR, file.path());
    }
    return true;
}

} // namespace

void lockFile(const File& file) {
    take(file, LOCK_EX);
}

bool tryLockFile(const File& file) {
    return take(file, LOCK_EX | LOCK_NB);
}

} // namespace redoweave
