// An input is the start of a -shm file and then a -wal file, which holds the whole database.

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/base/Sqlite.h"
#include "tests/fuzz/Fuzzers.h"
#include "tests/fuzz/Mining.h"

#include <array>
#include <cstring>

namespace redoweave::test {
namespace {

using namespace sqlite;

/// Gives the header its checksum and its second copy, which no mutation would get right.
std::string mended(std::string_view header) {
    std::array<std::uint32_t, 12> words{};
    std::memcpy(words.data(), header.data(), 10 * sizeof(std::uint32_t));
    for (std::size_t i = 0; i < 10; i += 2) {
        words[10] += words[i] + words[11];
        words[11] += words[i + 1] + words[10];
    }
    std::string bytes(header);
    std::memcpy(bytes.data(), words.data(), sizeof words);
    std::memcpy(&bytes[sizeof words], words.data(), sizeof words);
    return bytes;
}

std::size_t run(std::string_view input) {
    std::optional<WalIndex> index = parseWalIndex(input);
    if (!index && input.size() >= walIndexSize) {
        index = parseWalIndex(mended(input.substr(0, walIndexSize)));
    }
    if (!index) {
        return 0;
    }
    const std::string_view log = input.substr(walIndexSize);
    Spool spool(fuzzingFolder());
    std::vector<WalCommit> commits;
    PageImages pages;
    for (std::uint32_t frame = 1; frame <= index->lastFrame && frameOffset(frame + 1, index->pageSize) <= log.size();
         ++frame) {
        const std::string_view bytes = log.substr(frameOffset(frame, index->pageSize));
        const FrameHeader header = parseFrameHeader(bytes.data());
        pages[header.page] = {spool.keep(std::string(bytes.substr(frameHeaderSize, index->pageSize)))};
        if (header.pageCount != 0) {
            commits.push_back({std::exchange(pages, {}), index->pageSize, header.pageCount});
        }
    }
    return mineAll(commits);
}

std::vector<std::string> seeds() {
    std::vector<std::string> inputs;
    const std::string file = fuzzingFolder() / "wal.db";
    for (const Story& story : stories()) {
        std::filesystem::remove(file);
        sql::Database database(file, sql::Open::Create);
        database.execute(story.pragmas +
                         "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; PRAGMA journal_mode = WAL; BEGIN;" +
                         story.before + "COMMIT;" + story.change);
        // Reading the -shm file drops this connection's locks, which no other process is there to see.
        inputs.push_back(readFile(file + "-shm").substr(0, walIndexSize) + readFile(file + "-wal"));
    }
    return inputs;
}

} // namespace

Fuzzer walFuzzer() {
    return {"wal", run, seeds, true};
}

} // namespace redoweave::test
