#pragma once

#include "engine/api/StreamProgress.h"
#include "engine/spi/Target.h"

namespace redoweave {

/// A file of what a trace needs to know of an apply's past, and the target does not keep: where the apply joined each
/// stream, which rules were on the route from then on, and which errors were deleted. Replication never depends on it,
/// so read and write failures are ignored. Not thread-safe, but another thread may open the same file to read it.
class ApplyHistory {
public:
    explicit ApplyHistory(std::filesystem::path file); ///< With an empty path, nothing is stored.

    [[nodiscard]] const std::filesystem::path& file() const { return m_file; }

    /// Records new streams and edited rules. With `followed`, the state has been tracked from step to step, so a new
    /// stream was joined just now. Otherwise it has just been read, and the stream may have been joined at any time.
    void follow(const ApplyState& state, bool followed);
    void addDeleted(const std::vector<ErrorEntry>& errors);

    /// Fills in `eras` and `deleted`.
    void complete(StreamProgress& standing, const std::string& apply) const;

private:
    void store() const;

    std::filesystem::path m_file;
    std::map<StreamId, std::vector<RuleEra>> m_eras;
    std::vector<ErrorEntry> m_deleted;
};

QueuedError queuedErrorOf(const std::string& apply, const ErrorEntry& entry);

} // namespace redoweave
