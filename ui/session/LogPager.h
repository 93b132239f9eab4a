#pragma once

#include "ui/session/Request.h"

#include <deque>

namespace redoweave::ui {

struct LogFilter {
    std::string capture;
    std::string table; ///< Empty for all.
    QString text;      ///< To be found in the redo or undo SQL, in either case.

    bool operator==(const LogFilter&) const = default;
};

/// One page of a capture's log at a time, in either direction. The engine reads only forwards, so an older page is
/// found by reading ever longer stretches that end where this one begins.
class LogPager final : public QObject {
    Q_OBJECT

public:
    /// A page ends with the first of the engine's answers that brings it to either of these.
    static constexpr std::size_t pageEntries = 500;
    static constexpr std::size_t pageBytes = 4U << 20U;

    struct Line {
        std::uint64_t number = 0; ///< No two lines ever share one.
        LogEntry entry;
    };

    explicit LogPager(Monitor& monitor, QObject* parent = nullptr);

    /// Empties the page.
    void setFilter(LogFilter filter);
    [[nodiscard]] const LogFilter& filter() const { return m_filter; }

    void showOldest();
    void showOlder();
    void showNewer();
    void showNewest();
    /// Adds what has been captured since, and lets the oldest lines go.
    void follow();

    /// Oldest first. They last until the next change.
    [[nodiscard]] std::vector<const Line*> lines() const;
    [[nodiscard]] bool hasOlder() const { return m_page.from.scn > 0 || m_page.from.part > 0; }
    [[nodiscard]] bool hasNewer() const { return m_page.next.scn < end(); }
    /// The SCN that a search has reached, while one is going on.
    [[nodiscard]] std::optional<Scn> searching() const;
    [[nodiscard]] const std::optional<Notice>& failure() const { return m_failure; }

signals:
    void changed();

private:
    /// What passed the filter of one answer.
    struct Part {
        Position from;
        std::vector<Line> lines;
        std::size_t bytes = 0;
    };

    struct Page {
        Position from;
        Position next;
        std::deque<Part> parts;

        [[nodiscard]] bool isFull(std::size_t firstPart = 0) const;
        /// Drops the oldest parts that it can do without.
        void trim();
    };

    [[nodiscard]] Scn end() const;
    /// Reads one answer onto the end of `page`, without what follows `until`. `done` hears if there is more.
    void extend(Page& page, Position until, const std::function<void(bool)>& done);
    void readForwards();
    void beginBackwards(Position until);
    void readBackwards(Scn stride);
    void finish(Page page);

    Monitor& m_monitor;
    Request m_request;
    LogFilter m_filter;
    Page m_page;
    Page m_found;   ///< The page being sought.
    Page m_stretch; ///< What is being read to go before m_found.
    Scn m_reached = 0;
    std::uint64_t m_numbered = 0;
    std::optional<Notice> m_failure;
};

} // namespace redoweave::ui
