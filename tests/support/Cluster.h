#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <memory>
#include <string>

struct pg_conn;

namespace redoweave::test {

/// An application's connection to PostgreSQL. Its functions throw std::runtime_error.
class Application {
public:
    explicit Application(const std::string& address);

    /// The rows of the script's last statement, each as its values joined by commas, with NULL for null.
    QStringList run(const std::string& script);

private:
    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_handle;
};

/// A PostgreSQL server of its own on 127.0.0.1, which goes with the test. It trusts `postgres`, and asks every other
/// role for its password. Its functions throw std::runtime_error, so a missing server fails the test.
class Cluster {
public:
    /// `settings` are lines of postgresql.conf.
    explicit Cluster(const std::string& settings = {});
    /// A streaming standby, named "standby". It begins as a copy of the files of `primary`, slots included, for which
    /// that is restarted.
    explicit Cluster(Cluster& primary, const std::string& settings);
    ~Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    void start();
    void stop();
    /// Stops it without a checkpoint, so that it recovers.
    void crash();
    /// Each works on the files of a stopped server, as a disk snapshot would.
    void saveSnapshot() const;
    void restoreSnapshot() const;
    void promote() const;
    /// Runs ALTER SYSTEM SET, and waits until new sessions have the value.
    void set(const std::string& name, const std::string& value) const;
    /// Starts PgBouncer before it, with one connection for each database. `settings` are lines of its file. Returns its
    /// port.
    int startPooler(const std::string& settings);
    /// From the next start, it takes roles with passwords only over TLS. Returns the certificate.
    std::string requireTls();

    /// Makes a new database, runs `script` in it, and returns its address.
    std::string create(const std::string& script = {});
    [[nodiscard]] std::string address(const std::string& database = "postgres") const;
    [[nodiscard]] int port() const { return m_port; }
    [[nodiscard]] int version() const;
    [[nodiscard]] const QString& programs() const { return m_programs; } ///< Their folder, with a slash at its end.
    /// Drops all slots, once their connections have gone.
    void dropSlots() const;

private:
    void giveFolderToServer() const;
    void prepare(QProcess& process, const QString& program, const QStringList& arguments) const;
    void runProgram(const QString& program, const QStringList& arguments) const;
    void end(int signal);

    QTemporaryDir m_folder;
    QString m_programs;
    int m_port = 0;
    int m_databases = 0;
    QProcess m_server;
    QProcess m_pooler;
};

} // namespace redoweave::test
