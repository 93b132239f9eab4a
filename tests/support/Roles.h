#pragma once

#include <QProcess>
#include <QStringList>

#include <functional>
#include <string>

/// A test program can start itself again to play a SQLite application. If REDOWEAVE_SQLITE names a libsqlite3.so, that
/// process uses it, while the engine in the test's own process keeps the system's.
namespace redoweave::test {

using Role = std::function<void(const QStringList& arguments)>;

bool registerRole(const char* name, Role role);

/// Whether REDOWEAVE_SQLITE is set.
bool applicationHasOwnSqlite();

/// Starts a process that plays a role with `socket` as its standard input.
void startRole(QProcess& process, const QStringList& roleAndArguments, int socket);

/// Plays a role to its end, and returns what it printed. Throws std::runtime_error with the words of its failure.
QByteArray runRole(const QStringList& roleAndArguments, const std::string& input);

/// For main(), in the process that was started. Returns its exit status.
int playRole(QStringList roleAndArguments);

} // namespace redoweave::test
