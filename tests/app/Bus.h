#pragma once

#include "tests/app/Rig.h"
#include "tests/support/Loopback.h"

#include <map>
#include <memory>

namespace redoweave::test {

/// A real nats-server with JetStream on 127.0.0.1.
class NatsServer {
public:
    /// `settings` are further lines of its configuration.
    explicit NatsServer(const std::string& settings = {});
    /// Runs the nats.conf in `folder` as it is, which must listen on `port`.
    NatsServer(std::filesystem::path folder, int port);
    ~NatsServer() { kill(); }

    void start();
    /// Has it read its configuration again, and waits until it has.
    void reload();
    void kill();
    void loseDisk() const;

    [[nodiscard]] std::string url() const { return "nats://127.0.0.1:" + std::to_string(m_port); }
    [[nodiscard]] int port() const { return m_port; }
    [[nodiscard]] QString log() const;
    [[nodiscard]] std::int64_t process() const { return m_process.processId(); }
    /// The names of the streams that it stores.
    [[nodiscard]] QStringList streams() const;

private:
    Scratch m_scratch;
    std::filesystem::path m_folder = m_scratch.path();
    int m_port = reservePort();
    QProcess m_process;
};

/// A folder for each site, with the same topology file and nothing else in common.
class Sites {
public:
    Sites(const QString& names, const std::string& topology);
    /// Has no folders yet: they are for enroll() to make.
    Sites() = default;

    /// Writes the topology outside the sites' folders, and runs `enroll` on it.
    [[nodiscard]] Outcome enroll(const std::string& topology, const QStringList& sites = {}) const;

    /// Replaces the file at some sites, or at all.
    void write(const std::string& topology, const QString& names = {});
    void start(const QString& names, const QStringList& more = {});
    void kill(const std::string& site) { m_engines.erase(site); }
    [[nodiscard]] Cli& engine(const std::string& site) { return *m_engines.at(site); }

    [[nodiscard]] std::filesystem::path operator/(const std::string& path) const { return m_scratch / path; }
    [[nodiscard]] Outcome cli(const std::string& site, const QString& command, const QStringList& more = {}) const;
    [[nodiscard]] int wait(const std::string& site) const;
    [[nodiscard]] QJsonObject status(const std::string& site, const QString& kind, const QString& name) const;
    /// An element's state as a site shows it and, after a space, the code of its notice.
    [[nodiscard]] QString condition(const std::string& site, const QString& kind, const QString& name) const;

private:
    Scratch m_scratch;
    QString m_names;
    std::map<std::string, std::unique_ptr<Cli>> m_engines;
};

} // namespace redoweave::test
