#include "tests/support/Cluster.h"

#include "engine/platform/File.h"
#include "tests/support/Loopback.h"
#include "tests/support/Signalling.h"

#include <QStandardPaths>
#include <QTest>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

namespace redoweave::test {
namespace {

constexpr int patience = 60'000;

/// The server refuses to run as root. Null for anyone else.
const passwd* serverUser() {
    if (::geteuid() != 0) {
        return nullptr;
    }
    const passwd* user = ::getpwnam("postgres");
    return user != nullptr ? user : ::getpwnam("nobody");
}

void append(const QString& file, const std::string& text) {
    File open(file.toStdString(), File::Mode::ReadWrite);
    open.write(open.size(), text + "\n");
}

} // namespace

Application::Application(const std::string& address)
    : m_handle(PQconnectdb((address + " client_encoding=UTF8").c_str()), PQfinish) {
    if (PQstatus(m_handle.get()) != CONNECTION_OK) {
        throw std::runtime_error(PQerrorMessage(m_handle.get()));
    }
    PQsetNoticeProcessor(
        m_handle.get(), [](void* /*nothing*/, const char* /*notice*/) {}, nullptr);
}

QStringList Application::run(const std::string& script) {
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(PQexec(m_handle.get(), script.c_str()), PQclear);
    if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
        throw std::runtime_error(PQerrorMessage(m_handle.get()));
    }
    QStringList rows;
    for (int row = 0; row < PQntuples(result.get()); ++row) {
        QStringList values;
        for (int column = 0; column < PQnfields(result.get()); ++column) {
            values << (PQgetisnull(result.get(), row, column) != 0 ? "NULL" : PQgetvalue(result.get(), row, column));
        }
        rows << values.join(',');
    }
    return rows;
}

