#pragma once

#include "engine/model/PayloadWriter.h"

#include <functional>

namespace redoweave {

/// Assigns SCNs to transactions and packs them into chunks. A transaction with no LCR takes no SCN, unless it is a
/// copy. Calls `deliver` synchronously as chunks fill; call flush() for the rest. For one thread at a time.
class ChunkWriter final : public ChangeSink {
public:
    struct Start {
        StreamId stream = 0;
        Scn scn = 0; ///< The last SCN already assigned.
        RunId previousRun = 0;
        RunId run = 0;
        bool keepAllOldValues = true; ///< False keeps only those of the key and the changed columns.
        std::size_t chunkSize = std::size_t{256} << 10U;
    };

    ChunkWriter(const Start& start, std::function<void(ChunkPtr)> deliver);

    void begin(const TransactionHeader& header) override;
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void addMessage(const Message& message) override;
    void end() override;

    /// Replaces begin() for a copy, which shares no chunk with another transaction. `requests` is as in CopyLabel.
    void beginCopy(TransactionHeader header, std::map<std::string, std::uint64_t> requests);
    void setCopyProgress(const std::string& table, double fraction);
    /// Delivers the transactions that have ended.
    void flush();

    [[nodiscard]] Scn scn() const { return m_scn; }

private:
    void beginRecord();

    void cut(std::size_t size, std::uint64_t messages, Scn through, bool last);

    Start m_start;
    std::function<void(ChunkPtr)> m_deliver;
    Scn m_scn;
    ChunkHeader m_header; ///< Of the chunk being built.
    PayloadWriter m_records;
    std::size_t m_endedSize = 0; ///< How much of m_records belongs to transactions that have ended.
    std::uint64_t m_endedMessages = 0;
    std::uint64_t m_openMessages = 0;
    TransactionHeader m_open;
};

} // namespace redoweave
