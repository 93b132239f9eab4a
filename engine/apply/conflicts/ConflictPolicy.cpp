#include "engine/apply/conflicts/ConflictPolicy.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/model/Decimal.h"

#include <algorithm>
#include <cmath>
#include <compare>

namespace redoweave {
namespace {

using Winner = HandlerDecision::Winner;

/// As SQLite sorts values under BINARY.
std::partial_ordering order(const Value& left, const Value& right) {
    const auto rank = [](const Value& value) { return isNumber(value) ? ValueType::Integer : value.type; };
    if (rank(left) != rank(right)) {
        return rank(left) <=> rank(right);
    }
    return isNumber(left) ? numberOf(left) <=> numberOf(right) : std::partial_ordering(left.bytes <=> right.bytes);
}

/// `current` plus the step from `before` to `after`, where NULL counts as 0. Nothing for text, or on overflow.
std::optional<Value> added(const Value& current, const Value& before, const Value& after) {
    bool whole = true;
    for (const Value& value : {current, before, after}) {
        if (!isNumber(value) && value.type != ValueType::Null) {
            return std::nullopt;
        }
        whole = whole && value.type != ValueType::Real;
    }
    const long double sum = numberOf(current) + (numberOf(after) - numberOf(before));
    std::int64_t exact = 0;
    if (!whole) {
        return std::isnan(sum) ? std::nullopt : std::optional(Value::ofReal(static_cast<double>(sum)));
    }
    return __builtin_sub_overflow(after.integer, before.integer, &exact) ||
                   __builtin_add_overflow(current.integer, exact, &exact)
               ? std::nullopt
               : std::optional(Value::ofInteger(exact));
}

/// Like added(), in exact decimal arithmetic. `resolution` owns the result's text.
std::optional<Value> addedExactly(const Value& current, const Value& before, const Value& after,
                                  Resolution& resolution) {
    const auto numberIn = [](const Value& value) {
        return Decimal::of(value.type == ValueType::Null ? Value::ofInteger(0) : value);
    };
    const std::optional<Decimal> start = numberIn(current);
    const std::optional<Decimal> from = numberIn(before);
    const std::optional<Decimal> to = numberIn(after);
    if (!start || !from || !to) {
        return std::nullopt;
    }
    return Value::ofText(*resolution.sums.emplace_back(std::make_shared<std::string>((*start + *to - *from).text())));
}

bool allKnown(const Row& row, const std::vector<std::size_t>& columns) {
    return std::ranges::all_of(columns, [&](std::size_t column) { return row[column].known(); });
}

} // namespace

ConflictPolicy::ConflictPolicy(const std::vector<ConflictHandler>& handlers, const TableShape& table,
                               std::optional<ConflictMethod> fallback)
    : m_key(table.key()), m_forms(table.traits().forms) {
    const std::vector<std::string>& names = table.columns();
    const auto add = [&](const ConflictHandler& spec) {
        Handler handler{spec.method, {}, spec.columns.empty()};
        for (std::size_t i = 0; i < names.size(); ++i) {
            const bool ranking = spec.ranks() && sql::folded(names[i]) == sql::folded(spec.by);
            if (handler.wholeRow || ranking ||
                std::ranges::any_of(spec.columns, [&](const std::string& name) { return sql::fits(names[i], name); })) {
                handler.columns.push_back(i);
            }
            handler.by = ranking ? i : handler.by;
        }
        std::ranges::sort(handler.columns, [&](std::size_t left, std::size_t right) {
            return sql::folded(names[left]) < sql::folded(names[right]);
        });
        if (handler.by || !spec.ranks()) {
            m_handlers.push_back(std::move(handler));
        }
    };
    for (const ConflictHandler& spec : handlers) {
        // The tables of a virtual table make sense only together.
        if ((spec.table.empty() || sql::fits(table.name(), spec.table)) && table.traits().owner.empty()) {
            add(spec);
        }
    }
    if (fallback) {
        add({.method = *fallback});
    }
    std::ranges::stable_partition(m_handlers, [](const Handler& handler) { return !handler.wholeRow; });
    // A column belongs to the first list that names it.
    std::vector<bool> claimed(names.size());
    for (Handler& handler : m_handlers) {
        for (const std::size_t column : handler.columns) {
            if (!claimed[column]) {
                handler.decided.push_back(column);
                claimed[column] = true;
            }
        }
    }
}

const ConflictPolicy::Handler* ConflictPolicy::rowHandler() const {
    return firstWhere(m_handlers, &Handler::wholeRow);
}

std::optional<std::size_t> ConflictPolicy::rowIndex() const {
    return indexWhere(m_handlers, &Handler::wholeRow);
}

std::optional<ConflictMethod> ConflictPolicy::rowMethod() const {
    return rowHandler() != nullptr ? std::optional(rowHandler()->method) : std::nullopt;
}

std::optional<std::size_t> ConflictPolicy::rowRank() const {
    return rowHandler() != nullptr ? rowHandler()->by : std::nullopt;
}

std::optional<ConflictMethod> ConflictPolicy::methodFor(std::size_t column) const {
    const Handler* found = firstWhere(m_handlers, [&](const Handler& each) { return contains(each.columns, column); });
    return found != nullptr ? std::optional(found->method) : std::nullopt;
}

std::partial_ordering ConflictPolicy::compare(std::size_t column, const Value& left, const Value& right) const {
    const std::optional<Decimal> one = isDecimal(column) ? Decimal::of(left) : std::nullopt;
    const std::optional<Decimal> other = one ? Decimal::of(right) : std::nullopt;
    return other ? std::partial_ordering(*one <=> *other) : order(left, right);
}

/// NULL loses to any value, whichever way the handler ranks.
bool ConflictPolicy::outranks(const Handler& handler, const Value& challenger, const Value& holder) const {
    if (challenger.type == ValueType::Null || holder.type == ValueType::Null) {
        return challenger.type != ValueType::Null;
    }
    return handler.method == ConflictMethod::Maximum ? compare(handler.by.value(), challenger, holder) > 0
                                                     : compare(handler.by.value(), challenger, holder) < 0;
}

bool ConflictPolicy::beats(const Handler& handler, const std::vector<std::size_t>& columns, const Row& challenger,
                           const Row& holder) const {
    const std::size_t by = handler.by.value();
    if (compare(by, challenger[by], holder[by]) != 0) {
        return outranks(handler, challenger[by], holder[by]);
    }
    const auto differing = std::ranges::find_if(columns, [&](std::size_t i) {
        return challenger[i].known() && holder[i].known() && compare(i, challenger[i], holder[i]) != 0;
    });
    return differing != columns.end() && compare(*differing, challenger[*differing], holder[*differing]) > 0;
}

std::optional<HandlerDecision> ConflictPolicy::decide(const Handler& handler, std::vector<std::size_t> columns,
                                                      const Row& before, const Row& after, const Row& current,
                                                      Resolution& resolution) const {
    Row& result = resolution.row;
    if (handler.method == ConflictMethod::Additive) {
        for (const std::size_t column : columns) {
            const std::optional<Value> sum =
                isDecimal(column) ? addedExactly(current[column], before[column], after[column], resolution)
                                  : added(current[column], before[column], after[column]);
            if (!after[column].known() || after[column] == before[column]) {
                continue;
            }
            if (compare(column, current[column], before[column]) != 0 && !sum) {
                return std::nullopt;
            }
            result[column] = compare(column, current[column], before[column]) == 0 ? after[column] : *sum;
        }
        return HandlerDecision{handler.method, Winner::Both, std::move(columns)};
    }

    bool wins = handler.method == ConflictMethod::Overwrite;
    if (handler.by) {
        if (!after[*handler.by].known() || !allKnown(after, columns)) {
            return std::nullopt;
        }
        wins = beats(handler, columns, after, current);
    }
    for (const std::size_t column : columns) {
        result[column] = wins && after[column].known() ? after[column] : current[column];
    }
    return HandlerDecision{handler.method, wins ? Winner::Incoming : Winner::Current, std::move(columns)};
}

std::optional<Resolution> ConflictPolicy::onUpdate(const Row& before, const Row& after, const Row& current,
                                                   bool contested, const std::vector<Bias>& biases) const {
    const auto changed = [&](std::size_t i) { return after[i].known() && after[i] != before[i]; };
    const auto differs = [&](std::size_t i) { return before[i].known() && compare(i, before[i], current[i]) != 0; };
    Resolution resolution{{}, current};
    std::vector<bool> conflicting(current.size());
    for (std::size_t i = 0; i < current.size(); ++i) {
        conflicting[i] = changed(i) && differs(i);
        resolution.row[i] = changed(i) ? after[i] : current[i];
    }

    for (std::size_t index = 0; index < m_handlers.size(); ++index) {
        const Handler& handler = m_handlers[index];
        const std::vector<std::size_t>& columns = handler.decided;
        const Bias bias = biases.empty() ? Bias::None : biases[index];
        bool concerned =
            bias != Bias::None || (contested && handler.method != ConflictMethod::Additive &&
                                   std::ranges::any_of(columns, changed) && std::ranges::any_of(columns, differs));
        for (const std::size_t column : columns) {
            concerned = concerned || conflicting[column];
            conflicting[column] = false;
            resolution.row[column] = bias == Bias::Loses ? current[column] : resolution.row[column];
        }
        if (!concerned) {
            continue;
        }
        std::optional<HandlerDecision> decision = bias == Bias::Loses
                                                      ? HandlerDecision{handler.method, Winner::Current, columns}
                                                      : decide(handler, columns, before, after, current, resolution);
        if (!decision) {
            return std::nullopt;
        }
        resolution.decisions.push_back(std::move(*decision));
    }
    const bool resolved = !resolution.decisions.empty() && std::ranges::count(conflicting, true) == 0;
    return resolved ? std::optional(std::move(resolution)) : std::nullopt;
}

std::optional<Resolution> ConflictPolicy::onDelete(const Row& before, const Row& current) const {
    const Handler* handler = rowHandler();
    if (handler == nullptr || (handler->by && !before[*handler->by].known())) {
        return std::nullopt;
    }
    const bool kept = handler->by ? outranks(*handler, current[*handler->by], before[*handler->by])
                                  : handler->method == ConflictMethod::Discard;
    return Resolution{{{handler->method, kept ? Winner::Current : Winner::Incoming, handler->columns}},
                      kept ? current : Row()};
}

std::optional<Resolution> ConflictPolicy::onMissing(const Row& before, const Row& after, const Row& deleted) const {
    const Handler* handler = rowHandler();
    if (handler == nullptr) {
        return std::nullopt;
    }
    if (after.empty()) {
        return Resolution{{{handler->method, Winner::Both}}};
    }
    bool restored = handler->method == ConflictMethod::Overwrite;
    if ((restored || handler->by) && !allKnown(after, handler->columns)) {
        return std::nullopt;
    }
    if (handler->by) {
        const auto outranked = [&](const Value& rank) { return outranks(*handler, after[*handler->by], rank); };
        restored = deleted.empty() ? outranked(before[*handler->by]) : std::ranges::all_of(deleted, outranked);
    }
    return Resolution{{{handler->method, restored ? Winner::Incoming : Winner::Current, handler->columns}},
                      restored ? after : Row()};
}

std::optional<Resolution> ConflictPolicy::onCollision(const Row& incoming, const Row& current, bool mayAdd) const {
    const Handler* handler = rowHandler();
    if (handler == nullptr || (handler->method == ConflictMethod::Additive && !mayAdd)) {
        return std::nullopt;
    }
    // Additive takes both sides to have counted up from zero, and to agree on the columns that are not counters.
    Row start = incoming;
    for (std::size_t i = 0; i < start.size(); ++i) {
        const bool counted =
            std::ranges::count(m_key, i) == 0 && (isNumber(incoming[i]) || isDecimal(i) || incoming[i] != current[i]);
        start[i] = counted ? Value() : incoming[i];
    }
    Resolution resolution{{}, current};
    std::optional<HandlerDecision> decision = decide(*handler, handler->columns, start, incoming, current, resolution);
    if (!decision) {
        return std::nullopt;
    }
    resolution.decisions.push_back(std::move(*decision));
    return resolution;
}

} // namespace redoweave
