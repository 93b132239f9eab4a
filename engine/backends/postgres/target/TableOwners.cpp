#include "engine/backends/postgres/target/TableOwners.h"

#include "engine/base/MemberCoding.h"
#include "engine/spi/ApplyStateCodec.h"

#include <algorithm>

namespace redoweave::postgres {

std::vector<std::string> TableOwners::others(const std::string& origin, const std::set<std::string>& except) const {
    std::set<std::string> origins;
    for (const TableSource& source : sources) {
        if (source.origin != origin && !except.contains(source.origin)) {
            origins.insert(source.origin);
        }
    }
    return {origins.begin(), origins.end()};
}

std::string TableOwners::sibling(const TableSource& source) const {
    const auto found = std::ranges::find_if(sources, [&](const TableSource& other) {
        return other.origin == source.origin && !other.capture.empty() && other != source;
    });
    return found == sources.end() ? "" : found->capture + ": " + (found->originName.empty() ? name : found->originName);
}

std::string TableOwners::nameOf(const std::string& origin, const std::string& column) const {
    const auto found = columns.find({origin, column});
    return found != columns.end() && !found->second.empty() ? found->second : column;
}

bool TableOwners::hasDropped(const std::string& origin, const std::string& column) const {
    const auto found = columns.find({origin, column});
    return found != columns.end() && found->second.empty();
}

void TableOwners::renamed(const std::string& origin, const std::string& from, const std::string& to) {
    for (const std::string& other : others(origin)) {
        const auto alias = std::ranges::find_if(
            columns, [&](const auto& entry) { return entry.first.first == other && entry.second == from; });
        if (hasDropped(other, from)) {
            columns.erase({other, from});
            columns[{other, to}].clear();
        } else {
            (alias != columns.end() ? alias->second : columns[{other, from}]) = to;
        }
    }
    std::erase_if(columns, [](const auto& entry) { return entry.first.second == entry.second; });
}

void members(auto& io, TableOwners::TableSource& source) {
    code(io, source.origin, source.capture, source.originName);
}

std::string TableOwners::encoded() const {
    ByteWriter out = beginSealed(applyStateFormat);
    code(out, name, created, sources);
    for (const auto& column : columns) {
        code(out, column);
    }
    return seal(std::move(out));
}

TableOwners TableOwners::decoded(std::string_view record) {
    ByteReader in = unseal(record, applyStateFormat, "_redoweave_table");
    TableOwners owners;
    code(in, owners.name, owners.created, owners.sources);
    while (!in.atEnd()) {
        code(in, owners.columns[redoweave::decoded<std::pair<std::string, std::string>>(in)]);
    }
    return owners;
}

} // namespace redoweave::postgres
