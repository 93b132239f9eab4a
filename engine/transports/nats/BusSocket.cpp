#include "engine/transports/nats/BusSocket.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/SqlText.h"
#include "engine/platform/File.h"
#include "engine/topology/Sites.h"
#include "engine/topology/file/Encoding.h"
#include "engine/transports/nats/NatsNotices.h"
#include "engine/transports/nats/Subjects.h"

#include <atomic>
#include <cstdlib>
#include <deque>
#include <fmt/core.h>
#include <nats/nats.h>

namespace redoweave::nats {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// The library may call back after a handle has been destroyed. So its callbacks carry no pointer of ours: they look up
/// the handle here, and a listener that has been removed is not running.
struct Listeners {
    std::mutex mutex;
    std::map<const void*, std::function<void(natsMsg*)>> byHandle;

    /// Never destroyed, since the library's threads outlive every static object.
    static Listeners& all() {
        static auto* const listeners = new Listeners; // NOLINT(cppcoreguidelines-owning-memory)
        return *listeners;
    }
    static void call(const void* handle, natsMsg* message) {
        const std::scoped_lock lock(all().mutex);
        if (const auto found = all().byHandle.find(handle); found != all().byHandle.end()) {
            found->second(message);
        }
    }
    static void remove(const void* handle) {
        const std::scoped_lock lock(all().mutex);
        all().byHandle.erase(handle);
    }
};

/// The file of the certificates that the system trusts: Debian's or, on a system without that, SSL_CERT_FILE.
const char* systemRoots() {
    const char* usual = "/etc/ssl/certs/ca-certificates.crt";
    const char* named = std::getenv("SSL_CERT_FILE");
    std::error_code ignored;
    return named == nullptr || std::filesystem::exists(usual, ignored) ? usual : named;
}

std::string textOf(const char* text) {
    return text != nullptr ? text : "";
}

Delivery deliveryOf(natsMsg* message) {
    const char* status = nullptr;
    natsMsgHeader_Get(message, "Status", &status);
    return {textOf(natsMsg_GetSubject(message)),
            textOf(natsMsg_GetReply(message)),
            {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))},
            textOf(status),
            Clock::system().now()};
}

/// `file` is a credentials file from NATS's own tools, or else one line with USER:PASSWORD or a token.
natsStatus useCredentials(natsOptions* options, const std::string& file) {
    std::string text = decodeText(readFile(file));
    if (text.find("BEGIN NATS USER JWT") != std::string::npos) {
        return natsOptions_SetUserCredentialsFromFiles(options, file.c_str(), nullptr);
    }
    text.erase(0, text.find_first_not_of(" \t\n"));
    text.resize(std::min(text.size(), text.find('\n')));
    text.resize(text.find_last_not_of(" \t") + 1);
    const std::size_t colon = text.find(':');
    return colon == std::string::npos
               ? natsOptions_SetToken(options, text.c_str())
               : natsOptions_SetUserInfo(options, text.substr(0, colon).c_str(), text.substr(colon + 1).c_str());
}

} // namespace

struct BusSocket::Shared {
    Owned<natsConnection> connection{nullptr, natsConnection_Destroy};
    std::atomic<bool> closed = false;
    std::atomic<std::uint64_t> received = 0;
    std::mutex mutex;
    std::map<Traffic, std::string> refused;

    void noteRefusal() {
        if (const char* last = nullptr; natsConnection_GetLastError(connection.get(), &last) == NATS_NOT_PERMITTED) {
            const std::string text = textOf(last);
            const std::scoped_lock lock(mutex);
            refused[text.find(".call.") != std::string::npos ? Traffic::Calls : Traffic::Links] = text;
        }
    }
};

