#pragma once

#include "engine/model/PayloadWriter.h"

#include <utility>

namespace redoweave {

/// Fills one chunk whose range is given, leaving out the transactions that stay empty.
class ChunkFiller final : public ChangeSink {
public:
    explicit ChunkFiller(ChunkHeader header) : m_header(std::move(header)) { m_header.messages = 0; }

    /// The header must last until the next one.
    void begin(const TransactionHeader& header) override {
        m_waiting = &header;
        if (m_header.copy || !m_header.last || m_header.start.part > 0) { // Its other parts may have something.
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
