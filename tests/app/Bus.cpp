#include "tests/app/Bus.h"

#include "engine/platform/File.h"
#include "tests/support/Signalling.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QJsonDocument>
#include <QStandardPaths>
#include <QThread>
#include <csignal>
#include <fmt/core.h>
#include <stdexcept>

namespace redoweave::test {

NatsServer::NatsServer(const std::string& settings) {
    replaceFile(m_folder / "nats.conf",
                fmt::format("listen: 127.0.0.1:{}\n{}\n{}\n", m_port,
                            settings.starts_with("jetstream") ? "" : "jetstream { store_dir: store }", settings));
    start();
}

NatsServer::NatsServer(std::filesystem::path folder, int port) : m_folder(std::move(folder)), m_port(port) {
    start();
}

void NatsServer::reload() {
    const auto reloads = [this] { return log().count("Reloaded server configuration"); };
    const auto before = reloads();
    sendSignal(m_process, SIGHUP);
    for (const QDeadlineTimer deadline(patience); reloads() == before; QThread::msleep(10)) {
        if (deadline.hasExpired() || log().contains("Failed to reload")) {
            throw std::runtime_error("nats-server did not reload: " + log().toStdString());
        }
    }
}

void NatsServer::start() {
    const QString found = QStandardPaths::findExecutable("nats-server");
    m_process.setWorkingDirectory(m_folder.c_str());
    m_process.start(found.isEmpty() ? "/usr/sbin/nats-server" : found,
                    {"-c", "nats.conf", "-l", (m_scratch / "log").c_str()});
    for (const QDeadlineTimer deadline(patience); !talk(m_port, "", "INFO"); QThread::msleep(10)) {
        if (deadline.hasExpired() || m_process.waitForFinished(1) || m_process.state() == QProcess::NotRunning) {
            throw std::runtime_error("nats-server did not start: " + m_process.readAllStandardError().toStdString());
        }
    }
}

void NatsServer::kill() {
    m_process.kill();
    m_process.waitForFinished(patience);
}

void NatsServer::loseDisk() const {
    std::filesystem::remove_all(m_folder / "store");
}

QString NatsServer::log() const {
    return QString::fromStdString(readFile(m_scratch / "log"));
}

QStringList NatsServer::streams() const {
    return QDir(m_folder / "store/jetstream/$G/streams").entryList(QDir::Dirs | QDir::NoDotAndDotDot);
}

Sites::Sites(const QString& names, const std::string& topology) : m_names(names) {
    write(topology);
}

Outcome Sites::enroll(const std::string& topology, const QStringList& sites) const {
    replaceFile(m_scratch / "t.toml", topology);
    return Cli(QStringList{"enroll", (m_scratch / "t.toml").c_str(), m_scratch.path().c_str()} + sites).finish();
}

void Sites::write(const std::string& topology, const QString& names) {
    for (const QString& site : (names.isEmpty() ? m_names : names).split(' ')) {
        createPrivateFolder(m_scratch / site.toStdString());
        replaceFile(m_scratch / site.toStdString() / "t.toml", topology);
    }
}

void Sites::start(const QString& names, const QStringList& more) {
    for (const QString& site : names.split(' ')) {
        const std::filesystem::path file = m_scratch / site.toStdString() / "t.toml";
        auto& engine = m_engines[site.toStdString()] =
            std::make_unique<Cli>(QStringList{"run", file.c_str(), "--site", site} + more);
        if (!engine->says("Running")) {
            throw std::runtime_error(engine->finish().err.toStdString());
        }
    }
}

Outcome Sites::cli(const std::string& site, const QString& command, const QStringList& more) const {
    return Cli(QStringList{command, (m_scratch / site / "t.toml").c_str()} + more).finish();
}

int Sites::wait(const std::string& site) const {
    const Outcome outcome = cli(site, "wait", {"--timeout", QString::number(patience / 1000)});
    if (outcome.status != 0) {
        qWarning("%s", qPrintable(outcome.err));
    }
    return outcome.status;
}

QJsonObject Sites::status(const std::string& site, const QString& kind, const QString& name) const {
    return QJsonDocument::fromJson(cli(site, "status", {"--json"}).out.toUtf8())[kind][name].toObject();
}

QString Sites::condition(const std::string& site, const QString& kind, const QString& name) const {
    const QJsonObject element = status(site, kind, name);
    return (element["state"].toString() + " " + element["code"].toString()).trimmed();
}

} // namespace redoweave::test
