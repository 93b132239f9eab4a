#pragma once

#include "tests/support/Patience.h"
#include "tests/support/Scratch.h"

#include <QJsonObject>
#include <QProcess>

namespace redoweave::test {

/// The root of the checkout.
std::filesystem::path sourceFolder();

struct Outcome {
    int status = -1; ///< -1 if it crashed or did not end.
    QString out;
    QString err;
};

/// A `redoweave-cli` process, which is killed if it outlives this.
class Cli {
public:
    /// `environment` holds further NAME=VALUE settings.
    explicit Cli(const QStringList& arguments, const QStringList& environment = {});
    ~Cli();

    [[nodiscard]] std::int64_t process() const { return m_process.processId(); }
    void signal(int number);
    /// Stops it, and waits until every thread has stopped. SIGCONT lets it go on.
    void suspend();
    /// Writes all of its standard input.
    void feed(const QByteArray& input);
    /// Waits until it has printed `words`, on either stream.
    bool says(const QString& words);
    Outcome finish();

private:
    void collect();

    QProcess m_process;
    Outcome m_outcome;
};

/// A source of three rows, a relay and a target: a > hub > b, with "mine" capturing and "put" applying.
class Rig {
public:
    explicit Rig(const std::string& subfolder = ".");

    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return m_folder / name; }

    /// Writes the topology again, with `more` after its last line, which is line 8.
    void write(const std::string& more = {}) const;
    /// A subcommand, the topology file and further arguments.
    [[nodiscard]] Cli start(const QString& command, const QStringList& more = {},
                            const QStringList& environment = {}) const;
    [[nodiscard]] Outcome cli(const QString& command, const QStringList& more = {}) const;
    /// The exit status of `wait`.
    [[nodiscard]] int wait() const;
    /// One element from `status --json`.
    [[nodiscard]] QJsonObject status(const QString& kind, const QString& name) const;
    [[nodiscard]] QStringList files() const;

private:
    Scratch m_scratch;
    std::filesystem::path m_folder;
};

} // namespace redoweave::test
