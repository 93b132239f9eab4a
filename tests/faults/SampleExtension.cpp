// A SQLite extension as an application would have one: a function, a collation, and a function that varies.

#include <sqlite3ext.h>

#include <algorithm>
#include <string>

namespace {

const sqlite3_api_routines* sqlite3_api = nullptr; // NOLINT(readability-identifier-naming): SQLite's macros use it.

std::string backwards(const void* bytes, int size) {
    std::string text(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
    std::ranges::reverse(text);
    return text;
}

void reverseText(sqlite3_context* call, int /*count*/, sqlite3_value** values) {
    if (const unsigned char* bytes = sqlite3_value_text(values[0])) {
        const std::string text = backwards(bytes, sqlite3_value_bytes(values[0]));
        sqlite3_result_text(call, sqlite3_mprintf("%s", text.c_str()), -1, sqlite3_free);
    }
}

void ticket(sqlite3_context* call, int /*count*/, sqlite3_value** /*values*/) {
    static thread_local int last = 0;
    sqlite3_result_int(call, ++last);
}

int compareBackwards(void* /*data*/, int leftSize, const void* left, int rightSize, const void* right) {
    return backwards(left, leftSize).compare(backwards(right, rightSize));
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): SQLite looks for this name.
extern "C" __attribute__((visibility("default"))) int sqlite3_extension_init(sqlite3* database, char** /*error*/,
                                                                             const sqlite3_api_routines* api) {
    sqlite3_api = api;
    sqlite3_create_function(database, "backwards", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, nullptr,
                            reverseText, nullptr, nullptr);
    sqlite3_create_function(database, "ticket", 0, SQLITE_UTF8, nullptr, ticket, nullptr, nullptr);
    return sqlite3_create_collation(database, "rhyme", SQLITE_UTF8, nullptr, compareBackwards);
}
