#pragma once

#include "tests/support/Cluster.h"
#include "tests/support/Scratch.h"
#include "tests/support/Search.h"

#include <optional>

namespace redoweave::test {

/// A node's database of either kind.
class End {
public:
    /// Without a cluster, it is the file.
    End(Cluster* cluster, const std::filesystem::path& file)
        : m_file(file), m_key("sqlite = '" + file.filename().string() + "'") {
        if (cluster != nullptr) {
            m_address = cluster->create();
            m_key = "postgres = '" + m_address + "'";
            m_server.emplace(m_address);
        }
    }

    /// As a topology has it.
    [[nodiscard]] const std::string& key() const { return m_key; }
    /// Empty for a file.
    [[nodiscard]] const std::string& address() const { return m_address; }
    void write(const std::string& script) { m_server ? void(m_server->run(script)) : runSql(m_file, script); }
    /// Text is not quoted.
    QString read(const std::string& query) {
        return (m_server ? m_server->run(query) : queryRows(m_file, query)).join(" ").remove('\'');
    }

    /// Whether the text is in any byte of the file, or in any row of the server's.
    bool holds(const QString& text) {
        return m_server ? read("SELECT schema_to_xml('public', true, false, '')").contains(text)
                        : !filesWith(text, {m_file.c_str(), (m_file.string() + "-wal").c_str()}).isEmpty();
    }

private:
    std::filesystem::path m_file;
    std::string m_address;
    std::string m_key;
    std::optional<Application> m_server;
};

} // namespace redoweave::test
