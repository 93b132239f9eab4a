#pragma once

#include "engine/topology/Topology.h"

#include <QObject>

#include <functional>
#include <memory>

namespace QKeychain {
class Job;
} // namespace QKeychain

namespace redoweave::ui {

/// The passwords of PostgreSQL nodes, by "user@host:port/database". They are kept in the desktop's keychain and in
/// memory, and nowhere else. For as long as this lives, the engine and the checks in this process get them from it.
class Keychain final : public QObject {
    Q_OBJECT

public:
    enum class Standing {
        None,
        Asking, ///< The keychain has yet to answer.
        Stored,
        Unreachable, ///< There is no keychain to ask.
        InMemory,    ///< The keychain did not take it.
        Lingering,   ///< The keychain did not give it up.
    };

    Keychain();
    ~Keychain() override;

    /// Fetches those of its nodes that have not been asked for yet.
    void follow(const Topology& topology);
    /// These take a connection string. An empty password removes the entry.
    void store(const std::string& address, const std::string& password);
    [[nodiscard]] Standing standingOf(const std::string& address) const;

signals:
    void changed();

private:
    struct Memory;
    struct Entry {
        Standing standing = Standing::None;
        const QKeychain::Job* job = nullptr; ///< The latest, whose answer alone counts.
    };

    void run(QKeychain::Job* job, const std::string& identity, const std::function<Standing()>& outcome);

    std::shared_ptr<Memory> m_memory;
    std::map<std::string, Entry> m_entries;
};

} // namespace redoweave::ui
