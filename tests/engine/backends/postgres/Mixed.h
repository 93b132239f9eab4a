#pragma once

#include "tests/engine/runtime/Fixture.h"
#include "tests/support/Cluster.h"

namespace redoweave::test {

/// A Fixture in which the nodes named p, q and r are new databases of a cluster. Their captures may set replica
/// identities.
class Mixed : public Fixture {
public:
    Mixed(Cluster& cluster, const QString& links, const QString& sources, const QString& targets,
          const std::string& schema);
    ~Mixed();
    Mixed(const Mixed&) = delete;
    Mixed& operator=(const Mixed&) = delete;

    [[nodiscard]] std::string address(const std::string& node) const;
    /// These two work on either database. Text is not quoted.
    void sql(const std::string& node, const std::string& script) const;
    [[nodiscard]] QString rows(const std::string& node, const std::string& query) const;

    /// Settles, and says why it is not caught up: nothing if it is.
    QString trouble();
    /// Settles, and says how a query's rows differ at a target: nothing if they do not. There must be some.
    QString difference(const std::string& query, const std::string& source = "p", const QString& targets = "q");
    /// The same for all rows of PostgreSQL tables.
    QString differenceIn(const QString& tables);
    /// Returns how many errors failed again.
    std::size_t retryErrors() { return engine().ask(command::SettleErrors{std::nullopt, true}).size(); }
    QString firstError();
    /// What check finds, in words.
    [[nodiscard]] QString findings() const;

private:
    Cluster& m_cluster;
};

/// The rows of a test that runs on all four pairings: the columns `source` and `target` name their nodes.
void addPairings();

} // namespace redoweave::test
