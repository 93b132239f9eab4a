#include "engine/features/compare/ChecksumSink.h"

#include "engine/api/ChangeValues.h"
#include "engine/model/LcrCodec.h"
#include "engine/model/StoredRow.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

bool lacksColumnOf(const ComparedTable& table, const SchemaObject& object) {
    const TableShape shape = shapeOf(object);
    return std::ranges::any_of(table.shape.columns(),
                               [&](const std::string& column) { return !sql::isAmong(column, shape.columns()); });
}

} // namespace

ChecksumSink::ChecksumSink(std::vector<ComparedTable> tables, const NodeSpec& target)
    : m_target(target), m_sums(std::move(tables)), m_definitions(m_sums.tables().size()) {
    for (const ComparedTable& table : m_sums.tables()) {
        const std::vector<std::string>& names = table.shape.columns();
        m_rangeColumns.push_back(static_cast<std::size_t>(std::ranges::find(names, table.keys.column) - names.begin()));
    }
}

void ChecksumSink::expect(Input input) {
    m_input = input;
    m_fits.clear(); // Rows in flight match more tables than other rows do.
    m_lastFit = {};
}

std::vector<std::size_t> ChecksumSink::tablesNamed(const std::string& table) const {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    for (std::size_t i = 0; i < m_sums.tables().size(); ++i) {
        if (const std::string name = nameAt(m_target, m_sums.tables()[i].shape); sql::sameName(name, table)) {
            (name == table ? exact : alike).push_back(i);
        }
    }
    // In PostgreSQL, names that differ in case are different tables. Only leaving rows out is harmless there.
    return exact.empty() && m_input == Input::InFlight ? alike : exact;
}

const ChecksumSink::Fit& ChecksumSink::fitOf(const TableShape& shape) {
    if (m_lastFit.second == nullptr || m_lastFit.first != shape.id()) {
        const auto [known, isNew] = m_fits.try_emplace(shape.id());
        Fit& fit = known->second;
        if (isNew) {
            // A capture of the target's node may have renamed one of the target's tables.
            fit.tables = tablesNamed(nameAt(m_target, shape));
            if (fit.tables.empty() && m_input == Input::InFlight) {
                fit.tables = tablesNamed(shape.traits().originName);
            }
            fit.exact = std::ranges::all_of(fit.tables, [&](std::size_t tableIndex) {
                return m_sums.tables()[tableIndex].shape.columns() == shape.columns();
            });
        }
        m_lastFit = {shape.id(), &fit};
    }
    return *m_lastFit.second;
}

void ChecksumSink::add(const RowChange& change) {
    const Fit& fit = fitOf(*change.table);
    for (const std::size_t tableIndex : fit.tables) {
        if (m_input == Input::State && fit.exact) {
            addRow(tableIndex, change.after, 1);
        } else if (change.operation == Operation::Truncate || (!fit.exact && m_input != Input::InFlight)) {
            m_unsettled.insert(tableIndex);
        } else if (m_input == Input::Undone && allKnown(change.before) && allKnown(change.after)) {
            change.before.empty() ? void() : addRow(tableIndex, change.before, 1);
            change.after.empty() ? void() : addRow(tableIndex, change.after, -1);
        } else {
            noteInFlight(tableIndex, *change.table, change.before, {});
            noteInFlight(tableIndex, *change.table, change.after, change.before);
        }
    }
}

void ChecksumSink::addRow(std::size_t tableIndex, const Row& row, std::int64_t count) {
    const ComparedTable& layout = m_sums.tables()[tableIndex];
    if (m_rangeColumns[tableIndex] < row.size() && !layout.keys.holds(row[m_rangeColumns[tableIndex]])) {
        return;
    }
    m_sums.add(tableIndex, row, count);
    for (const std::size_t column : layout.retyped) {
        if (m_input == Input::State && !m_lossy.contains(tableIndex) &&
            m_hasher.loses(layout.coercions[column], row[column])) {
            m_lossy[tableIndex] = column;
        }
    }
}

void ChecksumSink::noteInFlight(std::size_t tableIndex, const TableShape& shape, const Row& row, const Row& before) {
    const ComparedTable& layout = m_sums.tables()[tableIndex];
    if (row.empty() || layout.suspect.none()) {
        return;
    }
    Row fitted;
    for (const std::string& name : layout.shape.columns()) {
        const auto exact = indexWhere(shape.columns(), [&](const std::string& other) { return other == name; });
        const std::optional<std::size_t> column = exact ? exact : sql::indexIn(shape.columns(), name);
        fitted.push_back(!column                                  ? Value{ValueType::NotLogged}
                         : row[*column].known() || before.empty() ? row[*column]
                                                                  : before[*column]);
    }
    Row identity(fitted.size());
    for (const std::size_t column : identifies(layout.shape.key(), fitted) ? layout.shape.key() : layout.compared) {
        identity[column] = fitted[column];
    }
    if (allKnown(identity)) {
        m_inFlight.add({tableIndex, m_hasher.hashesOf(layout, identity), 0, 1, StoredRow::bytesOf(identity)});
    } else {
        m_unsettled.insert(tableIndex);
    }
}

/// A virtual table is made along with the tables that hold its data.
std::vector<std::size_t> ChecksumSink::tablesOf(const SchemaObject& object) const {
    if (object.type != ObjectType::VirtualTable) {
        return tablesNamed(nameAt(m_target, object.schema, object.table));
    }
    std::vector<std::size_t> owned;
    for (std::size_t i = 0; i < m_sums.tables().size(); ++i) {
        if (m_sums.tables()[i].shape.traits().owner == object.name) {
            owned.push_back(i);
        }
    }
    return owned;
}

void ChecksumSink::add(const SchemaChange& change) {
    for (const std::optional<SchemaObject>* object : {&change.before, &change.after}) {
        for (const std::size_t tableIndex : *object ? tablesOf(**object) : std::vector<std::size_t>()) {
            const bool absent = m_sums.tables()[tableIndex].absent;
            const bool isTable = (*object)->type == ObjectType::Table;
            // The plan has the origin's present columns, which the capture may not have seen yet.
            if (m_input != Input::State ||
                (isTable && absent && lacksColumnOf(m_sums.tables()[tableIndex], **object))) {
                if (isTable || absent) {
                    m_unsettled.insert(tableIndex);
                }
            } else if ((!isTable || m_defined.insert(tableIndex).second) && absent) {
                ByteWriter out;
                encode(out, change);
                m_definitions[tableIndex] += out.view();
            }
        }
    }
}

void ChecksumSink::add(const CounterChange& change) {
    for (std::size_t tableIndex = 0; change.type == CounterType::Gap && tableIndex < m_sums.tables().size();
         ++tableIndex) {
        m_unsettled.insert(tableIndex);
    }
}

ScanResult ChecksumSink::result() const {
    ScanResult result{m_sums.sums(), m_unsettled, m_definitions, m_sums.bytes(), m_lossy};
    for (std::size_t tableIndex = 0; tableIndex < m_sums.tables().size(); ++tableIndex) {
        if (!m_defined.contains(tableIndex)) {
            result.unsettled.insert(tableIndex);
        }
    }
    return result;
}

} // namespace redoweave::comparing
