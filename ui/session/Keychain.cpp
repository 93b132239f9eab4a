#include "ui/session/Keychain.h"

#include "engine/database/postgres/Address.h"
#include "ui/theme/Wording.h"

#include <qt6keychain/keychain.h>

#include <condition_variable>
#include <mutex>
#include <set>

namespace redoweave::ui {
namespace {

constexpr const char* service = "Redoweave";

} // namespace

/// What other threads see. They never ask the keychain themselves, since that needs the GUI thread, which may be
/// waiting for them.
struct Keychain::Memory {
    std::optional<std::string> passwordFor(const std::string& identity) {
        // A keychain that is slower is asking its user, and the connection is tried again afterwards.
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

Keychain::Keychain() : m_memory(std::make_shared<Memory>()) {
    postgres::setPasswordSource(
        [memory = m_memory](const std::string& identity) { return memory->passwordFor(identity); });
}

Keychain::~Keychain() {
    postgres::setPasswordSource({});
}

void Keychain::follow(const Topology& topology) {
    for (const NodeSpec& node : topology.nodes) {
        const std::string identity = node.postgres.value_or("").empty() ? "" : postgres::identityOf(*node.postgres);
        if (identity.empty() || m_entries.contains(identity)) {
            continue;
        }
        m_memory->await(identity);
        auto* job = new QKeychain::ReadPasswordJob(service);
        run(job, identity, [this, job, identity] {
            m_memory->set(identity, job->error() == QKeychain::NoError ? job->textData().toStdString() : "");
            if (job->error() == QKeychain::NoError) {
                return Standing::Stored;
            }
            return job->error() == QKeychain::EntryNotFound ? Standing::None : Standing::Unreachable;
        });
    }
}

void Keychain::store(const std::string& address, const std::string& password) {
    const std::string identity = postgres::identityOf(address);
    m_memory->set(identity, password);
    if (password.empty()) {
        const bool wasStored = standingOf(address) == Standing::Stored;
        auto* job = new QKeychain::DeletePasswordJob(service);
        run(job, identity, [job, wasStored] {
            if (job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound) {
                return Standing::None;
            }
            return wasStored ? Standing::Lingering : Standing::Unreachable;
        });
    } else {
        auto* job = new QKeychain::WritePasswordJob(service);
        job->setTextData(toQt(password));
        run(job, identity,
            [job] { return job->error() == QKeychain::NoError ? Standing::Stored : Standing::InMemory; });
    }
    emit changed();
}

Keychain::Standing Keychain::standingOf(const std::string& address) const {
    const auto found = address.empty() ? m_entries.end() : m_entries.find(postgres::identityOf(address));
    return found != m_entries.end() ? found->second.standing : Standing::None;
}

/// A job has no parent, and deletes itself: the desktop may answer it after this has gone.
void Keychain::run(QKeychain::Job* job, const std::string& identity, const std::function<Standing()>& outcome) {
    m_entries[identity] = {Standing::Asking, job};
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
