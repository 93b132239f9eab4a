#include "engine/backends/sqlite/target/RowidKeeper.h"

#include "engine/backends/sqlite/Notices.h"

#include <fmt/core.h>

#include <utility>

namespace redoweave::sqlite {

RowidKeeper::RowidKeeper(WriterContext& context, const TableSql& sql, const TableShape& shape, const StreamInfo& stream,
                         const ApplySpec& apply)
    : m_database(context.database), m_sql(sql), m_table(shape.name()), m_rowidStates(context, stream.origin),
      m_active(!stream.messages && apply.originColumn.empty() && !sql.locator().empty() &&
               hasHiddenRowids(m_database, m_table)),
      m_state(m_active ? m_rowidStates.stateOf(m_table) : State::Unknown) {}

void RowidKeeper::setState(State state) {
    if (std::exchange(m_state, state) != state) {
        m_rowidStates.set(m_table, state);
    }
}

const RowidStates::RowidNeeds& RowidKeeper::needs() {
    return m_needs ? *m_needs : m_needs.emplace(m_rowidStates.needsOf(m_table));
}

void RowidKeeper::note(const RowChange& change, bool copied) {
    if (m_state == State::Begun && change.oldRowid) {
        // Equal rows cannot be told apart, so the rows that the copy has yet to reach are moved above all others.
        if (copied && m_sql.key().empty() && needs().policy == Policy::Displace) {
            sql::run(m_database, fmt::format("UPDATE OR ABORT {0} SET {1} = {1} + (1 << 48) WHERE {1} < 1 << 47",
                                             m_sql.table(), m_sql.locator()));
        }
        setState(State::Kept);
    } else if (!change.oldRowid && !change.after.empty() && (m_state == State::Begun || m_state == State::Kept)) {
        setState(!copied && needs().referenced ? State::Stale : State::Unkept);
    }
}

std::optional<std::int64_t> RowidKeeper::find(const Row& row, std::int64_t guess) {
    const bool keyed = m_sql.keyEnforced() && identifies(m_sql.key(), row) &&
                       std::ranges::all_of(m_sql.key(), [&](std::size_t i) { return row[i].known(); });
    Uses uses(row.size(), 0);
    for (std::size_t i = 0; i < row.size(); ++i) {
        const bool inKey = std::ranges::count(m_sql.key(), i) > 0;
        uses[i] = static_cast<char>(keyed ? (inKey ? ByKey : 0) : (row[i].known() ? ByValue | Exactly : 0));
    }
    sql::Statement& statement = m_database.cached(m_sql.rowidOfOne(uses));
    statement.reset();
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (uses[i] != 0) {
            statement.bind(static_cast<int>(i + 1), row[i]);
        }
    }
    statement.bind(m_sql.guessParameter(), Value::ofInteger(guess));
    statement.step();
    const Value found = statement.value(0);
    statement.reset();
    return found.type == ValueType::Integer ? std::optional(found.integer) : std::nullopt;
}

bool RowidKeeper::isTaken(std::int64_t rowid) {
    sql::Statement& row =
        m_database.cached(fmt::format("SELECT 1 FROM {} WHERE {} = ?", m_sql.table(), m_sql.locator()));
    return sql::hasRow(row.with(rowid));
}

void RowidKeeper::move(std::int64_t from, std::int64_t to) {
    sql::runCached(m_database,
                   fmt::format("UPDATE OR ABORT {0} SET {1} = ? WHERE {1} = ?", m_sql.table(), m_sql.locator()), to,
                   from);
}

/// Past the last row, or before the first where no rowid is left there.
std::int64_t RowidKeeper::spareRowid() {
    const auto end = [&](const char* function) {
        return m_database.integer(fmt::format("SELECT {}({}) FROM {}", function, m_sql.locator(), m_sql.table()));
    };
    const std::int64_t last = end("max");
    return last < INT64_MAX ? last + 1 : std::max(end("min"), INT64_MIN + 1) - 1;
}

std::optional<Notice> RowidKeeper::place(const RowChange& change, const WriteResult& written) {
    if (!m_active || !change.oldRowid || change.operation == Operation::Delete) {
        return std::nullopt;
    }
    if (const std::optional<std::int64_t> found =
            written.insertedAs ? written.insertedAs : find(change.after, presentRowidOf(*change.oldRowid))) {
        return renumber(*found, change.rowid, written);
    }
    if (written.maybeAside) {
        m_deferred.emplace_back(StoredRow(change.after), change.rowid);
    }
    return std::nullopt;
}

std::optional<Notice> RowidKeeper::renumber(std::int64_t from, std::int64_t to, const WriteResult& written) {
    if (const auto placed = m_displaced.extract(from)) {
        m_spares.erase(placed.mapped());
    }
    if (from == to) {
        return std::nullopt;
    }
    const bool taken = isTaken(to);
    const bool disturbs = taken || !written.insertedAs;
    if (disturbs && needs().policy == Policy::Yield) {
        setState(State::Stale);
        return std::nullopt;
    }
    // Each node may be copying from the other, and the two would only swap their numbers.
    if (disturbs && needs().policy == Policy::Agree && written.copied) {
        if (written.insertedAs) {
            sql::run(m_database, fmt::format("DELETE FROM {} WHERE {} = ?", m_sql.table(), m_sql.locator()), from);
        }
        return notices::rowidTaken(m_table, needs().index);
    }
    if (taken) {
        const std::int64_t spare = spareRowid();
        move(to, spare);
        if (const auto again = m_displaced.extract(to); !written.copied) {
            m_spares[m_displaced[spare] = again ? again.mapped() : to] = spare;
        }
    }
    move(from, to);
    return std::nullopt;
}

std::optional<Notice> RowidKeeper::finish() {
    for (const auto& [row, rowid] : std::exchange(m_deferred, {})) {
        if (const std::optional<std::int64_t> found = find(row.values(), rowid)) {
            renumber(*found, rowid, {found});
        }
    }
    m_spares.clear();
    const auto stays = [&](const auto& row) { return needs().policy == Policy::Agree && isTaken(row.first); };
    const bool collided = std::ranges::any_of(std::exchange(m_displaced, {}), stays);
    return collided ? std::optional(notices::rowidTaken(m_table, needs().index)) : std::nullopt;
}

} // namespace redoweave::sqlite
