#include "engine/inspect/compare/Sorter.h"

#include "engine/model/LcrCodec.h"
#include "engine/model/StoredRow.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

bool allKnown(const Row& row) {
    return std::all_of(row.begin(), row.end(), [](const Value& value) { return value.known(); });
}

bool lacksColumnOf(const Sheet& sheet, const SchemaObject& table) {
    const TableShape shape = shapeOf(table);
    return std::any_of(sheet.shape.columns().begin(), sheet.shape.columns().end(),
                       [&](const std::string& column) { return !sql::isAmong(column, shape.columns()); });
}

} // namespace

Sorter::Sorter(std::vector<Sheet> sheets, const NodeSpec& target)
    : m_target(target), m_tally(std::move(sheets)), m_definitions(m_tally.sheets().size()) {
    for (const Sheet& sheet : m_tally.sheets()) {
        const std::vector<std::string>& names = sheet.shape.columns();
        m_rangeColumns.push_back(
            static_cast<std::size_t>(std::find(names.begin(), names.end(), sheet.keys.column) - names.begin()));
    }
}

void Sorter::expect(Input input) {
    m_input = input;
    m_fits.clear(); // Rows in flight fit more sheets than others do.
    m_lastFit = {};
}

std::vector<std::size_t> Sorter::sheetsNamed(const std::string& table) const {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    for (std::size_t i = 0; i < m_tally.sheets().size(); ++i) {
        if (const std::string name = nameAt(m_target, m_tally.sheets()[i].shape); sql::sameName(name, table)) {
            (name == table ? exact : alike).push_back(i);
        }
    }
    // In PostgreSQL, names that differ in case are different tables. Only leaving rows out is harmless there.
    return exact.empty() && m_input == Input::InFlight ? alike : exact;
}

const Sorter::Fit& Sorter::fitOf(const TableShape& shape) {
    if (m_lastFit.second == nullptr || m_lastFit.first != shape.id()) {
        const auto [known, isNew] = m_fits.try_emplace(shape.id());
        Fit& fit = known->second;
        if (isNew) {
            // A capture of the target's node may have renamed one of the target's tables.
            fit.sheets = sheetsNamed(nameAt(m_target, shape));
            if (fit.sheets.empty() && m_input == Input::InFlight) {
                fit.sheets = sheetsNamed(shape.traits().originName);
            }
            fit.exact = std::all_of(fit.sheets.begin(), fit.sheets.end(), [&](std::size_t sheet) {
                return m_tally.sheets()[sheet].shape.columns() == shape.columns();
            });
        }
        m_lastFit = {shape.id(), &fit};
    }
    return *m_lastFit.second;
}

void Sorter::add(const RowChange& change) {
    const Fit& fit = fitOf(*change.table);
    for (const std::size_t sheet : fit.sheets) {
        if (m_input == Input::State && fit.exact) {
            tally(sheet, change.after, 1);
        } else if (change.operation == Operation::Truncate || (!fit.exact && m_input != Input::InFlight)) {
            m_unsettled.insert(sheet);
        } else if (m_input == Input::Undone && allKnown(change.before) && allKnown(change.after)) {
            change.before.empty() ? void() : tally(sheet, change.before, 1);
            change.after.empty() ? void() : tally(sheet, change.after, -1);
        } else {
            noteInFlight(sheet, *change.table, change.before, {});
            noteInFlight(sheet, *change.table, change.after, change.before);
        }
    }
}

void Sorter::tally(std::size_t sheet, const Row& row, std::int64_t count) {
    const Sheet& layout = m_tally.sheets()[sheet];
    if (m_rangeColumns[sheet] < row.size() && !layout.keys.holds(row[m_rangeColumns[sheet]])) {
        return;
    }
    m_tally.add(sheet, row, count);
    for (const std::size_t column : layout.retyped) {
        if (m_input == Input::State && !m_lossy.contains(sheet) &&
            m_hasher.loses(layout.keeping[column], row[column])) {
            m_lossy[sheet] = column;
        }
    }
}

void Sorter::noteInFlight(std::size_t sheet, const TableShape& shape, const Row& row, const Row& before) {
    const Sheet& layout = m_tally.sheets()[sheet];
    if (row.empty() || layout.suspect.none()) {
        return;
    }
    Row fitted;
    for (const std::string& name : layout.shape.columns()) {
        const auto exact = std::find(shape.columns().begin(), shape.columns().end(), name);
        const std::optional<std::size_t> column = exact != shape.columns().end()
                                                      ? std::optional<std::size_t>(exact - shape.columns().begin())
                                                      : sql::indexIn(shape.columns(), name);
        fitted.push_back(!column                                  ? Value{ValueType::NotLogged}
                         : row[*column].known() || before.empty() ? row[*column]
                                                                  : before[*column]);
    }
    Row identity(fitted.size());
    for (const std::size_t column : identifies(layout.shape.key(), fitted) ? layout.shape.key() : layout.compared) {
        identity[column] = fitted[column];
    }
    if (allKnown(identity)) {
        m_inFlight.add({sheet, m_hasher.hashesOf(layout, identity), 0, 1, StoredRow::bytesOf(identity)});
    } else {
        m_unsettled.insert(sheet);
    }
}

/// A virtual table is made along with the tables that hold its data.
std::vector<std::size_t> Sorter::sheetsOf(const SchemaObject& object) const {
    if (object.type != ObjectType::VirtualTable) {
        return sheetsNamed(nameAt(m_target, object.schema, object.table));
    }
    std::vector<std::size_t> owned;
    for (std::size_t i = 0; i < m_tally.sheets().size(); ++i) {
        if (m_tally.sheets()[i].shape.traits().owner == object.name) {
            owned.push_back(i);
        }
    }
    return owned;
}

void Sorter::add(const SchemaChange& change) {
    for (const std::optional<SchemaObject>* object : {&change.before, &change.after}) {
        for (const std::size_t sheet : *object ? sheetsOf(**object) : std::vector<std::size_t>()) {
            const bool absent = m_tally.sheets()[sheet].absent;
            const bool isTable = (*object)->type == ObjectType::Table;
            // The sheet has the columns of the origin's present, which its capture may have yet to see.
            if (m_input != Input::State || (isTable && absent && lacksColumnOf(m_tally.sheets()[sheet], **object))) {
                if (isTable || absent) {
                    m_unsettled.insert(sheet);
                }
            } else if ((!isTable || m_defined.insert(sheet).second) && absent) {
                ByteWriter out;
                encode(out, change);
                m_definitions[sheet] += out.view();
            }
        }
    }
}

void Sorter::add(const CounterChange& change) {
    for (std::size_t sheet = 0; change.type == CounterType::Gap && sheet < m_tally.sheets().size(); ++sheet) {
        m_unsettled.insert(sheet);
    }
}

Findings Sorter::findings() const {
    Findings findings{m_tally.sums(), m_unsettled, m_definitions, m_tally.bytes(), m_lossy};
    for (std::size_t sheet = 0; sheet < m_tally.sheets().size(); ++sheet) {
        if (!m_defined.contains(sheet)) {
            findings.unsettled.insert(sheet);
        }
    }
    return findings;
}

} // namespace redoweave::comparing
