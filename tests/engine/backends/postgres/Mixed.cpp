#include "tests/engine/backends/postgres/Mixed.h"

#include "engine/base/Error.h"
#include "engine/features/check/Check.h"

#include <QRegularExpression>

namespace redoweave::test {

Mixed::Mixed(Cluster& cluster, const QString& links, const QString& sources, const QString& targets,
             const std::string& schema)
    : Fixture(links, sources, targets, ""), m_cluster(cluster) {
    for (NodeSpec& node : topology.nodes) {
        if (node.name == "p" || node.name == "q" || node.name == "r") {
            node.address = {"postgres", cluster.create()};
        }
    }
    for (CaptureSpec& capture : topology.captures) {
        capture.setReplicaIdentity = !address(capture.node).empty();
        capture.switchToWal = !capture.setReplicaIdentity;
        sql(capture.node, schema);
    }
}

Mixed::~Mixed() {
    stop();
    try {
        m_cluster.dropSlots();
    } catch (const std::exception& exception) {
        qWarning("%s", exception.what());
    }
}

std::string Mixed::address(const std::string& node) const {
    const Address& given = named(topology.nodes, node)->address;
    return given.isFile() ? "" : given.text;
}

void Mixed::sql(const std::string& node, const std::string& script) const {
    if (address(node).empty()) {
        Fixture::sql(node, script);
    } else {
        Application(address(node)).run(script);
    }
}

QString Mixed::rows(const std::string& node, const std::string& query) const {
    try {
        return address(node).empty() ? Fixture::rows(node, query).remove(QRegularExpression(R"('|(?<=\d)r\b)"))
                                     : Application(address(node)).run(query).join(" ");
    } catch (const std::runtime_error& error) {
        return QString::fromStdString(node + ": " + error.what());
    }
}

QString Mixed::trouble() {
    if (settle() == BarrierOutcome::Reached) {
        return errors();
    }
    QString words = "not caught up " + errors();
    for (const Event& event : snapshot().events) {
        words += event.notice && event.state
                     ? QString::fromStdString(" " + event.element + ": " + causeOf(*event.notice))
                     : "";
    }
    return words;
}

QString Mixed::difference(const std::string& query, const std::string& source, const QString& targets) {
    if (QString words = trouble(); !words.isEmpty()) {
        return words;
    }
    const QString wanted = rows(source, query);
    for (const QString& target : targets.split(' ')) {
        if (const QString found = rows(target.toStdString(), query); found != wanted || wanted.isEmpty()) {
            const auto same =
                std::mismatch(found.begin(), found.end(), wanted.begin(), wanted.end()).first - found.begin();
            const qsizetype from = std::max<qsizetype>(same - 20, 0);
            return target + " has [" + found.mid(from, 100) + "] for [" + wanted.mid(from, 100) + "]";
        }
    }
    return {};
}

QString Mixed::differenceIn(const QString& tables) {
    QStringList queries;
    for (const QString& table : tables.split(';')) {
        queries << "SELECT to_jsonb(r)::text || r::text FROM " + table + " r";
    }
    return difference((queries.join(" UNION ALL ") + " ORDER BY 1").toStdString());
}

QString Mixed::firstError() {
    settle();
    const std::vector<QueuedError> all = engine().ask(command::ListErrors{});
    return all.empty() ? "" : QString::fromStdString(causeOf(all.front().notice));
}

QString Mixed::findings() const {
    QStringList all;
    for (const Problems& problems : {checkStructure(topology), checkDatabases(topology)}) {
        for (const Problem& problem : problems) {
            all << (problem.severity == Severity::Error ? "error: " : "warning: ") +
                       QString::fromStdString(describe(problem.notice));
        }
    }
    return all.join('\n');
}

void addPairings() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("target");
    QTest::newRow("SQLite to SQLite") << "a"
                                      << "b";
    QTest::newRow("SQLite to PostgreSQL") << "a"
                                          << "q";
    QTest::newRow("PostgreSQL to SQLite") << "p"
                                          << "b";
    QTest::newRow("PostgreSQL to PostgreSQL") << "p"
                                              << "q";
}

} // namespace redoweave::test
