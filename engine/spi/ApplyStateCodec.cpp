#include "engine/spi/ApplyStateCodec.h"

#include "engine/model/LcrCodec.h"

namespace redoweave {
namespace {

ByteWriter beginRecord(const StreamInfo& stream) {
    ByteWriter out = beginSealed(applyStateFormat);
    out.fixed(stream.id);
    out.text(stream.origin);
    out.text(stream.capture);
    return out;
}

StreamInfo getStream(ByteReader& in) {
    return {in.fixed(), std::string(in.text()), std::string(in.text())};
}

void encodeMigrations(ByteWriter& out, const Progress& progress) {
    out.byte(progress.columnTypes ? 1 : 0);
    out.number(progress.columnTypes ? progress.columnTypes->size() : 0);
    for (const auto& [table, columns] : progress.columnTypes.value_or(ColumnTypes())) {
        out.text(table);
        out.number(columns.size());
        for (const auto& [column, type] : columns) {
            out.text(column);
            out.text(type);
        }
    }
    out.number(progress.outdated.size());
    for (const OutdatedTable& table : progress.outdated) {
        out.text(table.originTable);
        out.text(table.table);
        out.text(table.schema);
        out.byte(table.whole ? 1 : 0);
        out.byte(table.rows ? 1 : 0);
        for (const std::vector<std::string>* columns :
             {&table.dropped, &table.masked, &table.revealed, &table.retyped}) {
            out.texts(*columns);
        }
    }
    out.texts(progress.stale);
    out.number(progress.deferred.size());
    for (const std::vector<SchemaChange>& changes : progress.deferred) {
        out.number(changes.size());
        for (const SchemaChange& change : changes) {
            encode(out, change);
        }
    }
    out.number(progress.withheld.size());
    for (const auto& [table, notice] : progress.withheld) {
        out.text(table);
        out.text(notice.code);
        out.texts(notice.arguments);
    }
    out.number(progress.alterations.size());
    for (const auto& [scn, change] : progress.alterations) {
        out.number(scn);
        encode(out, change);
    }
}

void decodeMigrations(ByteReader& in, Progress& progress) {
    const auto text = [&] { return std::string(in.text()); };
    const bool typesKnown = in.flag();
    ColumnTypes types;
    for (std::size_t left = in.count(); left > 0; --left) {
        std::map<std::string, std::string>& columns = types[text()];
        for (std::size_t more = in.count(); more > 0; --more) {
            const std::string column = text();
            columns[column] = text();
        }
    }
    progress.columnTypes = typesKnown ? std::optional(std::move(types)) : std::nullopt;
    for (std::size_t left = in.count(); left > 0; --left) {
        progress.outdated.push_back(
            {text(), text(), text(), in.flag(), in.flag(), in.texts(), in.texts(), in.texts(), in.texts()});
    }
    progress.stale = in.texts();
    progress.deferred.resize(in.count());
    for (std::vector<SchemaChange>& changes : progress.deferred) {
        for (std::size_t left = in.count(); left > 0; --left) {
            changes.push_back(decodeSchemaChange(in));
        }
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        const std::string table = text();
        progress.withheld[table] = {text(), in.texts()};
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        const Scn scn = in.number();
        progress.alterations.emplace_back(scn, decodeSchemaChange(in));
    }
}

} // namespace

std::string encodeProgress(const Progress& progress) {
    ByteWriter out = beginRecord(progress.stream);
    out.number(progress.position.scn);
    out.number(progress.position.part);
    out.fixed(progress.run);
    out.time(progress.time);
    out.number(progress.messages);
    out.byte(progress.instantiated ? 1 : 0);
    out.byte(progress.copy ? 1 : 0);
    if (progress.copy) {
        out.fixed(progress.copy->id);
        out.texts(progress.copy->tables);
    }
    out.byte(progress.rules ? 1 : 0);
    if (progress.rules) {
        out.text(*progress.rules);
    }
    out.texts(progress.lacking);
    out.byte(progress.stream.messages ? 1 : 0);
    encodeMigrations(out, progress);
    return seal(std::move(out));
}

Progress decodeProgress(std::string_view record, std::string_view where) {
    ByteReader in = unseal(record, applyStateFormat, where);
    Progress progress{getStream(in), {in.number(), static_cast<std::uint32_t>(in.number())},
                      in.fixed(),    in.time(),
                      in.number(),   in.flag()};
    if (in.flag()) {
        progress.copy = CopyRequest{in.fixed(), in.texts()};
    }
    if (in.flag()) {
        progress.rules = in.text();
    }
    progress.lacking = in.texts();
    progress.stream.messages = !in.atEnd() && in.flag();
    if (!in.atEnd()) {
        decodeMigrations(in, progress);
    }
    return progress;
}

std::string encodeError(const ErrorEntry& entry) {
    ByteWriter out = beginRecord(entry.stream);
    out.number(entry.scn);
    out.text(entry.conflict.table);
    out.text(entry.conflict.notice.code);
    out.texts(entry.conflict.notice.arguments);
    if (entry.stream.messages) {
        out.byte(1);
    }
    return seal(std::move(out));
}

ErrorEntry decodeError(std::string_view record, std::string_view where) {
    ByteReader in = unseal(record, applyStateFormat, where);
    ErrorEntry entry{0, getStream(in), in.number(), {std::string(in.text()), {std::string(in.text()), in.texts()}}};
    entry.stream.messages = !in.atEnd() && in.flag();
    return entry;
}

std::map<StreamId, Scn> streamsHeldWhole(const std::vector<Progress>& streams, const std::set<StreamId>& failing) {
    std::map<StreamId, Scn> applied;
    for (const Progress& progress : streams) {
        if (progress.instantiated && !progress.copy && progress.lacking.empty() &&
            !failing.contains(progress.stream.id)) {
            applied[progress.stream.id] = progress.position.scn;
        }
    }
    return applied;
}

std::string encodeStamp(const ApplyStamp& stamp) {
    ByteWriter out = beginSealed(applyStateFormat);
    out.number(stamp.previousMark);
    out.byte(stamp.journalled ? 1 : 0);
    encode(out, stamp.provenance);
    return seal(std::move(out));
}

ApplyStamp decodeStamp(std::string_view record, std::string_view where) {
    ByteReader in = unseal(record, applyStateFormat, where);
    return {in.number(), in.flag(), decodeTransactionHeader(in)};
}

} // namespace redoweave
