#pragma once

#include "engine/model/Lcr.h"

#include <filesystem>
#include <functional>
#include <map>
#include <vector>

namespace redoweave::sqlite {

/// Watches the file of an idle apply, which keeps no connection to it, for being deleted or put back from a backup.
/// While the file stays as it is, that costs two calls of stat(). Used by one thread.
class RestoreWatch {
public:
    /// `positions` are those that the target has committed. `checkInterrupt` may be null.
    RestoreWatch(std::filesystem::path file, std::map<StreamId, Scn> positions, std::function<void()> checkInterrupt);
    ~RestoreWatch();
    RestoreWatch(const RestoreWatch&) = delete;
    RestoreWatch& operator=(const RestoreWatch&) = delete;

    /// As Target::replaced(). Before it returns true it blocks until the file has come to rest, since an apply that
    /// wrote to a backup which is still being copied would damage it.
    bool replaced();

private:
    enum class Finding { Current, Behind, Unreadable };

    [[nodiscard]] std::vector<std::int64_t> version() const;
    [[nodiscard]] Finding look() const;

    std::filesystem::path m_file;
    std::map<StreamId, Scn> m_positions;
    std::function<void()> m_checkInterrupt;
    std::vector<std::int64_t> m_version; ///< The inodes, sizes and ctimes of the file and its log at the last look.
};

/// Whether `stored` lacks a stream of `known`, or has a lower SCN for one.
bool isBehind(const std::map<StreamId, Scn>& stored, const std::map<StreamId, Scn>& known);

} // namespace redoweave::sqlite
