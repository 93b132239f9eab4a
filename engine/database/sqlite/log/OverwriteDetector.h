#pragma once

#include "engine/database/sqlite/log/FileStatus.h"
#include "engine/database/sqlite/log/LiveDatabase.h"

namespace redoweave::sqlite {

/// Notices that a database file was written past SQLite, as by copying a backup over it.
///
/// In WAL mode only a checkpoint writes the file, and each checkpoint shows in the -shm file before its first write. So
/// the detector keeps a baseline of the file from one checkpoint to the next.
class OverwriteDetector {
public:
    enum class Finding {
        Nothing,
        Touched,     ///< Its time has changed, though neither its size nor its ends have.
        Overwritten, ///< Its content has changed, or it was written while nobody had it open.
    };

    explicit OverwriteDetector(const LiveDatabase& live) : m_live(live) {}

    /// Must be given each checkpoint's header before the log may be reset, which erases the trace of it.
    void note(const WalIndex& index);
    /// Is given the newest frame of the log. Once that is checkpointed, the file must have the page.
    void expect(const WalPosition& position, PageNumber number, std::string_view page);
    /// Takes the file as it is, just after our own checkpoint of `index` has written it.
    void adopt(const WalIndex& index);
    /// Takes a baseline if there is none. A file that was only touched becomes the new one.
    Finding check();
    /// While new connections wait, one that shows has not used the file yet.
    void noteExclusion(bool excluding) { m_excluding = excluding; }

private:
    struct Baseline {
        FileStatus status;
        std::uint64_t sample = 0;
    };

    struct Expected {
        WalPosition position;
        PageNumber page = 0;
        std::size_t size = 0;
        std::uint64_t hash = 0;
    };

    [[nodiscard]] Baseline measure() const;
    [[nodiscard]] bool lacksExpectedPage(const WalIndex& index) const;

    const LiveDatabase& m_live;
    std::pair<std::uint64_t, std::uint32_t> m_lastCheckpoint; ///< Its salt and frame.
    bool m_excluding = false;
    std::optional<Baseline> m_baseline;
    std::optional<Expected> m_expected;
};

} // namespace redoweave::sqlite
