#include "tests/support/Roles.h"

#include <QCoreApplication>
#include <QProcess>
#include <sqlite3.h>
#include <unistd.h>

#include <iostream>
#include <map>
#include <stdexcept>

namespace redoweave::test {
namespace {

constexpr const char* libraryVariable = "REDOWEAVE_SQLITE";

std::map<QString, Role>& roles() {
    static std::map<QString, Role> all;
    return all;
}

QProcessEnvironment roleEnvironment() {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (applicationHasOwnSqlite()) {
        environment.insert("LD_PRELOAD", qEnvironmentVariable(libraryVariable));
    }
    return environment;
}

void start(QProcess& process, const QStringList& roleAndArguments) {
    process.setProcessEnvironment(roleEnvironment());
    process.start(QCoreApplication::applicationFilePath(), QStringList{"--role"} + roleAndArguments);
}

} // namespace

bool registerRole(const char* name, Role role) {
    return roles().emplace(name, std::move(role)).second;
}

bool applicationHasOwnSqlite() {
    return !qEnvironmentVariableIsEmpty(libraryVariable);
}

void startRole(QProcess& process, const QStringList& roleAndArguments, int socket) {
    process.setProcessChannelMode(QProcess::ForwardedChannels);
    process.setChildProcessModifier([socket] { ::dup2(socket, STDIN_FILENO); });
    start(process, roleAndArguments);
}

QByteArray runRole(const QStringList& roleAndArguments, const std::string& input) {
    QProcess process;
    start(process, roleAndArguments);
    process.write(QByteArray::fromStdString(input));
    process.closeWriteChannel();
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        throw std::runtime_error(process.readAllStandardError().toStdString());
    }
    return process.readAllStandardOutput();
}

int playRole(QStringList roleAndArguments) {
    try {
        // The loader only warns of a library that it cannot preload.
        if (applicationHasOwnSqlite() && sqlite3_libversion_number() == SQLITE_VERSION_NUMBER) {
            throw std::runtime_error("REDOWEAVE_SQLITE names no other SQLite than the system's");
        }
        const Role& role = roles().at(roleAndArguments.takeFirst());
        role(roleAndArguments);
        return 0;
    } catch (const std::exception& exception) {
        std::cerr << exception.what();
        return 1;
    }
}

} // namespace redoweave::test
