#pragma once

#include "ui/session/EngineRequest.h"

#include <deque>

namespace redoweave::ui {

struct LogFilter {
    std::string capture;
    std::string table; ///< Empty for all.
    QString text;      ///< Searched for in the redo and undo SQL, ignoring case.

    bool operator==(const LogFilter&) const = default;
};

/// Pages through a capture's archived changes in either direction, with asynchronous ReadLog commands. The engine reads
/// only forwards, so an older page is found by reading ever longer SCN ranges that end where the current page begins.
/// The Monitor must outlive it.
class LogPager final : public QObject {
    Q_OBJECT

public:
    /// A page ends with the first ReadLog answer that reaches either limit.
    static constexpr std::size_t pageEntries = 500;
    static constexpr std::size_t pageBytes = 4U << 20U;

    struct Line {
        std::uint64_t number = 0; ///< Unique for the pager's lifetime.
        LogEntry entry;
    };

    explicit LogPager(Monitor& monitor);

    /// Empties the page.
    void setFilter(LogFilter filter);
    [[nodiscard]] const LogFilter& filter() const { return m_filter; }

    void showOldest();
    void showOlder();
    void showNewer();
    void showNewest();
    void follow(); ///< Appends newly captured changes, and drops the oldest lines.

    /// Oldest first. The pointers are valid until the next changed().
    [[nodiscard]] std::vector<const Line*> lines() const;
    [[nodiscard]] bool hasOlder() const { return m_page.from.scn > 0 || m_page.from.part > 0; }
    [[nodiscard]] bool hasNewer() const { return m_page.next.scn < end(); }
    /// The SCN that a search has reached, while one is going on.
    [[nodiscard]] std::optional<Scn> searching() const;
    [[nodiscard]] const std::optional<Notice>& failure() const { return m_failure; }

signals:
    void changed();

private:
    /// The lines of one ReadLog answer that passed the filter.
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
        void trim(); ///< Drops the oldest parts while the rest still fills a page.
    };

    [[nodiscard]] Scn end() const;
    /// Appends one answer to `page`, up to `until`. `done` is told whether more remains before `until`.
    void extend(Page& page, Position until, const std::function<void(bool)>& done);
    void readForwards();
    void beginBackwards(Position until);
    void readBackwards(Scn stride);
    void finish(Page page);

    Monitor& m_monitor;
    EngineRequest m_request;
    LogFilter m_filter;
    Page m_page;
    Page m_found;   ///< The page being assembled.
    Page m_stretch; ///< The range being read, to be prepended to m_found.
    Scn m_reached = 0;
    std::uint64_t m_numbered = 0;
    std::optional<Notice> m_failure;
};

} // namespace redoweave::ui
