#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/platform/Program.h"

/// Runs pg_dump, and splits what it prints into the entries of its table of contents.
namespace redoweave::postgres {

struct DumpEntry {
    std::string type; ///< Such as "FK CONSTRAINT".
    std::string schema;
    std::string name; ///< After the table's, for a constraint, a trigger or a policy.
    std::string owner;
    Oid catalog = 0;
    Oid oid = 0;
    std::vector<std::string> statements; ///< Without their semicolons.
    std::string key;                     ///< Unique in a dump, and equal for an object's entries in two databases.

    /// The object, for a person.
    [[nodiscard]] std::string label() const;
};

/// The entries of a verbose plain dump in its order, which is one in which they can be run. Ours are left out.
std::vector<DumpEntry> parseDump(std::string_view dump);

/// A pg_dump that can read both databases. Blocks, and throws Error where there is none.
std::filesystem::path findDumpProgram(Connection& source, Connection& target);

/// One run of pg_dump, which begins at construction. Used by one thread. Throws Error.
class SchemaDump {
public:
    /// `leftOut` are quoted and qualified names of tables.
    SchemaDump(const std::filesystem::path& program, const std::string& address,
               const std::vector<std::string>& leftOut);

    std::vector<DumpEntry> finish(const Interrupt& interrupt);

private:
    std::string m_identity;
    Program m_program;
};

} // namespace redoweave::postgres
