#include "engine/runtime/commands/TableLists.h"

#include "engine/base/Error.h"
#include "engine/base/MemberCoding.h"
#include "engine/base/notices/Topology.h"
#include "engine/model/LcrCodec.h"
#include "engine/model/ValueText.h"

namespace redoweave {
namespace {

constexpr std::uint8_t listFormat = 1;

void encodeObject(ByteWriter& out, const SchemaObject& object) {
    encode(out, SchemaChange{.after = object});
}

SchemaObject decodeObject(ByteReader& in) {
    std::optional<SchemaObject> object = decodeSchemaChange(in).after;
    ByteReader::failIf(!object);
    return std::move(*object);
}

} // namespace

/// One sealed record, in hexadecimal since answers travel as JSON.
std::vector<std::string> listTables(const Topology& topology, const std::string& node) {
    const NodeSpec* spec = named(topology.nodes, node);
    if (spec == nullptr || !spec->hasDatabase()) {
        throw Error(spec == nullptr ? notices::unknownNode(node) : notices::relayHasNoDatabase(node));
    }
    const DatabaseSummary summary = probe(topology, *spec);
    ByteWriter out = beginSealed(listFormat);
    code(out, summary.wal, summary.tables.size());
    for (const TableSummary& table : summary.tables) {
        code(out, table.name, table.columns, table.key);
        encodeObject(out, table.object);
        encode(out, table.shape);
        code(out, table.keyIsRowid, table.logsOldRows);
    }
    for (const SchemaObject& other : summary.others) {
        encodeObject(out, other);
    }
    return {hexOf(seal(std::move(out)))};
}

DatabaseSummary decodeTableList(const std::vector<std::string>& answer) {
    const std::string record = parseHex(answer.empty() ? "" : answer.front()).value_or(""); // unseal() finds damage.
    ByteReader in = unseal(record, listFormat, "ListTables");
    DatabaseSummary summary{.wal = in.flag()};
    for (std::size_t left = in.count(); left > 0; --left) {
        summary.tables.push_back(
            {std::string(in.text()), in.texts(), in.texts(), decodeObject(in), decodeShape(in), in.flag(), in.flag()});
    }
    while (!in.atEnd()) {
        summary.others.push_back(decodeObject(in));
    }
    return summary;
}

} // namespace redoweave
