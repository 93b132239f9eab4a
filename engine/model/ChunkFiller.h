#pragma once

#include "engine/model/PayloadWriter.h"

#include <utility>

namespace redoweave {

/// Builds exactly one chunk for a given range of a stream, as when rules rewrite a chunk. It keeps the transactions'
/// SCNs, and leaves out whole transactions that get no LCR. Call finish() once, at the end. For one thread at a time.
class ChunkFiller final : public ChangeSink {
public:
    explicit ChunkFiller(ChunkHeader header) : m_header(std::move(header)) { m_header.messages = 0; }

    /// `header` must stay valid until the next begin(), since it is written only with the transaction's first LCR.
    void begin(const TransactionHeader& header) override {
        m_waiting = &header;
        if (m_header.copy || !m_header.last || m_header.start.part > 0) { // Other parts may hold LCRs.
            open(0);
        }
    }
    void add(const RowChange& change) override { open(1).add(change); }
    void add(const SchemaChange& change) override { open(1).add(change); }
    void add(const CounterChange& change) override { open(0).add(change); }
    void addMessage(const Message& message) override { open(message.ends() ? 1 : 0).add(message); }
    void end() override {}

    ChunkPtr finish() { return m_payload.cut(m_header, m_payload.size()); }

private:
    PayloadWriter& open(std::uint64_t messages) {
        if (m_waiting != nullptr) {
            m_payload.add(*std::exchange(m_waiting, nullptr));
        }
        m_header.messages += messages;
        return m_payload;
    }

    ChunkHeader m_header;
    PayloadWriter m_payload;
    const TransactionHeader* m_waiting = nullptr;
};

} // namespace redoweave
