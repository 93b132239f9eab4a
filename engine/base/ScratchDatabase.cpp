#include "engine/base/ScratchDatabase.h"

#include "engine/base/Extensions.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Storage.h"

#include <sqlite3.h>

namespace redoweave::sql {
namespace {

void addCollation(void* /*context*/, sqlite3* database, int /*encoding*/, const char* name) {
    sqlite3_create_collation(database, name, SQLITE_UTF8, nullptr,
                             [](void*, int, const void*, int, const void*) { return 0; });
}

} // namespace

ScratchDatabase::ScratchDatabase() {
    loadExtensions(m_database);
    sqlite3_collation_needed(m_database.handle(), nullptr, addCollation);
}

bool ScratchDatabase::stubMissingFunction(const Notice& failure) {
    if (!notices::statementFailed.matches(failure)) {
        return false;
    }
    const std::string& message = failure.arguments.back();
    for (const std::string_view lead : {"no such function: ", "wrong number of arguments to function "}) {
        if (const std::size_t found = message.find(lead); found != std::string::npos) {
            std::string name = message.substr(found + lead.size());
            name.resize(name.size() - (name.ends_with("()") ? 2 : 0));
            return m_functions.insert(name).second &&
                   sqlite3_create_function(
                       m_database.handle(), name.c_str(), -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                       nullptr, [](sqlite3_context*, int, sqlite3_value**) {}, nullptr, nullptr) == SQLITE_OK;
        }
    }
    return false;
}

void ScratchDatabase::run(const std::string& statement) {
    while (true) {
        try {
            m_database.prepare(withPlainNumbers(statement)).run();
            return;
        } catch (const Error& error) {
            if (!stubMissingFunction(error.notice())) {
                throw;
            }
        }
    }
}

bool ScratchDatabase::tryRun(const std::string& statement) {
    try {
        run(statement);
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace redoweave::sql
