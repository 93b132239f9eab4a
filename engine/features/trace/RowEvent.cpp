#include "engine/features/trace/RowEvent.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Lists.h"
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

RowEvent::RowEvent(const ChunkHeader& header, const TransactionHeader& transaction, const RowChange& change)
    : RowEvent(chunkOf(header, transaction, change)) {}

RowEvent::RowEvent(ChunkPtr chunk) : m_chunk(std::move(chunk)) {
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

RowEvent RowEvent::ofHex(const std::string& hex) {
    RowEvent rowEvent(std::make_shared<const Chunk>(bytesInHex(hex), "trace"));
    ByteReader::failIf(rowEvent.changes().size() != 1);
    return rowEvent;
}

std::string RowEvent::hex() const {
    return hexOf(m_chunk->bytes());
}

std::vector<ChangeDetail> RowEvent::details() const {
    return mapEach(changes(), [](const RowChange& change) { return detailOf(change, {}); });
}

Position RowEvent::end() const {
    return m_chunk->header().copy ? m_chunk->header().end() : Position{transaction().scn, 0};
}

} // namespace redoweave
