#include "engine/backends/sqlite/source/OriginSplitter.h"

#include "engine/backends/sqlite/schema/Lineage.h"
#include "engine/backends/sqlite/source/RowReader.h"

#include <algorithm>
#include <utility>

namespace redoweave::sqlite {
namespace {

bool sameObject(const std::optional<SchemaObject>& left, const std::optional<SchemaObject>& right) {
    return left && right && left->type == right->type && sql::sameName(left->name, right->name);
}

bool sameColumns(const SchemaObject& left, const SchemaObject& right) {
    return std::ranges::is_permutation(left.columns, right.columns, {}, &Column::name, &Column::name);
}

} // namespace

OriginSplitter::OriginSplitter(const JournalReader& journal, const DatabaseImage& image, const Schema& schema,
                               bool withApplied, const std::filesystem::path& folder, ChangeSink& next)
    : m_journal(journal), m_image(image), m_schema(schema), m_withApplied(withApplied), m_next(next),
      m_untouched(folder), m_freeing(folder), m_applied(folder) {
    std::erase_if(m_fresh, [&](const auto& entry) { return !schema.tables.contains(entry.first); });
}

/// Registers the rows that applies touched. It waits for the first row, when the net changes to tables are all known.
void OriginSplitter::prepare() {
    if (std::exchange(m_prepared, true)) {
        return;
    }
    const auto ignore = [](const TransactionHeader&) {};
    m_journal.replay(m_net, ignore, [&](const RowChange& change) {
        m_touched.insert(change.table->name());
        for (const Row* row : {&change.before, &change.after}) {
            if (!row->empty()) {
                m_states.follow(*change.table, *row);
            }
        }
    });
}

void OriginSplitter::add(const RowChange& change) {
    prepare();
    const std::string& name = change.table->name();
    if (m_fresh.contains(name)) {
        return;
    }
    RowChange rest = change;
    if (m_touched.contains(name)) {
        const TableShape& table = m_schema.tables.at(name).layout->shape;
        if (!change.before.empty() && m_states.countNet(table, change.before, 1)) {
            rest.before.clear();
            rest.operation = Operation::Insert;
        }
        if (!change.after.empty() && m_states.countNet(table, change.after, -1)) {
            rest.after.clear();
            rest.operation = Operation::Delete;
        }
    }
    const bool frees = rest.after.empty() && m_touched.contains(name) && !change.table->uniques().empty();
    if (rest.before != rest.after || (rest.operation == Operation::Update && rest.oldRowid)) {
        (frees ? m_freeing : m_untouched).add(rest);
    }
}

bool OriginSplitter::enter(const TransactionHeader* author) {
    const bool passes = author == &m_own || m_withApplied;
    if (passes && author != m_open) {
        if (m_open != nullptr) {
            m_next.end();
        }
        TransactionHeader header = *author;
        header.time = m_own.time;
        header.applied = m_own.applied;
        m_next.begin(header);
        m_open = author;
    }
    return passes;
}

/// A change that both an apply and the application had a hand in counts as the application's. Repeating it is no error.
const TransactionHeader* OriginSplitter::authorOf(const SchemaChange& net) const {
    const auto& redefinitions = m_journal.redefinitions();
    const auto last =
        std::find_if(redefinitions.rbegin(), redefinitions.rend(), [&](const JournalReader::Redefinition& each) {
            return net.after ? sameObject(each.change.after, net.after)
                             : sameObject(each.change.before, net.before) && !sameObject(each.change.after, net.before);
        });
    const bool applied = last != redefinitions.rend() && (!net.after || net.after->type != ObjectType::Table ||
                                                          (net.before && sameColumns(*last->change.after, *net.after)));
    return applied ? &last->provenance : &m_own;
}

/// Passes on the schema changes that go before the rows or, without `tables`, the objects that are created after them.
void OriginSplitter::passSchema(bool tables) {
    for (const SchemaChange& change : m_net) {
        const bool early = change.before || change.after->type == ObjectType::Table;
        const SchemaObject& object = change.after ? *change.after : *change.before;
        const bool fresh = object.type == ObjectType::Table && m_fresh.contains(object.name);
        if (early == tables && !fresh && enter(authorOf(change))) {
            m_next.add(change);
        }
    }
}

/// The net changes may not show that an apply rebuilt a table, so it is described from the journal.
void OriginSplitter::passFreshTables() {
    for (const auto& [name, fresh] : m_fresh) {
        const SchemaObject& now = m_schema.tables.at(name).layout->object;
        const SchemaObject& asLeft = *fresh.asLeft;
        const bool rebuilt = std::ranges::any_of(m_journal.redefinitions(), [&](const auto& each) {
            return !each.change.after && sameObject(each.change.before, now);
        });
        if (enter(fresh.provenance)) {
            if (rebuilt) {
                m_next.add(SchemaChange{asLeft, std::nullopt});
            }
            m_next.add(SchemaChange{std::nullopt, asLeft});
            for (const SchemaObject& object : rebuilt ? m_schema.others : std::vector<SchemaObject>()) {
                const auto creates = [&](const SchemaChange& net) { return sameObject(net.after, object); };
                if (sql::sameName(object.table, name) && std::ranges::none_of(m_net, creates)) {
                    m_net.push_back({std::nullopt, object});
                }
            }
        }
        if (!sameColumns(asLeft, now) && enter(&m_own)) {
            m_next.add(SchemaChange{
                .before = asLeft, .after = now, .columnSources = matchColumns(asLeft, now), .rebuilt = true});
        }
    }
}

void OriginSplitter::passRows() {
    for (const auto& [name, stored] : m_schema.tables) {
        const bool fresh = m_fresh.contains(name);
        if (!fresh && !m_touched.contains(name)) {
            continue;
        }
        const TableLayout& layout = *stored.layout;
        RowReader reader(m_image, layout.fields);
        Row row;
        forEachRow(m_image, stored.root, [&](const TreeCell& cell) {
            reader.read(cell, row);
            m_states.countFinal(layout.shape, row, fresh);
        });
    }

    enter(&m_own);
    m_freeing.drain(m_next);
    // What the application did to a transaction's rows comes before all of that transaction.
    const RowStates::Report own = [&](const RowChange& change) {
        enter(&m_own);
        m_next.add(change);
    };
    TransactionHeader provenance;
    const auto passApplied = [&] {
        if (!m_applied.empty()) {
            enter(&m_own); // Ends the transaction before it, which has this same address.
            enter(&provenance);
            m_applied.drain(m_next);
        }
    };
    const auto beginApplied = [&](const TransactionHeader& header) {
        passApplied();
        provenance = header;
    };
    m_journal.replay(m_net, beginApplied, [&](const RowChange& change) {
        m_states.take(change, own);
        if (m_withApplied && change.before != change.after) {
            m_applied.add(change);
        }
    });
    passApplied();
    enter(&m_own);
    m_states.finish(own);
    m_untouched.drain(m_next);
}

void OriginSplitter::end() {
    prepare();
    passSchema(true);
    passFreshTables();
    passRows();
    passSchema(false);
    enter(&m_own);
    for (const CounterChange& change : m_counters) {
        m_next.add(change);
    }
    m_next.end();
}

} // namespace redoweave::sqlite
