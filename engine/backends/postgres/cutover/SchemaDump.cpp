#include "engine/backends/postgres/cutover/SchemaDump.h"

#include "engine/backends/postgres/Address.h"
#include "engine/backends/postgres/Dialing.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/base/SqlText.h"
#include "engine/model/ValueText.h"
#include "engine/spi/Backend.h"
#include "engine/topology/StateFolder.h"

#include <sstream>

namespace redoweave::postgres {
namespace {

namespace fs = std::filesystem;

bool inWord(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || (c & 0x80) != 0;
}

std::size_t past(std::string_view text, std::size_t from, std::string_view end) {
    const std::size_t found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
}

/// The length of the word, quotation, comment or other character that `text` begins with. pg_dump doubles each quote
/// within a string, and never escapes one with a backslash.
std::size_t tokenLength(std::string_view text) {
    if (text.front() == '\'' || text.front() == '"') {
        return past(text, 1, text.substr(0, 1));
    }
    if (text.starts_with("--")) {
        return past(text, 2, "\n");
    }
    const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text, inWord) - text.begin());
    if (const std::size_t tag = text.substr(0, word).find('$', 1);
        text.front() == '$' && tag != std::string_view::npos) {
        return past(text, tag + 1, text.substr(0, tag + 1));
    }
    return std::max<std::size_t>(word, 1);
}

/// The length of the statement that `text` begins with. A rule's actions and a function's atomic body hold semicolons.
std::size_t statementLength(std::string_view text) {
    int depth = 0;
    std::size_t at = 0;
    for (bool atomic = false; at < text.size() && (text[at] != ';' || depth > 0);) {
        const std::string_view token = text.substr(at, tokenLength(text.substr(at)));
        const bool begins = text.substr(at).starts_with("BEGIN ATOMIC");
        atomic = atomic || begins;
        depth += token == "(" || begins || (atomic && token == "CASE") ? 1
                 : token == ")" || (atomic && token == "END")          ? -1
                                                                       : 0;
        at += token.size();
    }
    return at;
}

/// Removes the last field of an entry's heading, and returns its value.
std::string takeField(std::string_view& heading, std::string_view label) {
    const std::size_t at = std::min(heading.rfind(label), heading.size());
    const std::string value(heading.substr(std::min(at + label.size(), heading.size())));
    heading = heading.substr(0, at);
    return value == "-" ? "" : value;
}

Oid numberAfter(std::string_view text, std::string_view label) {
    text.remove_prefix(past(text, 0, label));
    return parseNumber<Oid>(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
}

/// The table of tags is the application's.
bool isOurs(const DumpEntry& entry) {
    const std::string name = " " + entry.name;
    const bool publication = entry.type.starts_with("PUBLICATION") || entry.name.starts_with("PUBLICATION ");
    return (name.find(" _redoweave") != std::string::npos && name.find(" _redoweave_tag") == std::string::npos) ||
           (publication && name.find(" redoweave_") != std::string::npos);
}

std::vector<fs::path> usualFolders() {
    std::vector<fs::path> folders =
        mapEach(entriesOf("/usr/lib/postgresql"), [](const fs::path& each) { return each / "bin"; });
    for (const fs::path& folder : entriesOf("/usr")) {
        if (folder.filename().string().starts_with("pgsql-")) {
            folders.push_back(folder / "bin");
        }
    }
    const char* variable = std::getenv("PATH");
    std::istringstream path(variable != nullptr ? variable : "");
    for (std::string folder; std::getline(path, folder, ':');) {
        if (folder.starts_with('/')) {
            folders.emplace_back(folder);
        }
    }
    return folders;
}

/// A server on this machine has a pg_dump beside it. The server names the folder, so nobody else must have filled it.
void addServersFolder(Connection& server, std::vector<fs::path>& folders) {
    runsWithout(notices::serverRefused, [&] {
        for (const ResultRow& row : server.run("SELECT setting FROM pg_config WHERE name = 'BINDIR'")) {
            if (isTrustedPath(fs::path(row.text(0)) / "pg_dump")) {
                folders.emplace_back(row.text(0));
            }
        }
    });
}

std::vector<std::string> argumentsFor(const std::string& address, const std::vector<std::string>& leftOut) {
    Settings settings = settingsOf(address).value_or(Settings());
    settings["options"] = withDefaults(settings)["options"] +
                          " -c standard_conforming_strings=on -c quote_all_identifiers=off -c TimeZone=UTC";
    settings.try_emplace("application_name", "redoweave");
    settings.try_emplace("connect_timeout", "10");
    return concatenated<std::string>(
        {"--schema-only", "--verbose", "--encoding=UTF8", "--no-password", "--no-subscriptions", "--no-tablespaces",
         "--lock-wait-timeout=30000", "--dbname=" + addressOf(settings)},
        mapEach(leftOut, [](const std::string& table) { return "--exclude-table=" + table; }));
}

std::map<std::string, std::string> variablesFor(const std::string& identity) {
    std::map<std::string, std::string> variables{{"LC_ALL", "C"}};
    if (const std::optional<std::string> password = passwordFor(identity)) {
        variables["PGPASSWORD"] = *password;
    }
    return variables;
}

} // namespace

