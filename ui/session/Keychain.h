#pragma once

#include "engine/topology/Topology.h"

#include <QObject>

#include <functional>
#include <memory>

namespace QKeychain {
class Job;
} // namespace QKeychain

namespace redoweave::ui {

/// Keeps the passwords of servers, keyed by Backend::identify(), in the desktop's keychain and in memory
/// only. While it exists it is the process's password source, so create only one. Call it on the GUI thread. Engine and
/// worker threads read a locked cache, and wait up to two seconds for a pending keychain read.
class Keychain final : public QObject {
    Q_OBJECT

public:
    enum class PasswordState {
        None,
        Asking, ///< The keychain has yet to answer.
        Stored,
        Unreachable, ///< There is no keychain to ask.
        InMemory,    ///< The keychain refused to store the password.
        Lingering,   ///< The keychain refused to delete the password.
    };

    Keychain();
    ~Keychain() override;

    void follow(const Topology& topology); ///< Starts reading the passwords that were not requested before.
    /// An empty password removes the entry.
    void store(const Address& address, const std::string& password);
    [[nodiscard]] std::map<std::string, std::string> passwords() const;      ///< By identity.
    void remember(const std::string& identity, const std::string& password); ///< Only in memory.
    [[nodiscard]] PasswordState passwordStateOf(const Address& address) const;

signals:
    void changed();

private:
    struct PasswordCache;
    struct Entry {
        PasswordState state = PasswordState::None;
        const QKeychain::Job* job = nullptr; ///< The latest job. Earlier jobs' results are ignored.
    };

    void run(QKeychain::Job* job, const std::string& identity, const std::function<PasswordState()>& outcome);

    std::shared_ptr<PasswordCache> m_cache;
    std::map<std::string, Entry> m_entries;
};

} // namespace redoweave::ui
