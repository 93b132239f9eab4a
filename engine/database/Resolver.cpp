#include "engine/database/Resolver.h"

#include "engine/database/RowRace.h"
#include "engine/support/notices/Networks.h"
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

    std::optional<Notice> conflict =
        !m_handlers.empty() && sharesRows() ? writeShared(change, treatment) : writeOrResolve(change, treatment);
    if (!conflict && change.operation == Operation::Delete && m_context.entangled) {
        noteDeleted(change.before);
    }
    return conflict;
}

std::optional<Notice> Resolver::writeShared(const RowChange& change, Treatment treatment) {
    const Outcome weighed = weighAgainstUnseen(change);
    Outcome outcome = weighed;
    if (!weighed.settled && change.operation == Operation::Update) {
        outcome = decideUpdate(change, weighed.biases);
    } else if (!weighed.settled && change.operation == Operation::Insert) {
        if (followsMissedDelete(change)) {
            outcome = lose(change);
        } else if (!weighed.biases.empty() || !m_context.terms.missed.empty()) {
            outcome = meetRowWithKey(change, treatment);
        }
    }
    std::optional<Notice> conflict = outcome.settled ? outcome.conflict : writeOrResolve(change, treatment);
    if (!conflict && weighed.mustLeave && !ranksAlike(m_writer.rowWithKey(change.after), *weighed.mustLeave)) {
        return notices::changesCrossed(m_writer.table(), m_writer.describe(change.after), m_origin);
    }
    return conflict;
}

/// Whether two versions of a row agree in all the columns that a handler ranks.
bool Resolver::ranksAlike(const StoredRow& left, const StoredRow& right) const {
    if (left.values().empty() || right.values().empty()) {
        return left.values().empty() == right.values().empty();
    }
    return std::all_of(m_handlers.all().begin(), m_handlers.all().end(), [&](const Handlers::Handler& handler) {
        return !handler.by || std::all_of(handler.decided.begin(), handler.decided.end(),
                                          [&](std::size_t i) { return left.values()[i] == right.values()[i]; });
    });
}

std::optional<Notice> Resolver::writeOrResolve(const RowChange& change, Treatment treatment) {
    std::optional<Notice> conflict = m_writer.write(change);
    const bool uncopied = conflict && notices::rowMissing.matches(*conflict) &&
                          (treatment == Treatment::Lenient || treatment == Treatment::Sparse) &&
                          !m_context.terms.cyclic;
    return conflict && !m_handlers.empty() && !uncopied ? resolve(change, *conflict) : conflict;
}

bool Resolver::keepsNoRecordOf(const RowChange& change) {
    if (m_handlers.empty() || !sharesRows()) {
        return true;
    }
    UnseenChanges* unseen = m_context.terms.unseen;
    return change.operation == Operation::Insert && m_context.terms.missed.empty() &&
           (unseen == nullptr || (unseen->ofRow(change).empty() && !takesValueTakenBack(change)));
}

/// Its biases are empty unless the change crosses one of this node's. Where the nodes could end up different, that is a
/// conflict until a person decides.
Resolver::Outcome Resolver::weighAgainstUnseen(const RowChange& change) {
    const Terms& terms = m_context.terms;
    if (terms.unseen == nullptr) {
        return {};
    }
    const Row& row = change.before.empty() ? change.after : change.before;
    const bool asked = terms.consent || terms.fallback;
    std::vector<UnseenChange> unseen = terms.unseen->ofRow(change);
    if (!asked && takesValueTakenBack(change)) {
        return {true, notices::uniqueValueCrossed(m_writer.table(), m_writer.describe(row), m_origin)};
    }
    if (unseen.empty()) {
        return {};
    }
    const std::vector<Scn> superseded = m_context.log.superseded(*change.table, row, terms.unseen->stream());
    const RowRace race(m_handlers, change, std::move(unseen), superseded,
                       m_context.log.isContested(*change.table, row));
    if (!asked && !race.columnLeftBehind().empty()) {
        return {true, notices::addedColumnCrossed(m_writer.table(), m_writer.describe(row), m_origin,
                                                  race.columnLeftBehind())};
    }
    if (!asked && race.followsMerge()) {
        return {true, notices::changesCrossed(m_writer.table(), m_writer.describe(row), m_origin)};
    }
    if (race.isContest()) {
        m_context.log.noteContested(*change.table, row, terms.now);
    }
    if (race.superseded() != superseded) {
        m_context.log.noteSuperseded(*change.table, row, terms.unseen->stream(), race.superseded(), terms.now);
    }
    if (race.fate() == RowRace::Fate::Loses) {
        return lose(change);
    }
    const bool doubtful = !asked && race.dependsOnOrder() && m_context.entangled;
    const StoredRow before = doubtful ? m_writer.rowWithKey(row) : StoredRow();
    Outcome outcome = race.fate() == RowRace::Fate::Replaces ? replaceRow(change) : Outcome{.biases = race.biases()};
    outcome.mustLeave = doubtful ? std::optional(before) : std::nullopt;
    return outcome;
}

