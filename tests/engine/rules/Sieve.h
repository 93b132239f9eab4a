#pragma once

#include "engine/rules/RuleFilter.h"

#include <QString>

#include <deque>

namespace redoweave::test {

/// The rules of a propagation "p" whose keys are `keys`.
ElementRules rulesFrom(const QString& keys);

/// A table as capture would describe it. `definition` follows CREATE TABLE, and its first word is the name.
SchemaObject tableFrom(const QString& definition);

/// Sends changes from the origin "a" through real chunks and a RuleFilter. Each function returns what came out, in
/// words, or the code of the error.
class Sieve {
public:
    explicit Sieve(ElementRules rules, bool logsAll = true) : m_filter(std::move(rules), "a"), m_logsAll(logsAll) {}

    /// `change` is "OLD > NEW", each a list of SQL values or nothing. A value that is not known comes out as ?.
    QString row(const QString& table, const QString& change);
    QString pass(const Lcr& lcr);

    TransactionHeader header{.scn = 1};
    std::vector<SchemaChange> schemaChanges; ///< All that have come out.

private:
    Row rowOf(const QString& values);
    std::string worded(const Row& row);
    std::string worded(const Lcr& lcr);

    RuleFilter m_filter;
    bool m_logsAll;
    sql::Database m_database;
    std::deque<std::string> m_bytes;
};

} // namespace redoweave::test
