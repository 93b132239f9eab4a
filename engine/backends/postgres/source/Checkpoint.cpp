#include "engine/backends/postgres/source/Checkpoint.h"

#include "engine/base/MemberCoding.h"
#include "engine/base/notices/Storage.h"
#include "engine/platform/File.h"

#include <fmt/core.h>

namespace redoweave::postgres {
namespace {

constexpr std::uint8_t format = 1;
/// Tells this checkpoint from a SQLite capture's, which has its page size in this place.
constexpr std::uint8_t marker = 1;

std::filesystem::path tablesFile(const std::filesystem::path& folder, std::uint64_t name) {
    return folder / fmt::format("{:016x}.tables", name);
}

} // namespace

void members(auto& io, CommitRecord& commit) {
    code(io, commit.position, commit.time, commit.id);
}

std::string encodeCheckpoint(const Checkpoint& checkpoint) {
    ByteWriter out = beginSealed(format);
    code(out, marker, checkpoint.position);
    out.fixed(checkpoint.tables);
    out.number(checkpoint.appliedScns.size());
    for (const auto& [stream, reached] : checkpoint.appliedScns) {
        out.fixed(stream);
        code(out, reached.capture, reached.scn);
    }
    code(out, checkpoint.timeline.system, checkpoint.timeline.number, checkpoint.delivered);
    if (checkpoint.lastDelivered) {
        code(out, *checkpoint.lastDelivered);
    }
    return seal(std::move(out));
}

std::optional<Checkpoint> decodeCheckpoint(const SourceContext& context) {
    ByteReader in = unseal(context.checkpoint, format, context.folder.string());
    if (in.number() != marker) {
        return std::nullopt;
    }
    Checkpoint checkpoint{in.number(), in.fixed()};
    for (std::size_t left = in.count(); left > 0; --left) {
        const StreamId stream = in.fixed();
        checkpoint.appliedScns[stream] = {std::string(in.text()), in.number()};
    }
    checkpoint.delivered = checkpoint.position;
    if (!in.atEnd()) {
        code(in, checkpoint.timeline.system, checkpoint.timeline.number, checkpoint.delivered);
    }
    if (!in.atEnd()) {
        code(in, checkpoint.lastDelivered.emplace());
    }
    return checkpoint;
}

std::uint64_t storeTables(const std::filesystem::path& folder, const CatalogTables& tables) {
    ByteWriter out = beginSealed(format);
    for (const auto& [oid, table] : tables) {
        encode(out, table);
    }
    const std::uint64_t name = hashOf(out.view());
    if (!std::filesystem::exists(tablesFile(folder, name))) {
        replaceFile(tablesFile(folder, name), seal(std::move(out)));
    }
    return name;
}

CatalogTables loadTables(const std::filesystem::path& folder, std::uint64_t name) {
    const std::filesystem::path file = tablesFile(folder, name);
    if (!std::filesystem::exists(file)) {
        throw Error(notices::dataDamaged(folder));
    }
    const std::string record = readFile(file);
    CatalogTables tables;
    for (ByteReader in = unseal(record, format, file.string()); !in.atEnd();) {
        CatalogTable table = decodeTable(in);
        tables.emplace(table.oid, std::move(table));
    }
    return tables;
}

void removeOtherTables(const std::filesystem::path& folder, std::uint64_t name) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".tables" && entry.path() != tablesFile(folder, name)) {
            std::filesystem::remove(entry.path());
        }
    }
}

} // namespace redoweave::postgres