class BusSocket::Subscription final : public Inbox {
public:
    Subscription(std::shared_ptr<Shared> socket, const std::string& subject, SignalPtr signal, std::size_t mostBytes)
        : m_socket(std::move(socket)), m_signal(std::move(signal)), m_mostBytes(mostBytes) {
        const auto onMessage = [](natsConnection*, natsSubscription* subscription, natsMsg* message, void*) {
            Listeners::call(subscription, Owned<natsMsg>(message, natsMsg_Destroy).get());
        };
        const std::scoped_lock lock(Listeners::all().mutex);
        natsSubscription* created = nullptr;
        if (natsConnection_Subscribe(&created, m_socket->connection.get(), subject.c_str(), onMessage, nullptr) ==
            NATS_OK) {
            m_handle.reset(created);
            Listeners::all().byHandle[created] = [this](natsMsg* message) { add(deliveryOf(message)); };
        }
    }
    ~Subscription() override { Listeners::remove(m_handle.get()); }
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;

    std::optional<Delivery> take() override {
        const std::scoped_lock lock(m_mutex);
        return m_waiting.empty() ? std::nullopt : std::optional(takeOldest());
    }

private:
    void add(Delivery delivery) {
        ++m_socket->received;
        const std::scoped_lock lock(m_mutex);
        while (m_bytes > m_mostBytes) {
            takeOldest();
        }
        m_bytes += delivery.bytes.size() + sizeof(Delivery);
        m_waiting.push_back(std::move(delivery));
        m_signal->raise();
    }

    Delivery takeOldest() {
        Delivery oldest = std::move(m_waiting.front());
        m_waiting.pop_front();
        m_bytes -= oldest.bytes.size() + sizeof(Delivery);
        return oldest;
    }

    std::shared_ptr<Shared> m_socket;
    SignalPtr m_signal;
    std::size_t m_mostBytes;
    std::mutex m_mutex;
    std::deque<Delivery> m_waiting;
    std::size_t m_bytes = 0;
    Owned<natsSubscription> m_handle{nullptr, natsSubscription_Destroy};
};

BusSocket::BusSocket(BusSpec bus, std::string site, Duration timeout, SignalPtr changed)
    : m_bus(std::move(bus)), m_site(std::move(site)), m_shared(std::make_shared<Shared>()) {
    natsOptions* created = nullptr;
    check(natsOptions_Create(&created));
    const Owned<natsOptions> options(created, natsOptions_Destroy);
    const std::vector<std::string> urls = urlsOf(m_bus);
    std::vector<const char*> servers;
    bool secure = !m_bus.ca.empty() || !m_bus.certificate.empty();
    for (const std::string& url : urls) {
        servers.push_back(url.c_str());
        secure = secure || sql::fits(url, "tls:*");
    }
    check(servers.empty() ? NATS_INVALID_ARG
                          : natsOptions_SetServers(created, servers.data(), static_cast<int>(servers.size())));
    check(natsOptions_SetName(created, ("redoweave " + tokenOf(m_site)).c_str()));
    check(natsOptions_SetAllowReconnect(created, false));
    check(natsOptions_SetTimeout(created, timeout / 1ms));
    check(natsOptions_SetWriteDeadline(created, 20s / 1ms));
    check(natsOptions_SetPingInterval(created, 2min / 1ms)); // An overdue answer brings a ping sooner.
    check(natsOptions_SetSendAsap(created, true));
    check(natsOptions_UseGlobalMessageDelivery(created, true)); // Or each subscription would have a thread.
    check(natsOptions_SetErrorHandler(
        created, [](natsConnection* own, natsSubscription*, natsStatus, void*) { Listeners::call(own, nullptr); },
        nullptr));
    check(natsOptions_SetClosedCB(
        created, [](natsConnection* own, void*) { Listeners::call(own, nullptr); }, nullptr));
    check(natsOptions_SetSecure(created, secure));
    if (secure) {
        check(natsOptions_LoadCATrustedCertificates(created, m_bus.ca.empty() ? systemRoots() : m_bus.ca.c_str()));
    }
    if (!m_bus.certificate.empty()) {
        check(natsOptions_LoadCertificatesChain(created, m_bus.certificate.c_str(), m_bus.key.c_str()));
    }
    if (!m_bus.credentials.empty()) {
        check(useCredentials(created, m_bus.credentials));
    }

    const Steady::time_point start = Steady::now();
    natsConnection* connection = nullptr;
    const natsStatus status = natsConnection_Connect(&connection, created);
    m_shared->connection.reset(connection);
    check(status);
    m_roundTrip = std::chrono::duration_cast<Duration>(Steady::now() - start) / 2;
    m_longestMessage = static_cast<std::size_t>(std::max<std::int64_t>(natsConnection_GetMaxPayload(connection), 512));

    const std::scoped_lock lock(Listeners::all().mutex);
    Listeners::all().byHandle[connection] = [&shared = *m_shared, signal = std::move(changed)](natsMsg* /*none*/) {
        shared.noteRefusal();
        shared.closed = shared.closed || natsConnection_IsClosed(shared.connection.get());
        signal->raise();
    };
    m_shared->closed = natsConnection_IsClosed(connection);
}

