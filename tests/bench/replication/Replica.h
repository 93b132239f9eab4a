#pragma once

#include "tests/app/Rig.h"
#include "tests/bench/replication/Writer.h"

namespace redoweave::bench {

/// source > relay > target, with every setting at its default. `rules` are further lines of the second propagation.
std::string relayed(const std::string& source, const std::string& target, const std::string& rules = {});

/// A real engine on a topology in a folder.
class Replica {
public:
    /// Writes the topology, and starts nothing.
    Replica(const std::filesystem::path& folder, const std::string& topology);

    /// Starts `redoweave-cli run`, and waits for the first copy.
    void start();
    /// Runs a subcommand, which must succeed.
    void command(const QString& name, const QStringList& more = {}) const;

    [[nodiscard]] QString file() const { return m_file.c_str(); }
    [[nodiscard]] std::int64_t process() const { return m_engine->process(); }

private:
    std::filesystem::path m_file;
    std::optional<test::Cli> m_engine;
};

/// The application, and a topology that replicates it to a SQLite file.
struct Replicated {
    explicit Replicated(const Workload& workload, const std::string& rules = {});

    struct Times {
        double writing = 0;
        double endToEnd = 0; ///< From the first write to the last apply.
    };

    /// Does the workload, and requires that the target then holds `expected`, a query on the source.
    Times run(const std::string& expected = "SELECT * FROM t");
    /// Does the workload while `element` is switched off. Returns the seconds from switching it on to the last apply.
    double drain(const QString& element);

    test::Scratch folder;
    std::filesystem::path source = folder / "source.db";
    std::filesystem::path target = folder / "target.db";
    Writer writer;
    Replica replica;
};

/// Runs a program to its end, which must be a good one. Returns the seconds that it took.
double runProgram(const QString& program, const QStringList& arguments);

} // namespace redoweave::bench
