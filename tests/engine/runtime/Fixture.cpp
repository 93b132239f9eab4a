#include "tests/engine/runtime/Fixture.h"

#include "engine/base/Error.h"
#include "engine/platform/File.h"
#include "engine/topology/file/TopologyFile.h"

#include <QSet>
#include <fmt/core.h>

namespace redoweave::test {

std::string fill(int first, int last, const std::string& value) {
    return fmt::format("WITH RECURSIVE s(i) AS (VALUES({}) UNION ALL SELECT i + 1 FROM s WHERE i < {}) "
                       "INSERT INTO t SELECT i, {} FROM s;",
                       first, last, value);
}

Fixture::Fixture(const QString& links, const QString& sources, const QString& targets, const std::string& schema) {
    wire(links, sources, targets);
    for (const CaptureSpec& capture : topology.captures) {
        createDatabase(database(capture.node), schema);
    }
}

void Fixture::wire(const QString& links, const QString& sources, const QString& targets) {
    topology = {m_scratch / "t.toml"};
    const auto addNode = [&](const QString& name, bool hasDatabase) {
        std::string text = name.toStdString();
        if (!topology.hasName(text)) {
            topology.nodes.push_back({text, hasDatabase ? Address::ofFile(text + ".db") : Address()});
        }
        return text;
    };
    for (const QString& name : sources.split(' ')) {
        topology.captures.push_back({name.toStdString() + "_capture", addNode(name, true)});
        // Tests count on each commit, also of connections that last microseconds.
        topology.captures.back().switchToWal = true;
    }
    for (const QString& name : targets.split(' ')) {
        topology.applies.push_back({name.toStdString() + "_apply", addNode(name, true)});
    }
    for (const QString& link : links.split(' ')) {
        topology.propagations.push_back({QString(link).replace(">", "_to_").toStdString(),
                                         addNode(link.section('>', 0, 0), false),
                                         addNode(link.section('>', 1), false)});
    }
}

void Fixture::start(Engine::Mode mode) {
    m_engine.emplace(topology, mode, clock);
}

BarrierOutcome Fixture::settle() {
    const std::uint64_t barrier = engine().ask(command::PlaceBarrier{});
    BarrierOutcome passage = BarrierOutcome::Pending;
    const auto ended = [&] {
        passage = engine().ask(command::CheckBarrier{barrier}).passage;
        return passage != BarrierOutcome::Pending;
    };
    return QTest::qWaitFor(ended, 60'000) ? passage : BarrierOutcome::Pending;
}

BarrierOutcome Fixture::restart() {
    start();
    return settle();
}

QString Fixture::mismatch(const std::string& source, const QString& targets) {
    if (settle() != BarrierOutcome::Reached) {
        QStringList conditions;
        for (const Event& event : snapshot().events) {
            conditions << QString::fromStdString(event.notice ? event.element + ": " + describe(*event.notice) : "");
        }
        return "not caught up " + conditions.join(" ").simplified();
    }
    const QStringList wanted = contents(database(source));
    for (const QString& target : targets.split(' ')) {
        if (const QStringList found = contents(database(target.toStdString())); found != wanted || wanted.isEmpty()) {
            const auto without = [](QStringList rows, const QStringList& others) {
                rows.removeIf(
                    [&, set = QSet(others.begin(), others.end())](const QString& row) { return set.contains(row); });
                return rows.join("; ").left(200);
            };
            return target + " differs: it has [" + without(found, wanted) + "] for [" + without(wanted, found) + "]";
        }
    }
    return {};
}

QString Fixture::condition(const std::string& element) {
    const Snapshot now = snapshot();
    Condition found;
    const auto lookIn = [&](const auto& statuses) {
        found = statuses.contains(element) ? statuses.at(element).condition : found;
    };
    lookIn(now.captures);
    lookIn(now.propagations);
    lookIn(now.applies);
    return QString::fromStdString(nameOf(found.state) + (found.notice ? " " + found.notice->code : ""));
}

QString Fixture::errors() {
    QStringList all;
    for (const QueuedError& error : engine().ask(command::ListErrors{})) {
        all << QString::fromStdString(error.table + " " + error.notice.code);
    }
    return all.join(", ");
}

void damage(const std::filesystem::path& file, std::uint64_t offset, std::size_t size) {
    File(file, File::Mode::ReadWrite).write(offset, std::string(size, '\x5a'));
}

QString Fixture::remarks() {
    QStringList all;
    for (const Event& event : snapshot().events) {
        if (!event.state && !event.notice->code.ends_with("copy_ended")) {
            all << QString::fromStdString(event.notice->code);
            for (const std::string& argument : event.notice->arguments) {
                all << QString::fromStdString(argument);
            }
        }
    }
    return all.join(" ");
}

void backUp(const Fixture& f, const std::string& node) {
    f.sql(node, "VACUUM INTO '" + (f / "backup").string() + "'");
    runSql(f / "backup", "PRAGMA journal_mode = WAL");
}

void restore(const Fixture& f, const std::string& node) {
    for (const char* suffix : {"-wal", "-shm"}) {
        std::filesystem::remove(f.database(node).string() + suffix);
    }
    std::filesystem::rename(f / "backup", f.database(node));
}

void Fixture::flipAll(const QString& elements, bool enabled) {
    for (const QString& element : elements.split(' ')) {
        flip(element.toStdString(), enabled);
    }
}

void Fixture::set(const std::string& element, const std::string& keys) {
    std::string text = formatTopology(topology);
    const std::size_t section = text.find("." + element + "]\n") + element.size() + 3;
    for (const QString& line : QString::fromStdString(keys).split('\n')) {
        const std::size_t old = text.find("\n" + line.section('=', 0, 0).trimmed().toStdString() + " = ", section - 1);
        if (old < text.find("\n[", section - 1)) {
            const std::size_t end = text.find('\n', old + 1);
            text.erase(old, (text[end - 1] == '[' ? text.find("\n]", end) + 2 : end) - old);
        }
    }
    const TopologyFile file = parseTopology(text.insert(section, keys + "\n"), topology.file);
    if (!file.problems.empty()) {
        throw Error(file.problems.front().notice);
    }
    topology = file.topology;
}

QString Fixture::conflicts(const std::string& apply) {
    QStringList all;
    for (const ResolvedConflict& conflict : engine().ask(command::ListConflicts{apply})) {
        all.prepend(QString::fromStdString(conflict.winner));
        for (const LoggedValue& value : conflict.lost) {
            all.front() += " " + QString::fromStdString(value.text);
        }
    }
    return all.join(", ");
}

} // namespace redoweave::test
