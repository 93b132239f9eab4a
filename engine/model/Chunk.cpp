#include "engine/model/Chunk.h"

#include "engine/base/Bytes.h"

namespace redoweave {
namespace {

constexpr std::uint8_t chunkFormat = 1;

void encodeHeader(ByteWriter& out, const ChunkHeader& header) {
    out.fixed(header.stream);
    out.number(header.start.scn);
    out.number(header.start.part);
    out.number(header.through);
    out.byte(header.last ? 1 : 0);
    out.fixed(header.previousRun);
    out.fixed(header.run);
    out.time(header.time);
    out.number(header.messages);
    out.texts(header.passed);
    out.byte(header.copy ? 1 : 0);
    if (header.copy) {
        out.number(header.copy->requests.size());
        for (const auto& [apply, id] : header.copy->requests) {
            out.text(apply);
            out.fixed(id);
        }
        out.text(header.copy->table);
        out.number(header.copy->permille);
        out.byte(header.copy->emptied ? 1 : 0);
    }
}

ChunkHeader decodeHeader(ByteReader& in) {
    ChunkHeader header;
    header.stream = in.fixed();
    header.start = {in.number(), static_cast<std::uint32_t>(in.index(UINT32_MAX))};
    header.through = in.number();
    header.last = in.flag();
    header.previousRun = in.fixed();
    header.run = in.fixed();
    header.time = in.time();
    header.messages = in.number();
    header.passed = in.texts();
    if (in.flag()) {
        CopyLabel& copy = header.copy.emplace();
        for (std::size_t left = in.count(); left > 0; --left) {
            const std::string apply(in.text());
            copy.requests[apply] = in.fixed();
        }
        copy.table = in.text();
        copy.permille = static_cast<std::uint32_t>(in.index(1001));
        copy.emptied = in.flag();
    }
    if (header.through <= header.start.scn) {
        ByteReader::fail();
    }
    return header;
}

} // namespace

Chunk::Chunk(ChunkHeader header, std::string_view tables, std::string_view records)
    : m_header(std::move(header)), m_payloadSize(tables.size() + records.size()) {
    ByteWriter out = beginSealed(chunkFormat);
    encodeHeader(out, m_header);
    m_payloadStart = out.size();
    out.bytes().reserve(m_payloadStart + m_payloadSize + sizeof(std::uint64_t));
    out.raw(tables);
    out.raw(records);
    m_bytes = seal(std::move(out));
}

Chunk::Chunk(std::string bytes, std::string_view source) : m_bytes(std::move(bytes)) {
    ByteReader in = unseal(m_bytes, chunkFormat, source);
    m_header = decodeHeader(in);
    m_payloadStart = static_cast<std::size_t>(in.rest().data() - m_bytes.data());
    m_payloadSize = in.rest().size();
}

ChunkPtr Chunk::emptied() const {
    ChunkHeader header = m_header;
    header.messages = 0;
    if (header.copy) {
        header.copy->emptied = true;
    }
    return std::make_shared<Chunk>(std::move(header), "", "");
}

} // namespace redoweave