BusSocket::~BusSocket() {
    Listeners::remove(m_shared->connection.get());
    close();
}

void BusSocket::check(int status) const {
    if (status == NATS_OK) {
        return;
    }
    // The library's text begins with its own source file and line, and may end in a url with a password.
    std::string cause = textOf(nats_GetLastError(nullptr));
    cause.erase(0, cause.find("): ") == std::string::npos ? 0 : cause.find("): ") + 3);
    cause = cause.empty() || cause.find('@') != std::string::npos ? natsStatus_GetText(static_cast<natsStatus>(status))
                                                                  : cause;
    // In TLS 1.3 the server judges our certificate after the handshake, and the library sees only that it hangs up.
    if (!m_bus.certificate.empty() && cause == "Expected 'PONG', got ''") {
        cause = "closed after seeing the certificate";
    }
    // A handshake that the line cuts short is an SSL error too, but has no alert and no verdict on a certificate.
    const bool refused = status == NATS_CONNECTION_AUTH_FAILED || status == NATS_SECURE_CONNECTION_REQUIRED ||
                         status == NATS_SECURE_CONNECTION_WANTED || sql::fits(cause, "*authorization*") ||
                         sql::fits(cause, "*certificate*") || sql::fits(cause, "* alert *") ||
                         sql::fits(cause, "*mismatch*") || sql::fits(cause, "*private key*");
    throw Error((refused ? notices::busRefused : notices::busUnreachable)(shownUrl(m_bus), cause));
}

void BusSocket::publish(const std::string& subject, std::string_view bytes, const std::string& replyTo) {
    natsConnection* connection = m_shared->connection.get();
    const auto size = static_cast<int>(bytes.size());
    const natsStatus status = replyTo.empty() ? natsConnection_Publish(connection, subject.c_str(), bytes.data(), size)
                                              : natsConnection_PublishRequest(connection, subject.c_str(),
                                                                              replyTo.c_str(), bytes.data(), size);
    if (status == NATS_MAX_PAYLOAD) {
        const std::scoped_lock lock(m_shared->mutex);
        m_shared->refused[Traffic::Links] = natsStatus_GetText(status);
    } else if (status != NATS_OK) {
        close();
    }
}

std::unique_ptr<Inbox> BusSocket::subscribe(const std::string& subject, SignalPtr signal, std::size_t mostBytes) {
    return std::make_unique<Subscription>(m_shared, subject, std::move(signal), mostBytes);
}

std::string BusSocket::newInbox() const {
    return fmt::format("{}{:x}", inboxOf(m_site), randomId() >> 15U);
}

bool BusSocket::isAlive(Duration timeout) {
    const std::uint64_t before = m_shared->received;
    return natsConnection_FlushTimeout(m_shared->connection.get(), timeout / 1ms) == NATS_OK ||
           m_shared->received != before;
}

void BusSocket::close() {
    if (!m_shared->closed.exchange(true)) {
        natsConnection_Close(m_shared->connection.get());
    }
}

bool BusSocket::isClosed() const {
    return m_shared->closed;
}

std::optional<Notice> BusSocket::refusal(Traffic traffic) const {
    const std::scoped_lock lock(m_shared->mutex);
    const auto found = m_shared->refused.find(traffic);
    return found != m_shared->refused.end() ? std::optional(notices::busRefused(shownUrl(m_bus), found->second))
                                            : std::nullopt;
}

void BusSocket::forgetRefusal(Traffic traffic) {
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->refused.erase(traffic);
}

std::size_t BusSocket::longestMessage() const {
    return m_longestMessage;
}

} // namespace redoweave::nats
