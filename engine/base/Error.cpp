#include "engine/base/Error.h"

#include "engine/base/notices/Storage.h"

#include <filesystem>

namespace redoweave {

Notice noticeOf(const std::exception& exception) {
    if (const auto* error = dynamic_cast<const Error*>(&exception)) {
        return error->notice();
    }
    if (const auto* error = dynamic_cast<const std::filesystem::filesystem_error*>(&exception)) {
        return notices::fileFailed(error->path1(), error->code().message());
    }
    return notices::unexpected(exception.what());
}

} // namespace redoweave
