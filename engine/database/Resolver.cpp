#include "engine/database/Resolver.h"

#include "engine/support/notices/Replication.h"

#include <algorithm>

namespace redoweave {

Resolver::Resolver(const Context& context, RowWriter& writer, std::string origin)
    : m_context(context), m_origin(std::move(origin)), m_writer(writer),
      m_handlers(context.apply.conflicts, writer.shape(), context.terms.fallback) {}

std::optional<Notice> Resolver::write(const RowChange& change, Treatment treatment) {
    if (isCopy(treatment)) {
        std::optional<Notice> conflict = m_writer.copy(change.after);
        return conflict && resolveCollision(change.after, false, [&] { return m_writer.insert(change.after); })
                   ? std::nullopt
                   : conflict;
    }
    if (treatment == Treatment::Merge && change.operation == Operation::Insert &&
        identifies(change.table->key(), change.after) && m_writer.equalsRowWithKey(change.after).value_or(false)) {
        return std::nullopt;
    }

    if (change.operation == Operation::Update && !m_handlers.empty() && sharesRows() &&
        m_context.log.isContested(*change.table, change.before)) {
        const StoredRow current = m_writer.rowWithKey(change.before);
        if (const std::optional<Verdict> verdict =
                current.values().empty() ? std::nullopt
                                         : m_handlers.onUpdate(change.before, change.after, current.values(), true)) {
            record(ConflictKind::Update, *verdict, change, current.values());
            return turn(current.values(), verdict->row);
        }
    }

    std::optional<Notice> conflict = m_writer.write(change);
    const bool uncopied = conflict && notices::rowMissing.matches(*conflict) &&
                          (treatment == Treatment::Lenient || treatment == Treatment::Sparse) &&
                          !m_context.terms.cyclic;
    if (conflict && !m_handlers.empty() && !uncopied) {
        conflict = resolve(change, *conflict);
    }
    if (!conflict && change.operation == Operation::Delete && m_context.entangled) {
        if (const std::optional<std::size_t> rank = m_handlers.rowRank(); rank && change.before[*rank].known()) {
            // Several origins may each have deleted it, as each last had it.
            if (const StoredRow known = m_context.log.rankOfDeleted(*change.table, change.before);
                known.values().empty() || m_handlers.outranks(change.before[*rank], known.values().front())) {
                m_context.log.noteDeleted(*change.table, change.before, *rank, m_context.terms.now);
            }
        }
    }
    return conflict;
}

std::optional<Notice> Resolver::resolve(const RowChange& change, const Notice& conflict) {
    const bool missing = notices::rowMissing.matches(conflict);
    if (!missing && !notices::rowDiffers.matches(conflict)) {
        return conflict;
    }
    const StoredRow current = missing ? StoredRow() : m_writer.rowWithKey(change.before);
    const bool update = change.operation == Operation::Update;
    std::optional<Verdict> verdict;
    if (missing) {
        verdict = judgeMissing(change);
    } else if (!current.values().empty()) {
        verdict = update ? m_handlers.onUpdate(change.before, change.after, current.values(), false)
                         : m_handlers.onDelete(change.before, current.values());
    }
    if (!verdict) {
        return conflict;
    }
    record(missing  ? ConflictKind::MissingRow
           : update ? ConflictKind::Update
                    : ConflictKind::Delete,
           *verdict, change, current.values());
    return turn(current.values(), verdict->row);
}

std::optional<Verdict> Resolver::judgeMissing(const RowChange& change) {
    const Terms& terms = m_context.terms;
    if (!terms.complete) {
        return std::nullopt;
    }
    const std::optional<std::size_t> rank = change.after.empty() ? std::nullopt : m_handlers.rowRank();
    const StoredRow applied = rank ? m_context.log.rankOfDeleted(*change.table, change.before) : StoredRow();
    const std::optional<StoredRow> own =
        rank && terms.deletedHere ? terms.deletedHere(*change.table, change.before, change.table->columns()[*rank])
                                  : std::nullopt;
    Row ranks = applied.values();
    if (own) {
        ranks.push_back(own->values().front());
    }
    return m_handlers.onMissing(change.before, change.after, ranks);
}

std::optional<Notice> Resolver::placeRowsSetAside(Treatment treatment) {
    return m_writer.placeRowsSetAside(treatment == Treatment::Lenient,
                                      [&](const Row& row, bool moved, const std::function<bool()>& place) {
                                          // To discard an update, its row would have to go back to values that another
                                          // change may have taken since.
                                          return !(moved && m_handlers.rowMethod() == ConflictMethod::Discard) &&
                                                 resolveCollision(row, treatment != Treatment::Merge && !moved, place);
                                      });
}

/// The row comes in only if it wins against every row that is in its way. Those then go, or become it.
bool Resolver::resolveCollision(const Row& row, bool mayAdd, const std::function<bool()>& place) {
    std::vector<StoredRow> rivals = m_handlers.rowMethod() ? m_writer.rowsClashingWith(row) : std::vector<StoredRow>();
    if (rivals.empty() && m_handlers.rowMethod()) {
        rivals.push_back(m_writer.rowWithKey(row));
    } // A key that nothing enforces.
    if (rivals.empty() || rivals.front().values().empty()) {
        return false;
    }
    std::stable_partition(rivals.begin(), rivals.end(),
                          [&](const StoredRow& rival) { return !m_writer.haveSameKey(row, rival.values()); });
    const bool replacesLast = m_writer.haveSameKey(row, rivals.back().values());

    const RowChange change{Operation::Insert, &m_writer.shape(), 0, {}, row};
    std::vector<Verdict> verdicts;
    for (const StoredRow& rival : rivals) {
        const std::optional<Verdict> verdict =
            m_handlers.onCollision(row, rival.values(), mayAdd && replacesLast && rivals.size() == 1);
        if (!verdict) {
            return false;
        }
        if (verdict->rulings.front().winner == Ruling::Winner::Current) {
            record(ConflictKind::Uniqueness, *verdict, change, rival.values());
            return true;
        }
        verdicts.push_back(*verdict);
    }
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        record(ConflictKind::Uniqueness, verdicts[i], change, rivals[i].values());
        if (turn(rivals[i].values(), replacesLast && i + 1 == rivals.size() ? verdicts[i].row : Row())) {
            return false;
        }
    }
    return replacesLast || place();
}

std::optional<Notice> Resolver::turn(const Row& from, const Row& to) {
    const Operation operation = from.empty() ? Operation::Insert : to.empty() ? Operation::Delete : Operation::Update;
    return from == to ? std::nullopt : m_writer.write({operation, &m_writer.shape(), 0, from, to});
}

void Resolver::record(ConflictKind kind, const Verdict& verdict, const RowChange& change, const Row& current) {
    for (const Ruling& ruling : verdict.rulings) {
        m_context.log.add(m_origin, m_context.terms, kind, ruling, change, current);
        if (ruling.winner != Ruling::Winner::Both && !current.empty() && sharesRows()) {
            m_context.log.noteContested(*change.table, current, m_context.terms.now);
        }
    }
}

} // namespace redoweave
