#include "ui/session/Keychain.h"

#include "engine/spi/Backend.h"
#include "ui/theme/Wording.h"

#include <qt6keychain/keychain.h>

#include <condition_variable>
#include <mutex>
#include <set>

namespace redoweave::ui {
namespace {

constexpr const char* service = "Redoweave";

/// Empty for an address that takes no password.
std::string accountOf(const Address& address) {
    const Backend& backend = backendOf(address);
    return address.text.empty() || backend.secrets.empty() ? "" : backend.identify(address.text);
}

} // namespace

/// The state shared with other threads. They never query the keychain themselves, since that needs the GUI thread,
/// which may be waiting for them.
struct Keychain::PasswordCache {
    std::optional<std::string> passwordFor(const std::string& identity) {
        // A slower keychain is prompting its user. The connection is retried afterwards.
        constexpr std::chrono::seconds patience(2);
        std::unique_lock lock(mutex);
        answered.wait_for(lock, patience, [&] { return !awaited.contains(identity); });
        const auto found = passwords.find(identity);
        return found != passwords.end() && !found->second.empty() ? std::optional(found->second) : std::nullopt;
    }

    void await(const std::string& identity) {
        const std::scoped_lock lock(mutex);
        awaited.insert(identity);
    }

    void set(const std::string& identity, const std::string& password) {
        const std::scoped_lock lock(mutex);
        passwords[identity] = password;
        awaited.erase(identity);
        answered.notify_all();
    }

    std::mutex mutex;
    std::condition_variable answered;
    std::map<std::string, std::string> passwords;
    std::set<std::string> awaited;
};

Keychain::Keychain() : m_cache(std::make_shared<PasswordCache>()) {
    setPasswordSource([cache = m_cache](const std::string& identity) { return cache->passwordFor(identity); });
}

Keychain::~Keychain() {
    setPasswordSource({});
}

void Keychain::follow(const Topology& topology) {
    for (const NodeSpec& node : topology.nodes) {
        const std::string identity = accountOf(node.address);
        if (identity.empty() || m_entries.contains(identity)) {
            continue;
        }
        m_cache->await(identity);
        auto* job = new QKeychain::ReadPasswordJob(service);
        run(job, identity, [this, job, identity] {
            m_cache->set(identity, job->error() == QKeychain::NoError ? job->textData().toStdString() : "");
            if (job->error() == QKeychain::NoError) {
                return PasswordState::Stored;
            }
            return job->error() == QKeychain::EntryNotFound ? PasswordState::None : PasswordState::Unreachable;
        });
    }
}

void Keychain::store(const Address& address, const std::string& password) {
    if (backendOf(address).identify == nullptr) { // The node has gone, or changed its kind, under an open editor.
        return;
    }
    const std::string identity = backendOf(address).identify(address.text);
    m_cache->set(identity, password);
    if (password.empty()) {
        const bool wasStored = passwordStateOf(address) == PasswordState::Stored;
        auto* job = new QKeychain::DeletePasswordJob(service);
        run(job, identity, [job, wasStored] {
            if (job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound) {
                return PasswordState::None;
            }
            return wasStored ? PasswordState::Lingering : PasswordState::Unreachable;
        });
    } else {
        auto* job = new QKeychain::WritePasswordJob(service);
        job->setTextData(toQt(password));
        run(job, identity,
            [job] { return job->error() == QKeychain::NoError ? PasswordState::Stored : PasswordState::InMemory; });
    }
    emit changed();
}

std::map<std::string, std::string> Keychain::passwords() const {
    const std::scoped_lock lock(m_cache->mutex);
    return m_cache->passwords;
}

void Keychain::remember(const std::string& identity, const std::string& password) {
    m_cache->set(identity, password);
    m_entries[identity] = {PasswordState::InMemory};
}

Keychain::PasswordState Keychain::passwordStateOf(const Address& address) const {
    return entryOrDefault(m_entries, accountOf(address)).state;
}

/// A job has no parent and deletes itself, since the desktop may answer after this Keychain is destroyed.
void Keychain::run(QKeychain::Job* job, const std::string& identity, const std::function<PasswordState()>& outcome) {
    m_entries[identity] = {PasswordState::Asking, job};
    job->setKey(toQt(identity));
    job->setInsecureFallback(false); // Else it would write to a plain file.
    connect(job, &QKeychain::Job::finished, this, [this, job, identity, outcome] {
        if (m_entries[identity].job == job) {
            m_entries[identity] = {outcome()};
            emit changed();
        }
    });
    job->start();
}

} // namespace redoweave::ui
