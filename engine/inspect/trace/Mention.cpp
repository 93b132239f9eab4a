#include "engine/inspect/trace/Mention.h"

#include "engine/model/ChunkFiller.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/ValueText.h"

namespace redoweave {
namespace {

ChunkPtr chunkOf(const ChunkHeader& header, const TransactionHeader& transaction, const RowChange& change) {
    ChunkFiller filler(header);
    filler.begin(transaction);
    filler.add(change);
    return filler.finish();
}

} // namespace

Mention::Mention(const ChunkHeader& header, const TransactionHeader& transaction, const RowChange& change)
    : Mention(chunkOf(header, transaction, change)) {}

Mention::Mention(ChunkPtr chunk) : m_chunk(std::move(chunk)) {
    ChunkReader reader(*m_chunk);
    while (const TransactionHeader* transaction = reader.nextTransaction()) {
        m_content->transaction = *transaction;
        while (const Lcr* lcr = reader.next()) {
            if (const auto* row = std::get_if<RowChange>(lcr)) {
                m_content->changes.push_back(*row);
                m_content->changes.back().table =
                    m_content->tables.emplace_back(std::make_unique<TableShape>(*row->table)).get();
            }
        }
    }
}

Mention Mention::ofHex(const std::string& hex) {
    std::string bytes;
    if (!valueOf({{}, LoggedValue::Form::Blob, hex}, bytes)) {
        ByteReader::fail();
    }
    Mention mention(std::make_shared<const Chunk>(std::move(bytes), "trace"));
    if (mention.changes().size() != 1) {
        ByteReader::fail();
    }
    return mention;
}

std::string Mention::hex() const {
    return hexOf(m_chunk->bytes());
}

std::vector<ChangeDetail> Mention::details() const {
    std::vector<ChangeDetail> all;
    for (const RowChange& change : changes()) {
        all.push_back(detailOf(change, {}));
    }
    return all;
}

Position Mention::end() const {
    return m_chunk->header().copy ? m_chunk->header().end() : Position{transaction().scn, 0};
}

} // namespace redoweave
