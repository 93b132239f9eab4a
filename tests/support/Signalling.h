#pragma once

#include <QProcess>

#include <csignal>

namespace redoweave::test {

/// Returns false for a process that has ended. Its id is then 0, and a signal to that would go to the whole test run.
inline bool sendSignal(const QProcess& process, int number) {
    return process.processId() > 0 && ::kill(static_cast<pid_t>(process.processId()), number) == 0;
}

} // namespace redoweave::test
