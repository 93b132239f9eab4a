#include "engine/backends/postgres/target/TableOwners.h"

#include "engine/base/Bytes.h"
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
    const auto found = std::find_if(sources.begin(), sources.end(), [&](const TableSource& other) {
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
        const auto alias = std::find_if(columns.begin(), columns.end(), [&](const auto& entry) {
            return entry.first.first == other && entry.second == from;
        });
        if (hasDropped(other, from)) {
            columns.erase({other, from});
            columns[{other, to}].clear();
        } else {
            (alias != columns.end() ? alias->second : columns[{other, from}]) = to;
        }
    }
    std::erase_if(columns, [](const auto& entry) { return entry.first.second == entry.second; });
}

std::string TableOwners::encoded() const {
    ByteWriter out = beginSealed(applyStateFormat);
    out.text(name);
    out.byte(created ? 1 : 0);
    out.number(sources.size());
    for (const TableSource& source : sources) {
        out.text(source.origin);
        out.text(source.capture);
        out.text(source.originName);
    }
    for (const auto& [column, becomes] : columns) {
        out.text(column.first);
        out.text(column.second);
        out.text(becomes);
    }
    return seal(std::move(out));
}

TableOwners TableOwners::decoded(std::string_view record) {
    ByteReader in = unseal(record, applyStateFormat, "_redoweave_table");
    const auto text = [&] { return std::string(in.text()); };
    TableOwners owners{text(), in.flag()};
    for (std::size_t left = in.count(); left > 0; --left) {
        owners.sources.insert(TableSource{text(), text(), text()});
    }
    while (!in.atEnd()) {
        const std::pair column{text(), text()};
        owners.columns[column] = text();
    }
    return owners;
}

} // namespace redoweave::postgres