bool Resolver::takesValueTakenBack(const RowChange& change) {
    if (change.after.empty() || !m_handlers.rowMethod()) {
        return false;
    }
    if (!m_uniqueColumns) {
        m_uniqueColumns = m_writer.uniqueColumns();
    }
    const auto isSet = [&](std::size_t i) { return change.before.empty() || change.before[i] != change.after[i]; };
    return std::any_of(m_uniqueColumns->begin(), m_uniqueColumns->end(), [&](const std::vector<std::size_t>& columns) {
        return columns != change.table->key() && std::any_of(columns.begin(), columns.end(), isSet) &&
               m_context.terms.unseen->tookBack(*change.table, columns, change.after);
    });
}

/// Whether a third node has deleted the row that an insert brings, and that delete wins at the insert's origin.
bool Resolver::followsMissedDelete(const RowChange& change) {
    const std::optional<std::size_t> rank = m_handlers.rowRank();
    if (!rank && m_handlers.rowMethod() != ConflictMethod::Additive) {
        return false;
    }
    const StoredRow deleted = m_context.log.rankOfMissedDelete(*change.table, change.after, m_context.terms);
    return !deleted.values().empty() && !(rank && m_handlers.outranks(change.after[*rank], deleted.values().front()));
}

void Resolver::noteDeleted(const Row& row) {
    const TableShape& table = m_writer.shape();
    if (const std::optional<std::size_t> rank = m_handlers.rowRank(); rank && row[*rank].known()) {
        // Several origins may each have deleted it, as each last had it.
        if (const StoredRow known = m_context.log.rankOfDeleted(table, row);
            known.values().empty() || m_handlers.outranks(row[*rank], known.values().front())) {
            m_context.log.noteDeleted(table, row, row[*rank], m_context.terms);
        }
    } else if (m_handlers.rowMethod() == ConflictMethod::Additive) {
        m_context.log.noteDeleted(table, row, Value(), m_context.terms);
    }
}

Resolver::Outcome Resolver::lose(const RowChange& change) {
    const StoredRow current = m_writer.rowWithKey(change.before.empty() ? change.after : change.before);
    if (current.values().empty() && change.operation == Operation::Delete) {
        return {};
    }
    const Handlers::Handler& handler = m_handlers.all()[m_handlers.rowIndex().value()];
    const ConflictKind kind = change.before.empty()      ? ConflictKind::Uniqueness
                              : change.after.empty()     ? ConflictKind::Delete
                              : current.values().empty() ? ConflictKind::MissingRow
                                                         : ConflictKind::Update;
    record(kind, {{{handler.method, Ruling::Winner::Current, handler.columns}}}, change, current.values());
    return {true};
}

Resolver::Outcome Resolver::replaceRow(const RowChange& change) {
    const StoredRow current = m_writer.rowWithKey(change.before);
    const std::optional<Verdict> verdict =
        current.values().empty() ? std::nullopt : m_handlers.onCollision(change.after, current.values(), false);
    if (!verdict) {
        return {};
    }
    record(ConflictKind::Update, *verdict, change, current.values());
    return {true, turn(current.values(), verdict->row)};
}

/// An insert that has to wait for its key would let a later change of its transaction meet the wrong row.
Resolver::Outcome Resolver::meetRowWithKey(const RowChange& change, Treatment treatment) {
    const std::vector<StoredRow> rivals = m_writer.rowsClashingWith(change.after);
    return {rivals.size() == 1 && m_writer.haveSameKey(change.after, rivals.front().values()) &&
            resolveCollision(change.after, treatment != Treatment::Merge, nullptr)};
}

/// Decides an update that may conflict although the row has the old values of the columns that it changes.
Resolver::Outcome Resolver::decideUpdate(const RowChange& change, const std::vector<Handlers::Bias>& biases) {
    const bool contested = m_context.log.isContested(*change.table, change.before);
    const bool biased =
        std::any_of(biases.begin(), biases.end(), [](auto bias) { return bias != Handlers::Bias::None; });
    const StoredRow current = contested || biased ? m_writer.rowWithKey(change.before) : StoredRow();
    const std::optional<Verdict> verdict =
        current.values().empty()
            ? std::nullopt
            : m_handlers.onUpdate(change.before, change.after, current.values(), contested, biases);
    if (!verdict) {
        return {};
    }
    record(ConflictKind::Update, *verdict, change, current.values());
    return {true, turn(current.values(), verdict->row)};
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
