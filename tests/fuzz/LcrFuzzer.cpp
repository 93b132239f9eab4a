// An input is a sealed record without its checksum, after one byte that says whether it is a chunk or a lane's state.
// Whatever decodes must encode to something that decodes to the same again.

#include "engine/model/ChunkReader.h"
#include "engine/model/ChunkWriter.h"
#include "engine/model/LcrCodec.h"
#include "engine/queue/LaneState.h"
#include "tests/fuzz/Fuzzers.h"

#include <stdexcept>

namespace redoweave::test {
namespace {

constexpr char chunkInput = 'c';
constexpr char stateInput = 's';

void require(bool holds) {
    if (!holds) {
        throw std::logic_error("A record changed on its way through the codec");
    }
}

std::string inputOf(char kind, std::string_view sealed) {
    return kind + std::string(sealed.substr(0, sealed.size() - sizeof(std::uint64_t)));
}

/// Writes a chunk's LCRs afresh, as the error queue does.
ChunkPtr rewritten(const Chunk& chunk, std::size_t& count) {
    ChunkPtr result = chunk.emptied();
    ChunkWriter writer({.chunkSize = SIZE_MAX}, [&](ChunkPtr written) { result = std::move(written); });
    ChunkReader reader(chunk);
    for (count = 0; const TransactionHeader* transaction = reader.nextTransaction(); writer.end()) {
        writer.begin(*transaction);
        for (; const Lcr* lcr = reader.next(); ++count) {
            writer.addAny(*lcr);
        }
    }
    writer.flush();
    return result;
}

std::size_t run(std::string_view input) {
    ByteReader in(input);
    const bool isChunk = in.byte() == chunkInput;
    ByteWriter body;
    body.raw(in.rest());
    std::string record = seal(std::move(body));
    if (!isChunk) {
        const std::string once = encodeLaneState(decodeLaneState(record, "input"));
        require(encodeLaneState(decodeLaneState(once, "output")) == once);
        return 1;
    }
    const Chunk chunk(std::move(record), "input");
    require(chunk.header().start < chunk.header().end());
    std::size_t count = 0;
    std::size_t countAgain = 0;
    const ChunkPtr once = rewritten(chunk, count);
    require(rewritten(*once, countAgain)->payload() == once->payload() && countAgain == count);
    return count;
}

std::vector<std::string> seeds() {
    std::vector<std::string> inputs;
    ChunkWriter writer({.stream = 7, .scn = 300, .previousRun = 1, .run = 2, .keepAllOldValues = false},
                       [&](const ChunkPtr& chunk) { inputs.push_back(inputOf(chunkInput, chunk->bytes())); });
    const TableShape shape("t", {"id", "a", "b"}, {0});
    const Row first{Value::ofInteger(-1), Value::ofText("text"), Value::ofReal(0.5)};
    const Row second{Value::ofInteger(-1), Value::ofBlob("blob"), {ValueType::Text16, 0, 0, "\xff\xfe\x01\xd8"}};
    const SchemaObject table{ObjectType::Table, "t", "t", "CREATE TABLE t(id)", {{"id", "INT", true}}, {"id"}};
    writer.begin({.time = Time(Duration(1))});
    writer.add(RowChange{Operation::Insert, &shape, 1, {}, first});
    writer.add(RowChange{Operation::Update, &shape, 1, first, second});
    writer.end();
    writer.begin({0, Time(Duration(2)), "tag", {"a", "hub"}, true, {{7, 9}}});
    writer.add(RowChange{Operation::Delete, &shape, 1, second, {}});
    writer.add(SchemaChange{table, table, {0}});
    writer.end();
    const TableShape partial("t", {"a", "id", "b"}, {}, {}, false, {.partial = true, .oldOnly = 1});
    writer.begin({.time = Time(Duration(2))});
    writer.add(RowChange{Operation::Update, &partial, 0, first, second, 77});
    writer.addMessage({PayloadKind::Json, "[1]", {}, 77});
    writer.addMessage({PayloadKind::File, "part", {"docs", "a.pdf", 10, 6, 5}});
    writer.end();
    writer.beginCopy({.time = Time(Duration(3))}, {{"apply", 5}});
    writer.add(SchemaChange{std::nullopt, table});
    writer.add(CounterChange{CounterType::Sequence, "t", 0, 9});
    writer.end();

    LaneState state{.heartbeat = {.stream = {7, "node", "capture", "UTF-8"}, .kept = {{"apply", 3}}}};
    state.checkpoint = "checkpoint";
    state.subscriptions["next"] = {.at = {{2, 1}, 5, 80}, .oldest = Time(Duration(4)), .placed = true};
    state.deliveries["apply"] = {3, 5};
    inputs.push_back(inputOf(stateInput, encodeLaneState(state)));
    return inputs;
}

} // namespace

Fuzzer lcrFuzzer() {
    return {"lcr", run, seeds, false};
}

} // namespace redoweave::test
