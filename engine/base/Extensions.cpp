#include "engine/base/Extensions.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/notices/Extensions.h"

#include <sqlite3.h>

#include <mutex>

namespace redoweave::sql {
namespace {

struct Registry {
    std::mutex mutex;
    std::vector<std::filesystem::path> files;
    Database keeper; ///< Keeps the libraries loaded.
};

Registry& registry() {
    static Registry instance;
    return instance;
}

/// SQL itself, which a topology can hold, stays unable to load one.
void load(Database& database, const std::filesystem::path& file) {
    char* message = nullptr;
    sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 1, nullptr);
    const int code = sqlite3_load_extension(database.handle(), file.c_str(), nullptr, &message);
    sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    const std::unique_ptr<char, void (*)(void*)> cause(message, sqlite3_free);
    if (code != SQLITE_OK) {
        throw Error(notices::extensionFailed(file, cause ? cause.get() : sqlite3_errstr(code)));
    }
}

} // namespace

void addExtension(const std::filesystem::path& file) {
    const std::filesystem::path whole = std::filesystem::absolute(file);
    const std::scoped_lock lock(registry().mutex);
    if (!contains(registry().files, whole)) {
        load(registry().keeper, whole);
        registry().files.push_back(whole);
    }
}

void loadExtensions(Database& database) {
    const std::scoped_lock lock(registry().mutex);
    for (const std::filesystem::path& file : registry().files) {
        load(database, file);
    }
}

std::vector<std::string> varyingFunctionsOf(Database& database) {
    if (const std::scoped_lock lock(registry().mutex); registry().files.empty()) {
        return {};
    }
    const char* query = "SELECT name FROM pragma_function_list WHERE NOT builtin AND type = 's' AND flags & ? = 0";
    const std::vector<std::string> own = [&] {
        Database plain;
        return textsOf(plain, query, SQLITE_DETERMINISTIC);
    }();
    return allWhere(textsOf(database, query, SQLITE_DETERMINISTIC),
                    [&](const std::string& name) { return !contains(own, name); });
}

} // namespace redoweave::sql