std::string DumpEntry::label() const {
    return type + " " + name + (schema.empty() || schema == "public" ? "" : " (" + schema + ")");
}

std::vector<DumpEntry> parseDump(std::string_view dump) {
    std::vector<DumpEntry> entries;
    std::map<std::string, int> namesakes;
    for (std::size_t length = 0; !dump.empty(); dump.remove_prefix(std::min(length + 1, dump.size()))) {
        const bool isLine = dump.starts_with("--") || dump.front() == '\\' || dump.front() == '\n';
        length = isLine ? std::min(dump.find('\n'), dump.size()) : statementLength(dump);
        std::string_view text = dump.substr(0, length);
        if (text.starts_with("-- TOC entry ")) {
            entries.push_back({.catalog = numberAfter(text, "(class "), .oid = numberAfter(text, " OID ")});
        } else if (constexpr std::string_view lead = "-- Name: "; text.starts_with(lead) && !entries.empty()) {
            DumpEntry& entry = entries.back();
            entry.owner = takeField(text, "; Owner: ");
            entry.schema = takeField(text, "; Schema: ");
            entry.type = takeField(text, "; Type: ");
            entry.name = text.substr(lead.size());
            entry.key = entry.type + "\t" + entry.schema + "\t" + entry.name;
            entry.key +=
                std::string(static_cast<std::size_t>(namesakes[entry.key]++), '\t'); // As of an overloaded operator.
        } else if (!isLine && !entries.empty() && !text.starts_with("SET default_")) {
            entries.back().statements.emplace_back(text);
        }
    }
    std::erase_if(entries, [](const DumpEntry& entry) { return entry.statements.empty() || isOurs(entry); });
    return entries;
}

fs::path findDumpProgram(Connection& source, Connection& target) {
    const auto needed = static_cast<Oid>(std::max(source.version(), target.version()) / 10000);
    std::vector<fs::path> folders = usualFolders();
    addServersFolder(target, folders);
    addServersFolder(source, folders);
    for (const fs::path& folder : folders) {
        if (std::error_code ignored;
            fs::exists(folder / "pg_dump", ignored) &&
            numberAfter(Program(folder / "pg_dump", {"--version"}).finish(nullptr).output, ") ") >= needed) {
            return folder / "pg_dump";
        }
    }
    throw Error(notices::dumpProgramMissing(needed));
}

SchemaDump::SchemaDump(const fs::path& program, const std::string& address, const std::vector<std::string>& leftOut)
    : m_identity(identityOf(address)), m_program(program, argumentsFor(address, leftOut), variablesFor(m_identity)) {}

std::vector<DumpEntry> SchemaDump::finish(const Interrupt& interrupt) {
    const Program::Outcome outcome = m_program.finish(interrupt);
    if (!outcome.succeeded) {
        const std::string why = outcome.errors.substr(past(outcome.errors, 0, "error: "));
        throw Error(notices::dumpFailed(m_identity, tidied(why.substr(0, why.find('\n')).c_str())));
    }
    return parseDump(outcome.output);
}

} // namespace redoweave::postgres
