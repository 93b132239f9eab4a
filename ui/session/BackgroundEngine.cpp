#include "ui/session/BackgroundEngine.h"

#include "engine/base/notices/Control.h"
#include "engine/features/check/Check.h"
#include "engine/platform/FileLock.h"
#include "engine/platform/Signals.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/topology/StateFolder.h"
#include "ui/theme/Wording.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace redoweave::ui {
namespace {

/// Carries the window's passwords, which the keychain may not have. Only the same user can read it.
constexpr const char* passwordsVariable = "REDOWEAVE_PASSWORDS";

std::filesystem::path lockOf(const std::filesystem::path& file) {
    return stateFolderOf(file) / "background.pid";
}

Topology lastRun(const std::filesystem::path& file) {
    if (std::optional<Topology> running = RunningTopology().of(file)) {
        return std::move(*running);
    }
    const TopologyFile read = readTopology(file);
    requireStartable(checkFile(read));
    return read.topology;
}

File lockedFor(const std::filesystem::path& file) {
    createPrivateFolder(stateFolderOf(file));
    File lock(lockOf(file), File::Mode::Create);
    // A window that looks for the lock holds it for a moment.
    for (const auto end = Steady::now() + 2s; !tryLockFile(lock); std::this_thread::sleep_for(10ms)) {
        if (Steady::now() > end) {
            throw Error(notices::engineRunning(file));
        }
    }
    lock.resize(0);
    lock.write(0, std::to_string(QCoreApplication::applicationPid()) + "\n");
    return lock;
}

} // namespace

BackgroundEngine::BackgroundEngine(const std::filesystem::path& file, bool acceptsDeploy) {
    const Topology topology = lastRun(file);
    m_lock = lockedFor(file);
    const QJsonObject passwords = QJsonDocument::fromJson(qgetenv(passwordsVariable)).object();
    qunsetenv(passwordsVariable);
    for (auto entry = passwords.begin(); entry != passwords.end(); ++entry) {
        m_keychain.remember(entry.key().toStdString(), entry->toString().toStdString());
    }
    m_keychain.follow(topology);
    m_engine = hostEngine(topology, {.acceptsDeploy = acceptsDeploy});
    // A window that attaches may add a server.
    connect(&m_watch, &QTimer::timeout, this, [this, file, running = RunningTopology()]() mutable {
        if (const std::optional<Topology>& now = running.of(file)) {
            m_keychain.follow(*now);
        }
    });
    m_watch.start(1s);
}

bool BackgroundEngine::launch(const std::filesystem::path& file, bool acceptsDeploy, const Keychain& keychain) {
    QJsonObject passwords;
    for (const auto& [identity, password] : keychain.passwords()) {
        passwords[toQt(identity)] = toQt(password);
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(passwordsVariable, QJsonDocument(passwords).toJson(QJsonDocument::Compact));
    QProcess process;
    process.setProgram(QCoreApplication::applicationFilePath());
    process.setArguments(
        withoutEmpty({"--background", acceptsDeploy ? "--accept-deploy" : "", toQt(std::filesystem::absolute(file))}));
    process.setProcessEnvironment(environment);
    process.setStandardInputFile(QProcess::nullDevice());
    process.setStandardOutputFile(QProcess::nullDevice());
    process.setStandardErrorFile(toQt(logOf(file)));
    return process.startDetached();
}

std::filesystem::path BackgroundEngine::logOf(const std::filesystem::path& file) {
    return stateFolderOf(file) / "background.log";
}

bool BackgroundEngine::runs(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::exists(lockOf(file), ignored) && !tryLockFile(File(lockOf(file), File::Mode::Read));
}

void BackgroundEngine::stop(const std::filesystem::path& file) {
    if (runs(file)) {
        askToEnd(toQt(readFile(lockOf(file))).toInt());
    }
    for (const auto end = Steady::now() + 30s; runs(file); std::this_thread::sleep_for(10ms)) {
        if (Steady::now() > end) {
            throw Error(notices::engineSilent(file));
        }
    }
}

} // namespace redoweave::ui
