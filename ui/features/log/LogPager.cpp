#include "ui/features/log/LogPager.h"

#include "ui/session/Workspace.h"

namespace redoweave::ui {
namespace {

constexpr Position noEnd{std::numeric_limits<Scn>::max(), 0};
constexpr Scn firstStride = 128;

bool mentions(const std::string& sql, const QString& text) {
    return text.isEmpty() || QString::fromStdString(sql).contains(text, Qt::CaseInsensitive);
}

} // namespace

bool LogPager::Page::isFull(std::size_t firstPart) const {
    std::size_t entries = 0;
    std::size_t bytes = 0;
    for (std::size_t i = firstPart; i < parts.size(); ++i) {
        entries += parts[i].lines.size();
        bytes += parts[i].bytes;
    }
    return entries >= pageEntries || bytes >= pageBytes;
}

void LogPager::Page::trim() {
    while (isFull(1)) {
        parts.pop_front();
        from = parts.front().from;
    }
}

LogPager::LogPager(Monitor& monitor) : m_monitor(monitor), m_request(monitor) {}

void LogPager::setFilter(LogFilter filter) {
    m_request.cancel();
    m_filter = std::move(filter);
    m_failure.reset();
    finish({});
}

Scn LogPager::end() const {
    const CaptureStatus* capture = statusIn(m_monitor.snapshot().captures, m_filter.capture);
    return capture != nullptr ? capture->scn : 0;
}

void LogPager::extend(Page& page, Position until, const std::function<void(bool)>& done) {
    m_reached = page.next.scn;
    const command::ReadLog command{m_filter.capture, page.next, m_filter.table};
    m_request.ask(command, [this, &page, until, done](JobResult<LogPage> outcome) {
        m_failure = outcome.failure;
        if (m_failure) {
            emit changed();
            return;
        }
        Part part{page.next};
        const Scn last = until.part > 0 ? until.scn + 1 : until.scn;
        for (LogEntry& entry : outcome.value.entries) {
            const std::string undo = entry.undo.value_or("");
            if (entry.scn <= last && (mentions(entry.redo, m_filter.text) || mentions(undo, m_filter.text))) {
                entry.where = {};
                part.bytes += entry.redo.size() + undo.size();
                part.lines.push_back({++m_numbered, std::move(entry)});
            }
        }
        const Position next = outcome.value.next;
        const bool more = next > page.next && next < until && next.scn < outcome.value.end;
        page.next = std::max(page.next, std::min(next, until));
        if (!part.lines.empty()) {
            page.parts.push_back(std::move(part));
        }
        done(more);
    });
}

void LogPager::showOldest() {
    m_found = {};
    readForwards();
}

void LogPager::showNewer() {
    m_found = {m_page.next, m_page.next};
    readForwards();
}

void LogPager::readForwards() {
    extend(m_found, noEnd, [this](bool more) {
        if (more && !m_found.isFull()) {
            readForwards();
        } else if (m_found.parts.empty() && m_found.from == m_page.next) {
            m_page.next = m_found.next;
            finish(std::move(m_page));
        } else {
            finish(std::move(m_found));
        }
    });
    emit changed();
}

void LogPager::follow() {
    if (m_request.isPending() || m_failure || !hasNewer()) {
        return;
    }
    const Position before = m_page.next;
    extend(m_page, noEnd, [this, before](bool more) {
        m_page.trim();
        // When far behind, as under heavy load, reading forwards would never catch up, so jump to the end.
        if (more && m_filter.text.isEmpty() && m_filter.table.empty() &&
            end() - std::min(end(), m_page.next.scn) > std::max<Scn>(4 * (m_page.next.scn - before.scn), pageEntries)) {
            showNewest();
        } else {
            emit changed();
        }
    });
}

void LogPager::showOlder() {
    beginBackwards(m_page.from);
}

void LogPager::showNewest() {
    beginBackwards({end(), 0});
}

void LogPager::beginBackwards(Position until) {
    m_found = {until, until};
    const Position from{until.scn - std::min(until.scn, firstStride), 0};
    m_stretch = {from, from};
    readBackwards(firstStride);
}

void LogPager::readBackwards(Scn stride) {
    extend(m_stretch, m_found.from, [this, stride](bool more) {
        m_stretch.trim();
        if (more) {
            readBackwards(stride);
            return;
        }
        std::move(m_stretch.parts.rbegin(), m_stretch.parts.rend(), std::front_inserter(m_found.parts));
        m_found.from = m_stretch.from;
        m_found.trim();
        if (!m_found.isFull() && m_found.from.scn > 0) {
            const Position from{m_found.from.scn - std::min(m_found.from.scn, 4 * stride), 0};
            m_stretch = {from, from};
            readBackwards(4 * stride);
        } else if (m_found.parts.empty() && m_found.next == m_page.from && !m_page.parts.empty()) {
            m_page.from = m_found.from;
            finish(std::move(m_page));
        } else {
            finish(std::move(m_found));
        }
    });
    emit changed();
}

void LogPager::finish(Page page) {
    m_page = std::move(page);
    m_found = {};
    m_stretch = {};
    emit changed();
}

std::vector<const LogPager::Line*> LogPager::lines() const {
    std::vector<const Line*> all;
    for (const Part& part : m_page.parts) {
        appendAll(all, pointersTo(part.lines));
    }
    return all;
}

std::optional<Scn> LogPager::searching() const {
    return m_request.isPending() ? std::optional(m_reached) : std::nullopt;
}

} // namespace redoweave::ui
