// An input is two database files of one length. The first is loaded, and changed into the second and back.

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/backends/sqlite/pages/DatabaseImage.h"
#include "engine/base/Sqlite.h"
#include "tests/fuzz/Fuzzers.h"
#include "tests/fuzz/Mining.h"

namespace redoweave::test {
namespace {

using namespace sqlite;

/// Each page is an allocation of its own, so that a sanitizer sees a read past its end.
WalCommit commitOf(std::string_view file, std::string_view previous) {
    const bool sized = file.size() >= fileHeaderSize && isPageSize(pageSizeIn(file.data()));
    WalCommit commit{.pageSize = sized ? pageSizeIn(file.data()) : 512};
    Spool spool(fuzzingFolder());
    for (std::size_t at = 0; at + commit.pageSize <= file.size(); at += commit.pageSize) {
        const std::string_view page = file.substr(at, commit.pageSize);
        ++commit.pageCount;
        if (previous.empty() || page != previous.substr(at, commit.pageSize)) {
            commit.pages[commit.pageCount] = {spool.keep(std::string(page))};
        }
    }
    return commit;
}

std::size_t run(std::string_view input) {
    const std::string_view first = input.substr(0, input.size() / 2);
    const std::string_view second = input.substr(first.size(), first.size());
    return mineAll({commitOf(first, {}), commitOf(second, first), commitOf(first, second)});
}

std::vector<std::string> seeds() {
    std::vector<std::string> inputs;
    const std::filesystem::path file = fuzzingFolder() / "pages.db";
    const auto after = [&](const std::string& script) {
        sql::Database(file, sql::Open::Create)
            .execute("PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;" + script);
        return readFile(file);
    };
    for (const Story& story : stories()) {
        std::filesystem::remove(file);
        std::string first = after(story.pragmas + story.before);
        std::string second = after(story.change);
        first.resize(std::max(first.size(), second.size()));
        second.resize(first.size());
        inputs.push_back(first + second);
    }
    return inputs;
}

} // namespace

Fuzzer pagesFuzzer() {
    return {"pages", run, seeds, true};
}

} // namespace redoweave::test
