#include "engine/spi/KnownTables.h"

#include "engine/base/Error.h"
#include "engine/base/Lists.h"
#include "engine/base/Sqlite.h"
#include "engine/platform/File.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::uint8_t format = 1;
constexpr const char* fileName = "ancestry";

/// The name under which the capture last saw a table. Empty where rules did not know it.
std::string lastNameOf(const TableSummary& table, const DatabaseSummary& summary, const KnownTables& known) {
    if (known.columns.contains(table.name)) {
        return table.name;
    }
    const std::vector<std::string> present = columnNamesOf(table.object);
    for (const auto& [name, columns] : known.columns) {
        const auto kept =
            std::ranges::count_if(columns, [&](const std::string& column) { return sql::isAmong(column, present); });
        // A rebuild's scratch table takes back the name of its original.
        const bool hadName = sql::isAmong(table.name, entryOrDefault(known.ancestries, name).formerNames);
        if (named(summary.tables, name) == nullptr && (hadName || 2 * kept > std::ssize(columns))) {
            return name;
        }
    }
    return {};
}

Ancestry ancestryOf(const TableSummary& table, const DatabaseSummary& summary, const KnownTables& known) {
    const std::string last = lastNameOf(table, summary, known);
    Ancestry ancestry = entryOrDefault(known.ancestries, last.empty() ? table.name : last);
    if (last.empty()) {
        return ancestry;
    }
    if (last != table.name) {
        ancestry.formerNames.push_back(last);
    }
    const std::vector<std::string>& seen = known.columns.at(last);
    const std::vector<std::string> present = columnNamesOf(table.object);
    auto next = present.begin();
    for (const std::string& gone : seen) {
        next =
            std::find_if(next, present.end(), [&](const std::string& column) { return !sql::isAmong(column, seen); });
        if (!sql::isAmong(gone, present)) {
            const std::vector<std::string> earlier = ancestry.formerNamesOf(gone);
            std::vector<std::string>& names = ancestry.formerColumns[next != present.end() ? *next++ : ""];
            names.insert(names.end(), earlier.begin(), earlier.end());
            names.push_back(gone);
        }
    }
    return ancestry;
}

} // namespace

KnownTables KnownTables::read(const std::filesystem::path& folder) {
    if (std::error_code ignored; !std::filesystem::exists(folder / fileName, ignored)) {
        return {};
    }
    try {
        const std::string record = readFile(folder / fileName);
        ByteReader in = unseal(record, format, fileName);
        KnownTables known{decodeAncestries(in)};
        while (!in.atEnd()) {
            const std::string table(in.text());
            known.columns[table] = in.texts();
        }
        return known;
    } catch (const Error&) {
        return {};
    }
}

void KnownTables::write(const std::filesystem::path& folder) const {
    ByteWriter out = beginSealed(format);
    encode(out, ancestries);
    for (const auto& [table, names] : columns) {
        out.text(table);
        out.texts(names);
    }
    replaceFile(folder / fileName, seal(std::move(out)));
}

void addAncestries(DatabaseSummary& summary, const Topology& topology, const std::string& node) {
    for (const CaptureSpec& capture : topology.captures) {
        if (capture.node != node || topology.file.empty()) {
            continue;
        }
        const StoredNames names(topology);
        const KnownTables known =
            KnownTables::read(sourceFolderOf(topology.file, names.stored(node), names.stored(capture.name)));
        for (TableSummary& table : summary.tables) {
            if (table.object.ancestry.empty()) {
                table.object.ancestry = ancestryOf(table, summary, known);
                table.shape = table.shape.withAncestry(table.object.ancestry);
            }
        }
    }
}

} // namespace redoweave
