#include "tests/bench/replication/Replica.h"

#include "engine/platform/File.h"
#include "tests/bench/replication/Measure.h"

#include <fmt/core.h>

#include <thread>

namespace redoweave::bench {

std::string relayed(const std::string& source, const std::string& target, const std::string& rules) {
    return fmt::format("[node.source]\n{}\n[node.relay]\n[node.target]\n{}\n"
                       "[capture.capture]\nnode = 'source'\n[apply.apply]\nnode = 'target'\n"
                       "[propagation.first]\nfrom = 'source'\nto = 'relay'\n"
                       "[propagation.second]\nfrom = 'relay'\nto = 'target'\n{}",
                       source, target, rules);
}

Replica::Replica(const std::filesystem::path& folder, const std::string& topology) : m_file(folder / "bench.toml") {
    replaceFile(m_file, topology);
}

void Replica::start() {
    m_engine.emplace(QStringList{"run", file()});
    command("wait", {"--timeout", "100"});
}

void Replica::command(const QString& name, const QStringList& more) const {
    const test::Outcome outcome = test::Cli(QStringList{name, file()} + more).finish();
    require(outcome.status == 0, (name + " to succeed, but: " + outcome.out + outcome.err).toStdString());
}

Replicated::Replicated(const Workload& workload, const std::string& rules)
    : writer(source, workload), replica(folder.path(), relayed("sqlite = 'source.db'", "sqlite = 'target.db'", rules)) {
}

Replicated::Times Replicated::run(const std::string& expected) {
    settleDisk(folder.path());
    const Stopwatch watch;
    Times times{writer.run()};
    awaitEnd(target);
    times.endToEnd = watch.seconds();
    require(digest(source, expected) == digest(target), "a target that equals its source");
    return times;
}

double Replicated::drain(const QString& element) {
    replica.command("disable", {element});
    writer.run();
    // The queues are full once the engine has come to rest.
    for (double before = -1, now = 0; now - before > 0.01; now = processorSeconds(replica.process())) {
        before = processorSeconds(replica.process());
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
    }
    settleDisk(folder.path());
    const Stopwatch watch;
    replica.command("enable", {element});
    awaitEnd(target);
    const double seconds = watch.seconds();
    require(digest(source) == digest(target), "a target that equals its source");
    return seconds;
}

double runProgram(const QString& program, const QStringList& arguments) {
    const Stopwatch watch;
    QProcess process;
    process.start(program, arguments);
    const bool good = process.waitForFinished(-1) && process.exitCode() == 0;
    require(good, (program + " to succeed, but: " + process.readAllStandardError()).toStdString());
    return watch.seconds();
}

} // namespace redoweave::bench
