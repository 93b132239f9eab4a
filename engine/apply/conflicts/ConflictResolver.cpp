#include "engine/apply/conflicts/ConflictResolver.h"

#include "engine/apply/conflicts/UnseenIndex.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"

#include <algorithm>

namespace redoweave {

ConflictResolver::ConflictResolver(const Context& context, RowWriter& writer, std::string origin)
    : m_context(context), m_origin(std::move(origin)), m_writer(writer),
      m_policy(context.apply.conflicts, writer.shape(), context.transaction.fallback) {}

std::optional<Notice> ConflictResolver::write(const RowChange& change, WriteMode mode) {
    if (isCopy(mode)) {
        std::optional<Notice> conflict = m_writer.copy(change.after);
        return conflict && resolveCollision(change.after, false, [&] { return m_writer.insert(change.after); })
                   ? std::nullopt
                   : conflict;
    }
    if (mode == WriteMode::Merge && change.operation == Operation::Insert &&
        identifies(change.table->key(), change.after) && m_writer.equalsRowWithKey(change.after).value_or(false)) {
        return std::nullopt;
    }

    std::optional<Notice> conflict =
        !m_policy.empty() && sharesRows() ? writeShared(change, mode) : writeOrResolve(change, mode);
    if (!conflict && change.operation == Operation::Delete && m_context.originsShareRows) {
        noteDeleted(change.before);
    }
    return conflict;
}

std::optional<Notice> ConflictResolver::writeShared(const RowChange& change, WriteMode mode) {
    const Outcome weighed = weighAgainstUnseen(change);
    Outcome outcome = weighed;
    if (!weighed.settled && change.operation == Operation::Update) {
        outcome = decideUpdate(change, weighed.biases);
    } else if (!weighed.settled && change.operation == Operation::Insert) {
        if (followsMissedDelete(change)) {
            outcome = discardLoser(change);
        } else if (!weighed.biases.empty() || !m_context.transaction.missed.empty()) {
            outcome = resolveDuplicateKey(change, mode);
        }
    }
    std::optional<Notice> conflict = outcome.settled ? outcome.conflict : writeOrResolve(change, mode);
    if (!conflict && weighed.mustLeave && !ranksAlike(m_writer.rowWithKey(change.after), *weighed.mustLeave)) {
        return notices::changesCrossed(m_writer.table(), m_writer.describe(change.after), m_origin);
    }
    return conflict;
}

/// Whether two versions of a row agree in all the columns that a handler ranks.
bool ConflictResolver::ranksAlike(const StoredRow& left, const StoredRow& right) const {
    if (left.values().empty() || right.values().empty()) {
        return left.values().empty() == right.values().empty();
    }
    return std::ranges::all_of(m_policy.all(), [&](const ConflictPolicy::Handler& handler) {
        return !handler.by || std::ranges::all_of(handler.decided,
                                                  [&](std::size_t i) { return left.values()[i] == right.values()[i]; });
    });
}

std::optional<Notice> ConflictResolver::writeOrResolve(const RowChange& change, WriteMode mode) {
    std::optional<Notice> conflict = m_writer.write(change);
    const bool uncopied = conflict && notices::rowMissing.matches(*conflict) &&
                          (mode == WriteMode::Lenient || mode == WriteMode::Sparse) && !m_context.transaction.cyclic;
    return conflict && !m_policy.empty() && !uncopied ? resolve(change, *conflict) : conflict;
}

bool ConflictResolver::keepsNoRecordOf(const RowChange& change) {
    if (m_policy.empty() || !sharesRows()) {
        return true;
    }
    UnseenIndex* unseen = m_context.transaction.unseen;
    return change.operation == Operation::Insert && m_context.transaction.missed.empty() &&
           (unseen == nullptr || (unseen->ofRow(change).empty() && !takesReleasedValue(change)));
}

/// Runs a RowRace if the change crosses local ones; otherwise the outcome has no biases. Where the nodes could diverge,
/// the change is a conflict until a person decides.
ConflictResolver::Outcome ConflictResolver::weighAgainstUnseen(const RowChange& change) {
    const ConflictContext& transaction = m_context.transaction;
    if (transaction.unseen == nullptr) {
        return {};
    }
    const Row& row = change.before.empty() ? change.after : change.before;
    const bool asked = transaction.consent || transaction.fallback;
    std::vector<UnseenChange> unseen = transaction.unseen->ofRow(change);
    if (!asked && takesReleasedValue(change)) {
        return {true, notices::uniqueValueCrossed(m_writer.table(), m_writer.describe(row), m_origin)};
    }
    if (unseen.empty()) {
        return {};
    }
    const std::vector<Scn> superseded = m_context.log.superseded(*change.table, row, transaction.unseen->stream());
    const bool contested = m_context.log.isContested(*change.table, row);
    const RowRace::Verdict race = RowRace(m_policy, change, std::move(unseen), superseded, contested).verdict();
    if (!asked && !race.columnLeftBehind.empty()) {
        return {true,
                notices::addedColumnCrossed(m_writer.table(), m_writer.describe(row), m_origin, race.columnLeftBehind)};
    }
    if (!asked && race.followsMerge) {
        return {true, notices::changesCrossed(m_writer.table(), m_writer.describe(row), m_origin)};
    }
    if (race.isContest) {
        m_context.log.noteContested(*change.table, row, transaction.now);
    }
    if (race.superseded != superseded) {
        m_context.log.noteSuperseded(*change.table, row, transaction.unseen->stream(), race.superseded,
                                     transaction.now);
    }
    if (race.fate == RowRace::Fate::Loses) {
        return discardLoser(change);
    }
    const bool doubtful = !asked && race.dependsOnOrder && m_context.originsShareRows;
    const StoredRow before = doubtful ? m_writer.rowWithKey(row) : StoredRow();
    Outcome outcome = race.fate == RowRace::Fate::Replaces ? replaceRow(change) : Outcome{.biases = race.biases};
    outcome.mustLeave = doubtful ? std::optional(before) : std::nullopt;
    return outcome;
}

bool ConflictResolver::takesReleasedValue(const RowChange& change) {
    if (change.after.empty() || !m_policy.rowMethod()) {
        return false;
    }
    if (!m_uniqueColumns) {
        m_uniqueColumns = m_writer.uniqueColumns();
    }
    const auto isSet = [&](std::size_t i) { return change.before.empty() || change.before[i] != change.after[i]; };
    return std::ranges::any_of(*m_uniqueColumns, [&](const std::vector<std::size_t>& columns) {
        return columns != change.table->key() && std::ranges::any_of(columns, isSet) &&
               m_context.transaction.unseen->heldAndReleased(*change.table, columns, change.after);
    });
}

/// Whether a third node has deleted the inserted row, and that delete wins at the insert's origin.
bool ConflictResolver::followsMissedDelete(const RowChange& change) {
    const std::optional<std::size_t> rank = m_policy.rowRank();
    if (!rank && m_policy.rowMethod() != ConflictMethod::Additive) {
        return false;
    }
    const StoredRow deleted = m_context.log.rankOfMissedDelete(*change.table, change.after, m_context.transaction);
    return !deleted.values().empty() && !(rank && m_policy.outranks(change.after[*rank], deleted.values().front()));
}

void ConflictResolver::noteDeleted(const Row& row) {
    const TableShape& table = m_writer.shape();
    if (const std::optional<std::size_t> rank = m_policy.rowRank(); rank && row[*rank].known()) {
        // Several origins may each have deleted it, as each last had it.
        if (const StoredRow known = m_context.log.rankOfDeleted(table, row);
            known.values().empty() || m_policy.outranks(row[*rank], known.values().front())) {
            m_context.log.noteDeleted(table, row, row[*rank], m_context.transaction);
        }
    } else if (m_policy.rowMethod() == ConflictMethod::Additive) {
        m_context.log.noteDeleted(table, row, Value(), m_context.transaction);
    }
}

ConflictResolver::Outcome ConflictResolver::discardLoser(const RowChange& change) {
    const StoredRow current = m_writer.rowWithKey(change.before.empty() ? change.after : change.before);
    if (current.values().empty() && change.operation == Operation::Delete) {
        return {};
    }
    const ConflictPolicy::Handler& handler = m_policy.all()[m_policy.rowIndex().value()];
    const ConflictKind kind = change.before.empty()      ? ConflictKind::Uniqueness
                              : change.after.empty()     ? ConflictKind::Delete
                              : current.values().empty() ? ConflictKind::MissingRow
                                                         : ConflictKind::Update;
    record(kind, {{{handler.method, HandlerDecision::Winner::Current, handler.columns}}}, change, current.values());
    return {true};
}

ConflictResolver::Outcome ConflictResolver::replaceRow(const RowChange& change) {
    const StoredRow current = m_writer.rowWithKey(change.before);
    if (current.values().empty()) {
        return {};
    }
    return carryOut(ConflictKind::Update, m_policy.onCollision(change.after, current.values(), false), change, current);
}

/// Resolves a duplicate key at once. If the insert were set aside, its transaction could go on to hit the old row.
ConflictResolver::Outcome ConflictResolver::resolveDuplicateKey(const RowChange& change, WriteMode mode) {
    const std::vector<StoredRow> rivals = m_writer.rowsClashingWith(change.after);
    return {rivals.size() == 1 && m_writer.haveSameKey(change.after, rivals.front().values()) &&
            resolveCollision(change.after, mode != WriteMode::Merge, nullptr)};
}

/// Decides an update that may conflict although the row has the old values of the columns that it changes.
ConflictResolver::Outcome ConflictResolver::decideUpdate(const RowChange& change,
                                                         const std::vector<ConflictPolicy::Bias>& biases) {
    const bool contested = m_context.log.isContested(*change.table, change.before);
    const bool biased = std::ranges::any_of(biases, [](auto bias) { return bias != ConflictPolicy::Bias::None; });
    const StoredRow current = contested || biased ? m_writer.rowWithKey(change.before) : StoredRow();
    if (current.values().empty()) {
        return {};
    }
    return carryOut(ConflictKind::Update,
                    m_policy.onUpdate(change.before, change.after, current.values(), contested, biases), change,
                    current);
}

/// Records and writes a resolution. Without one, nothing is settled.
ConflictResolver::Outcome ConflictResolver::carryOut(ConflictKind kind, const std::optional<Resolution>& resolution,
                                                     const RowChange& change, const StoredRow& current) {
    if (!resolution) {
        return {};
    }
    record(kind, *resolution, change, current.values());
    return {true, rewriteRow(current.values(), resolution->row)};
}

std::optional<Notice> ConflictResolver::resolve(const RowChange& change, const Notice& conflict) {
    const bool differs = notices::rowDiffers.matches(conflict);
    const StoredRow current = differs ? m_writer.rowWithKey(change.before) : StoredRow();
    const Row& row = current.values();
    Outcome outcome;
    if (notices::rowMissing.matches(conflict)) {
        outcome = carryOut(ConflictKind::MissingRow, decideMissing(change), change, current);
    } else if (!row.empty() && change.operation == Operation::Update) {
        outcome =
            carryOut(ConflictKind::Update, m_policy.onUpdate(change.before, change.after, row, false), change, current);
    } else if (!row.empty()) {
        outcome = carryOut(ConflictKind::Delete, m_policy.onDelete(change.before, row), change, current);
    }
    return outcome.settled ? outcome.conflict : conflict;
}

std::optional<Resolution> ConflictResolver::decideMissing(const RowChange& change) {
    const ConflictContext& transaction = m_context.transaction;
    if (!transaction.complete) {
        return std::nullopt;
    }
    const std::optional<std::size_t> rank = change.after.empty() ? std::nullopt : m_policy.rowRank();
    const StoredRow applied = rank ? m_context.log.rankOfDeleted(*change.table, change.before) : StoredRow();
    const std::optional<StoredRow> own =
        rank && transaction.deletedHere
            ? transaction.deletedHere(*change.table, change.before, change.table->columns()[*rank])
            : std::nullopt;
    Row ranks = applied.values();
    if (own) {
        ranks.push_back(own->values().front());
    }
    return m_policy.onMissing(change.before, change.after, ranks);
}

std::optional<Notice> ConflictResolver::placeRowsSetAside(WriteMode mode) {
    // Resolving may set further rows aside. After two rounds, a row that still does not fit is a conflict.
    for (int round = 0; m_writer.takeRowsSetAside(); ++round) {
        while (const std::optional<RowWriter::Collision> collision = m_writer.placeRows()) {
            const auto& [row, moved, place] = *collision;
            // To discard an update, its row would have to go back to values that another change may have taken since.
            const bool decidable = round < 2 && !(moved && m_policy.rowMethod() == ConflictMethod::Discard);
            if (mode != WriteMode::Lenient &&
                !(decidable && resolveCollision(row.values(), mode != WriteMode::Merge && !moved, place))) {
                return notices::rowDuplicate(m_writer.table(), m_writer.describe(row.values()));
            }
        }
    }
    return std::nullopt;
}

/// Writes `row` only if it beats every row that it collides with. Those are deleted, or updated if of the same key.
bool ConflictResolver::resolveCollision(const Row& row, bool mayAdd, const std::function<bool()>& place) {
    std::vector<StoredRow> rivals = m_policy.rowMethod() ? m_writer.rowsClashingWith(row) : std::vector<StoredRow>();
    if (rivals.empty() && m_policy.rowMethod()) {
        rivals.push_back(m_writer.rowWithKey(row));
    } // A key that nothing enforces.
    if (rivals.empty() || rivals.front().values().empty()) {
        return false;
    }
    std::ranges::stable_partition(rivals,
                                  [&](const StoredRow& rival) { return !m_writer.haveSameKey(row, rival.values()); });
    const bool replacesLast = m_writer.haveSameKey(row, rivals.back().values());

    const RowChange change{Operation::Insert, &m_writer.shape(), 0, {}, row};
    std::vector<Resolution> resolutions;
    for (const StoredRow& rival : rivals) {
        const std::optional<Resolution> resolution =
            m_policy.onCollision(row, rival.values(), mayAdd && replacesLast && rivals.size() == 1);
        if (!resolution) {
            return false;
        }
        if (resolution->decisions.front().winner == HandlerDecision::Winner::Current) {
            record(ConflictKind::Uniqueness, *resolution, change, rival.values());
            return true;
        }
        resolutions.push_back(*resolution);
    }
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        record(ConflictKind::Uniqueness, resolutions[i], change, rivals[i].values());
        if (rewriteRow(rivals[i].values(), replacesLast && i + 1 == rivals.size() ? resolutions[i].row : Row())) {
            return false;
        }
    }
    return replacesLast || place();
}

std::optional<Notice> ConflictResolver::rewriteRow(const Row& from, const Row& to) {
    const Operation operation = from.empty() ? Operation::Insert : to.empty() ? Operation::Delete : Operation::Update;
    return from == to ? std::nullopt : m_writer.write({operation, &m_writer.shape(), 0, from, to});
}

void ConflictResolver::record(ConflictKind kind, const Resolution& resolution, const RowChange& change,
                              const Row& current) {
    for (const HandlerDecision& decision : resolution.decisions) {
        m_context.log.add(m_origin, m_context.transaction, kind, decision, change, current);
        if (decision.winner != HandlerDecision::Winner::Both && !current.empty() && sharesRows()) {
            m_context.log.noteContested(*change.table, current, m_context.transaction.now);
        }
    }
}

} // namespace redoweave