Cluster::Cluster(const std::string& settings) : m_port(reservePort()) {
    QProcess config;
    config.start("pg_config", {"--bindir"});
    config.waitForFinished(patience);
    m_programs = qEnvironmentVariable("REDOWEAVE_POSTGRES", config.readAllStandardOutput().trimmed()) + "/";
    giveFolderToServer();
    runProgram(m_programs + "initdb",
               {"-D", "data", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"});
    append(m_folder.filePath("data/postgresql.conf"), "port = " + std::to_string(m_port) + R"(
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
wal_level = logical
fsync = off
password_encryption = scram-sha-256
timezone = UTC
)" + settings);
    File(m_folder.filePath("data/pg_hba.conf").toStdString(), File::Mode::ReadWrite).resize(0);
    append(m_folder.filePath("data/pg_hba.conf"),
           "host all,replication postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256");
    start();
}

Cluster::Cluster(Cluster& primary, const std::string& settings)
    : m_programs(primary.m_programs), m_port(reservePort()) {
    giveFolderToServer();
    primary.stop();
    runProgram("cp", {"-a", primary.m_folder.filePath("data"), "data"});
    primary.start();
    runProgram("touch", {"data/standby.signal"});
    append(m_folder.filePath("data/postgresql.conf"), "port = " + std::to_string(m_port) + "\nprimary_conninfo = '" +
                                                          primary.address() + " application_name=standby'\n" +
                                                          settings);
    start();
}

Cluster::~Cluster() {
    m_pooler.kill();
    m_pooler.waitForFinished(patience);
    end(SIGQUIT);
}

void Cluster::giveFolderToServer() const {
    if (const passwd* user = serverUser();
        user != nullptr && ::chown(qPrintable(m_folder.path()), user->pw_uid, user->pw_gid) != 0) {
        throw std::runtime_error("Cannot give the server its folder");
    }
}

void Cluster::prepare(QProcess& process, const QString& program, const QStringList& arguments) const {
    const passwd* user = serverUser();
    process.setChildProcessModifier(
        [root = user != nullptr, id = user != nullptr ? user->pw_uid : 0, group = user != nullptr ? user->pw_gid : 0] {
            if (root && (::setgid(group) != 0 || ::setuid(id) != 0)) {
                ::_exit(1);
            }
            ::prctl(PR_SET_PDEATHSIG, SIGQUIT);
        });
    process.setWorkingDirectory(m_folder.path());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardOutputFile(m_folder.filePath("log"), QIODevice::Append);
    process.start(program, arguments);
}

void Cluster::runProgram(const QString& program, const QStringList& arguments) const {
    QProcess process;
    prepare(process, program, arguments);
    if (!process.waitForFinished(patience) || process.exitCode() != 0) {
        throw std::runtime_error(program.toStdString() +
                                 " failed: " + readFile(m_folder.filePath("log").toStdString()));
    }
}

void Cluster::start() {
    prepare(m_server, m_programs + "postgres", {"-D", "data"});
    if (!QTest::qWaitFor([&] { return PQping(address().c_str()) == PQPING_OK; }, patience)) {
        throw std::runtime_error("The server did not start: " + readFile(m_folder.filePath("log").toStdString()));
    }
}

void Cluster::end(int signal) {
    if (sendSignal(m_server, signal)) {
        m_server.waitForFinished(patience);
    }
}

void Cluster::stop() {
    end(SIGINT);
    if (m_server.state() != QProcess::NotRunning) {
        throw std::runtime_error("The server did not stop");
    }
}

void Cluster::crash() {
    end(SIGQUIT);
}

void Cluster::saveSnapshot() const {
    runProgram("cp", {"-a", "data", "snapshot"});
}

void Cluster::restoreSnapshot() const {
    runProgram("rm", {"-r", "data"});
    runProgram("mv", {"snapshot", "data"});
}

void Cluster::promote() const {
    if (Application(address()).run("SELECT pg_promote()") != QStringList{"t"}) {
        throw std::runtime_error("The standby was not promoted");
    }
}

void Cluster::set(const std::string& name, const std::string& value) const {
    Application server(address());
    server.run("ALTER SYSTEM SET " + name + " = '" + value + "'");
    server.run("SELECT pg_reload_conf()");
    if (!QTest::qWaitFor([&] { return server.run("SHOW " + name).first().toStdString() == value; }, patience)) {
        throw std::runtime_error("The server did not take the setting");
    }
}

int Cluster::startPooler(const std::string& settings) {
    const int port = reservePort();
    File(m_folder.filePath("pooler.ini").toStdString(), File::Mode::Create)
        .write(0, "[databases]\n* = host=127.0.0.1 user=postgres port=" + std::to_string(m_port) + R"(
[pgbouncer]
listen_addr = 127.0.0.1
unix_socket_dir =
auth_type = any
default_pool_size = 1
server_reset_query =
)" + settings +
                      "\nlisten_port = " + std::to_string(port) + "\n");
    std::filesystem::permissions(m_folder.filePath("pooler.ini").toStdString(), std::filesystem::perms::others_read,
                                 std::filesystem::perm_options::add);
    const QString found = QStandardPaths::findExecutable("pgbouncer");
    prepare(m_pooler, found.isEmpty() ? "/usr/sbin/pgbouncer" : found, {"pooler.ini"});
    if (!QTest::qWaitFor([&] { return static_cast<bool>(connectTo(port)); }, patience)) {
        throw std::runtime_error("PgBouncer did not start: " + readFile(m_folder.filePath("log").toStdString()));
    }
    return port;
}

int Cluster::version() const {
    return Application(address()).run("SHOW server_version_num").first().toInt() / 10000;
}

std::string Cluster::requireTls() {
    runProgram("openssl", {"req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=127.0.0.1", "-keyout",
                           "data/server.key", "-out", "data/server.crt"});
    append(m_folder.filePath("data/postgresql.conf"), "ssl = on");
    const QString rules = m_folder.filePath("data/pg_hba.conf");
    File(rules.toStdString(), File::Mode::ReadWrite).resize(0);
    append(rules, "host all postgres 127.0.0.1/32 trust\nhostssl all all 127.0.0.1/32 scram-sha-256");
    return m_folder.filePath("data/server.crt").toStdString();
}

std::string Cluster::create(const std::string& script) {
    const std::string name = "d" + std::to_string(++m_databases);
    Application(address()).run("CREATE DATABASE " + name);
    Application(address(name)).run(script);
    return address(name);
}

std::string Cluster::address(const std::string& database) const {
    return "host=127.0.0.1 port=" + std::to_string(m_port) + " user=postgres dbname=" + database;
}

void Cluster::dropSlots() const {
    Application server(address());
    if (!QTest::qWaitFor([&] { return server.run("SELECT 1 FROM pg_replication_slots WHERE active").empty(); },
                         patience)) {
        throw std::runtime_error("A slot is still in use");
    }
    server.run("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
}

} // namespace redoweave::test
