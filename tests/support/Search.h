#pragma once

#include <QProcess>

namespace redoweave::test {

/// Those of these files, and of the files in these folders, that have the text in any byte. What a capture keeps of its
/// own source does not count.
///
/// Another process reads them, since closing a database file in this one would drop an engine's locks on it.
inline QString filesWith(const QString& text, const QStringList& paths) {
    QProcess grep;
    grep.start("grep", QStringList{"-rlsF", "--exclude-dir=*.source", text} + paths);
    if (!grep.waitForFinished()) {
        throw std::runtime_error("grep did not run");
    }
    return QString::fromLocal8Bit(grep.readAllStandardOutput()).simplified();
}

} // namespace redoweave::test
