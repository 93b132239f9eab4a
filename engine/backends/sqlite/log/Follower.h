#pragma once

#include "engine/backends/sqlite/log/WalCommit.h"
#include "engine/base/Notice.h"
#include "engine/spi/Gap.h"

#include <algorithm>
#include <deque>
#include <optional>

namespace redoweave::sqlite {

/// When capture keeps the application from resetting or removing a log that has not been copied.
enum class Locking {
    WhileBusy, ///< While much is written, or connections come and go.
    Always,    ///< Unless the application wants the file for itself.
    Never,
};

/// One way of getting an application's commits as pages. CommitFeed chooses among them. For the capture's thread.
class Follower {
public:
    /// Commits were missed although the file was watched. That is routine for a follower that holds no lock.
    enum class Miss {
        None,
        Commits,
        Doubtful, ///< What wrote the file may not have been SQLite.
    };

    struct Taken {
        std::deque<WalCommit> commits;
        std::optional<GapCause> lost; ///< Why the follower has let go.
        std::exception_ptr failure;   ///< For GapCause::Failure.
        Miss miss = Miss::None;
        std::optional<Notice> obstacle; ///< Why later commits, which there may be, cannot be had yet.

        /// No commit follows these, and another follower must go on.
        [[nodiscard]] bool ends() const { return lost || miss != Miss::None; }
        void append(Taken next) {
            std::ranges::move(next.commits, std::back_inserter(commits));
            next.commits = std::move(commits);
            *this = std::move(next);
        }
    };

    virtual ~Follower() = default;

    [[nodiscard]] virtual const File& database() const = 0;
    /// Hands over every commit that was made before this call and has not been taken yet.
    virtual Taken take() = 0;
    /// Whether the database file is still as it was before the first commit that the follower has.
    [[nodiscard]] virtual bool fileIsUnchanged() = 0;
};

} // namespace redoweave::sqlite
