#pragma once

#include "engine/backends/postgres/Connection.h"

namespace redoweave::postgres {

/// Runs `work` in a transaction during which the database's applies write nothing, so that DDL cannot deadlock with
/// them. Returns the server's refusal, if any, after which nothing has been done. Other failures are thrown.
std::optional<Error> betweenApplies(Connection& connection, const std::function<void()>& work);

/// The server's own words for a refusal.
inline const std::string& reasonOf(const Error& refusal) {
    return refusal.notice().arguments.at(1);
}

/// What cut-overs have put in a target for one origin, as `_redoweave_carried` records it. Only that may be replaced or
/// removed when the origin changes. Used on the connection's thread. The connection must outlive it.
class Carried {
public:
    struct Record {
        std::string version; ///< Changes with the origin's object.
        std::string detail;  ///< The statement that removes it or, for rows, their version at the target.
    };

    /// Has the records of one `sort` of object. Creates the table if need be, so no transaction may be open.
    Carried(Connection& connection, std::string origin, std::string sort);

    [[nodiscard]] const std::map<std::string, Record>& records() const { return m_records; }
    /// Whether the whole database has been following the origin since a move was turned round.
    [[nodiscard]] bool isFollower() const { return m_isFollower; }
    [[nodiscard]] bool mayReplace(const std::string& key) const { return m_isFollower || m_records.contains(key); }
    [[nodiscard]] bool isCurrent(const std::string& key, const std::string& version) const;

    /// Runs `work` by betweenApplies(), and with it stores a record, or removes one.
    std::optional<Error> carry(const std::string& key, const Record& record, const std::function<void()>& work);
    std::optional<Error> remove(const std::string& key, const std::function<void()>& work);
    static void markFollower(Connection& connection, const std::string& origin);

private:
    Connection& m_connection;
    std::string m_origin;
    std::string m_sort;
    std::map<std::string, Record> m_records;
    bool m_isFollower = false;
};

} // namespace redoweave::postgres
