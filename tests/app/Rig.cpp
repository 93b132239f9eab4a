#include "tests/app/Rig.h"

#include "engine/platform/File.h"
#include "tests/support/Signalling.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QDebug>
#include <QDir>
#include <QJsonDocument>

#include <sys/wait.h>

namespace redoweave::test {

std::filesystem::path sourceFolder() {
    // Run by hand, a test finds it from build/PRESET/tests/bin.
    return qEnvironmentVariable("REDOWEAVE_SOURCE", QCoreApplication::applicationDirPath() + "/../../../..")
        .toStdString();
}

Cli::Cli(const QStringList& arguments, const QStringList& environment) {
    m_process.setEnvironment(QProcess::systemEnvironment() + environment);
    m_process.start(QCoreApplication::applicationDirPath() + "/../../bin/redoweave-cli", arguments);
    m_process.waitForStarted(patience);
}

Cli::~Cli() {
    m_process.kill();
    m_process.waitForFinished(patience);
}

void Cli::signal(int number) {
    sendSignal(m_process, number);
}

void Cli::suspend() {
    signal(SIGSTOP);
    siginfo_t stopped{};
    while (::waitid(P_PID, static_cast<id_t>(process()), &stopped, WSTOPPED | WEXITED | WNOWAIT) != 0 &&
           errno == EINTR) {
    }
}

void Cli::feed(const QByteArray& input) {
    m_process.write(input);
    while (m_process.bytesToWrite() > 0 && m_process.waitForBytesWritten(patience)) {
    }
    m_process.closeWriteChannel();
}

bool Cli::says(const QString& words) {
    for (const QDeadlineTimer deadline(patience);; m_process.waitForReadyRead(20)) {
        collect();
        const bool said = m_outcome.out.contains(words) || m_outcome.err.contains(words);
        if (said) {
            return true;
        }
        if (deadline.hasExpired() || m_process.state() == QProcess::NotRunning) {
            qWarning().noquote() << "Instead of" << words << "it said:" << m_outcome.out << m_outcome.err;
            return false;
        }
    }
}

Outcome Cli::finish() {
    m_process.waitForFinished(2 * patience);
    collect();
    const bool ended = m_process.state() == QProcess::NotRunning && m_process.error() != QProcess::FailedToStart;
    m_outcome.status = ended && m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1;
    return m_outcome;
}

void Cli::collect() {
    m_outcome.out += m_process.readAllStandardOutput();
    m_outcome.err += m_process.readAllStandardError();
}

Rig::Rig(const std::string& subfolder) : m_folder(m_scratch / subfolder) {
    createPrivateFolder(m_folder);
    createDatabase(m_folder / "a.db", "CREATE TABLE t(id INTEGER PRIMARY KEY, v); INSERT INTO t(v) VALUES (1),(2),(3)");
    write();
}

void Rig::write(const std::string& more) const {
    replaceFile(m_folder / "t.toml", R"(node.a.sqlite = "a.db"
node.hub = {}
node.b.sqlite = "b.db"
capture.mine.node = "a"
capture.mine.switch_to_wal = true
propagation.a_to_hub = { from = "a", to = "hub" }
propagation.hub_to_b = { from = "hub", to = "b" }
apply.put.node = "b"
)" + more);
}

Cli Rig::start(const QString& command, const QStringList& more, const QStringList& environment) const {
    return Cli(QStringList{command, (m_folder / "t.toml").c_str()} + more, environment);
}

Outcome Rig::cli(const QString& command, const QStringList& more) const {
    return start(command, more).finish();
}

int Rig::wait() const {
    return cli("wait", {"--timeout", QString::number(patience / 1000)}).status;
}

QJsonObject Rig::status(const QString& kind, const QString& name) const {
    return QJsonDocument::fromJson(cli("status", {"--json"}).out.toUtf8())[kind][name].toObject();
}

QStringList Rig::files() const {
    return QDir(m_folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
}

} // namespace redoweave::test
