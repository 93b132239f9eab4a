#include "tests/engine/rules/Sieve.h"

#include "engine/backends/sqlite/schema/TableLayout.h"
#include "engine/base/SqlText.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/PayloadWriter.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyFile.h"

#include <QStringList>

namespace redoweave::test {
namespace {

sqlite::TableLayout layoutFrom(const QString& definition) {
    const std::string text = definition.toStdString();
    const std::string name = sql::unquoted(sql::tokensOf(text).front());
    return sqlite::layoutOf({.name = name, .table = name, .sql = "CREATE TABLE " + text}, {});
}

} // namespace

ElementRules rulesFrom(const QString& keys) {
    const TopologyFile file = parseTopology("[propagation.p]\n" + keys.toStdString(), "t.toml");
    if (!file.problems.empty()) {
        throw Error(file.problems.front().notice);
    }
    return rulesOf(file.topology, "p", file.topology.propagations.front().rules);
}

SchemaObject tableFrom(const QString& definition) {
    return layoutFrom(definition).object;
}

Row Sieve::rowOf(const QString& values) {
    Row row;
    if (!values.trimmed().isEmpty()) {
        sql::Statement query = m_database.prepare("SELECT " + values.toStdString());
        query.step();
        for (int i = 0; i < query.columnCount(); ++i) {
            row.push_back(query.value(i));
            row.back().bytes = m_bytes.emplace_back(row.back().bytes);
        }
    }
    return row;
}

std::string Sieve::worded(const Row& row) {
    std::vector<std::string> values;
    for (const Value& value : row) {
        sql::Statement quote = m_database.prepare("SELECT quote(?)");
        values.emplace_back(value.known() && quote.with(value).step() ? quote.text(0) : "?");
    }
    return joined(values, ",");
}

std::string Sieve::worded(const Lcr& lcr) {
    if (const auto* change = std::get_if<RowChange>(&lcr)) {
        return change->table->name() + "(" + joined(change->table->columns(), ",") + ") " + worded(change->before) +
               ">" + worded(change->after);
    }
    if (const auto* change = std::get_if<SchemaChange>(&lcr)) {
        schemaChanges.push_back(*change);
        if (change->before && change->after) {
            return "alter " + change->after->name + "(" + joined(namesOf(change->after->columns), ",") + ")";
        }
        return change->after ? (change->needsCopy ? "copy " : "create ") + change->after->name
                             : "drop " + change->before->name;
    }
    return "counter " + tableOf(lcr);
}

QString Sieve::row(const QString& table, const QString& change) {
    const TableShape shape = layoutFrom(table).shape;
    RowChange lcr{Operation::Update, &shape, 1, rowOf(change.section('>', 0, 0)), rowOf(change.section('>', 1))};
    if (lcr.before.empty() || lcr.after.empty()) {
        lcr.operation = lcr.before.empty() ? Operation::Insert : Operation::Delete;
    }
    return pass(lcr);
}

QString Sieve::pass(const Lcr& lcr) {
    PayloadWriter payload(m_logsAll);
    payload.add(header);
    std::visit([&](const auto& change) { payload.add(change); }, lcr);
    try {
        const ChunkPtr chunk =
            m_filter.filtered(payload.cut({.through = 1, .messages = messagesIn(lcr)}, payload.size()), "b");
        std::vector<std::string> outcomes;
        std::uint64_t messages = 0;
        for (ChunkReader reader(*chunk); reader.nextTransaction() != nullptr;) {
            while (const Lcr* outcome = reader.next()) {
                outcomes.push_back(worded(*outcome));
                messages += messagesIn(*outcome);
            }
        }
        return messages == chunk->header().messages ? QString::fromStdString(joined(outcomes, "; ")) : "miscounted";
    } catch (const Error& error) {
        return QString::fromStdString(error.notice().code);
    }
}

} // namespace redoweave::test
