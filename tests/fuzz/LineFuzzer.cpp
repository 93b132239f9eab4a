// An input is one line of `enqueue`. Whatever is accepted must be printed as a line that is read as the same again.

#include "engine/base/Error.h"
#include "engine/messages/MessageLines.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/ChunkWriter.h"
#include "tests/fuzz/Fuzzers.h"

#include <stdexcept>

namespace redoweave::test {
namespace {

/// The node has no directories, so no line makes it open a file.
std::string reprinted(std::string_view line) {
    std::string printed;
    ChunkWriter writer({}, [&](const ChunkPtr& chunk) {
        for (ChunkReader reader(*chunk); reader.nextTransaction() != nullptr;) {
            while (const Lcr* lcr = reader.next()) {
                printed += lineOf(*lcr);
            }
        }
    });
    writer.begin({});
    readMessageLine(line, {}, {}, writer);
    writer.end();
    writer.flush();
    return printed;
}

std::size_t run(std::string_view input) {
    const std::string once = reprinted(input);
    try {
        if (reprinted(once) == once && once.find_first_of("\r\n") == std::string::npos) {
            return 1;
        }
    } catch (const Error& error) {
        throw std::logic_error("A printed line was refused: " + once + " " + error.what());
    }
    throw std::logic_error("A line changed on its second way through: " + once);
}

std::vector<std::string> seeds() {
    return {
        R"({"payload": {"b": [1.10, -0, 1e5, null, true, {}], "a": "\u00e9\n\ud83d\ude00"}})",
        R"({"payload": "text"})",
        R"({"bytes": "00ff"})",
        R"({"lcr": {"table": "t", "operation": "insert", "new": {"a": -9223372036854775808, "b": {"blob": "01"}}}})",
        R"({"lcr": {"table": "t", "operation": "update", "old": {"k": 1, "r": 0.5}, "new": {"r": {"real": "inf"}}}})",
        R"({"lcr": {"table": "t", "operation": "delete", "old": {"a": {"text": "ff"}, "b": {"text16": "fffe01d8"}}}})"};
}

} // namespace

Fuzzer lineFuzzer() {
    return {"line", run, seeds, false};
}

} // namespace redoweave::test
