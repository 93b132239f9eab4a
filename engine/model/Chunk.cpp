#include "engine/model/Chunk.h"

#include "engine/base/MemberCoding.h"

namespace redoweave {
namespace {

constexpr std::uint8_t chunkFormat = 1;

void codeRequests(ByteWriter& out, const CopyLabel& copy) {
    out.number(copy.requests.size());
    for (const auto& [apply, id] : copy.requests) {
        out.text(apply);
        out.fixed(id);
    }
}

void codeRequests(ByteReader& in, CopyLabel& copy) {
    for (std::size_t left = in.count(); left > 0; --left) {
        code(in, Fixed{copy.requests[std::string(in.text())]});
    }
}

void codeHeader(auto& io, ChunkHeader& header) {
    code(io, Fixed{header.stream}, header.start.scn, UpTo{header.start.part, lastPart}, header.through, header.last,
         Fixed{header.previousRun}, Fixed{header.run}, header.time, header.messages, header.passed);
    if (codePresence(io, header.copy)) {
        codeRequests(io, *header.copy);
        code(io, header.copy->table, UpTo{header.copy->permille, 1000U}, header.copy->emptied);
    }
}

} // namespace

Chunk::Chunk(ChunkHeader header, std::string_view tables, std::string_view records)
    : m_header(std::move(header)), m_payloadSize(tables.size() + records.size()) {
    ByteWriter out = beginSealed(chunkFormat);
    codeHeader(out, m_header);
    m_payloadStart = out.size();
    out.bytes().reserve(m_payloadStart + m_payloadSize + sizeof(std::uint64_t));
    out.raw(tables);
    out.raw(records);
    m_bytes = seal(std::move(out));
}

Chunk::Chunk(std::string bytes, std::string_view source) : m_bytes(std::move(bytes)) {
    ByteReader in = unseal(m_bytes, chunkFormat, source);
    codeHeader(in, m_header);
    ByteReader::failIf(m_header.through <= m_header.start.scn);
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
