#pragma once

#include "engine/database/Target.h"
#include "engine/model/Whereabouts.h"

namespace redoweave {

/// What a trace needs to know of an apply's past, and its target does not keep: where it joined each stream, which
/// rules stood on the way from then on, and which errors were deleted. Replication never depends on it, so a failure to
/// read or write it is passed over. Used by one thread, though any other may read the same file.
class Chronicle {
public:
    /// Without a file, it keeps nothing.
    explicit Chronicle(std::filesystem::path file);

    [[nodiscard]] const std::filesystem::path& file() const { return m_file; }

    /// A stream that is new to a ledger which has been `followed` from step to step has just been joined. In one that
    /// has only been read, it may have been joined at any time.
    void follow(const Ledger& ledger, bool followed);
    void addDeleted(const std::vector<ErrorEntry>& errors);

    /// Fills in `eras` and `deleted`.
    void complete(StreamStanding& standing, const std::string& apply) const;

private:
    void store() const;

    std::filesystem::path m_file;
    std::map<StreamId, std::vector<RuleEra>> m_eras;
    std::vector<ErrorEntry> m_deleted;
};

QueuedError queuedErrorOf(const std::string& apply, const ErrorEntry& entry);

} // namespace redoweave
