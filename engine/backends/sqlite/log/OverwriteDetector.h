#pragma once

#include "engine/backends/sqlite/log/LiveDatabase.h"
#include "engine/platform/FileStatus.h"

namespace redoweave::sqlite {

/// Detects that a database file was written past SQLite, as by copying a backup over it.
///
/// In WAL mode only a checkpoint writes the file, and each checkpoint shows in the -shm file before its first write. So
/// the detector keeps a baseline of the file from one checkpoint to the next. `live` must outlive it. Not thread-safe:
/// it runs under WalTailer's mutex. It owns no heap memory, so that Watchdog can copy it to another process.
class OverwriteDetector {
public:
    enum class Finding {
        Nothing,
        Touched,     ///< The file's mtime has changed, but neither its size nor its first and last 32 KB.
        Overwritten, ///< The content has changed, or the file was written while nobody had it open.
    };

    explicit OverwriteDetector(const LiveDatabase& live) : m_live(&live) {}

    /// Must see the -shm header after each checkpoint, before a reset of the log can erase the checkpoint's trace.
    void note(const WalIndex& index);
    /// Remembers the log's newest frame. Once that frame is checkpointed, the file must have its page.
    void expect(const WalPosition& position, PageNumber number, std::string_view page);
    /// Makes the file the new baseline, just after our own checkpoint of `index` has written it.
    void adopt(const WalIndex& index);
    /// Does what expect() does, for frames that nobody has copied: it reads the newest checkpointed page from the log.
    void expectCheckpointed(const WalIndex& index);
    /// Compares the file with the baseline. The file becomes the baseline if there is none, or if it was only touched.
    /// `justClosed` says that a connection has been open since the last check, so that only the content counts.
    Finding check(bool justClosed = false);
    /// While the tailer makes new connections wait, a connection that shows in the locks has not used the file yet.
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

    const LiveDatabase* m_live;
    std::pair<std::uint64_t, std::uint32_t> m_lastCheckpoint; ///< Its salt and frame.
    bool m_excluding = false;
    std::optional<Baseline> m_baseline;
    std::optional<Expected> m_expected;
};

} // namespace redoweave::sqlite
