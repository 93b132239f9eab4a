#include "engine/transports/nats/BusConnection.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/SqlText.h"
#include "engine/platform/File.h"
#include "engine/topology/Sites.h"
#include "engine/topology/file/Encoding.h"
#include "engine/transports/nats/NatsNotices.h"

#include <cctype>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fmt/core.h>
#include <nats/nats.h>

namespace redoweave::nats {
namespace {

constexpr std::int64_t receiveWait = 200;
constexpr std::int64_t answerWait = 3000;
constexpr const char* consumerName = "receiver";

/// The file of the certificates that the system trusts: Debian's or, on a system without that, SSL_CERT_FILE.
const char* systemRoots() {
    const char* usual = "/etc/ssl/certs/ca-certificates.crt";
    const char* named = std::getenv("SSL_CERT_FILE");
    std::error_code ignored;
    return named == nullptr || std::filesystem::exists(usual, ignored) ? usual : named;
}

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::string escaped(std::string_view name) {
    std::string token;
    for (const char c : name) {
        const auto byte = static_cast<unsigned char>(c);
        token += (byte < 0x80 && std::isalnum(byte) != 0) || c == '_' || c == '-' ? std::string(1, c)
                                                                                  : fmt::format("={:02x}", byte);
    }
    return token;
}

/// The name of a subject's stream. It may have no dots, and the server uses it as a file name.
std::string streamOf(std::string subject) {
    const std::uint64_t hash = hashOf(subject);
    std::replace(subject.begin(), subject.end(), '.', '-');
    return fmt::format("{}-{:08x}", subject.substr(0, 100), hash >> 32U);
}

std::string textOf(const char* text) {
    return text != nullptr ? text : "";
}

Delivery deliveryOf(const natsMsg* message) {
    return {{natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))},
            textOf(natsMsg_GetSubject(message)),
            textOf(natsMsg_GetReply(message)),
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

std::string subjectOf(const BusSpec& bus, std::string_view kind, const std::vector<std::string>& names) {
    std::string subject = fmt::format("redoweave.{}.{}", escaped(bus.name), kind);
    for (const std::string& name : names) {
        subject += "." + (name.empty() ? "*" : escaped(name));
    }
    return subject;
}

std::string lastNameIn(std::string_view subject) {
    const std::string_view token = subject.substr(subject.rfind('.') + 1);
    std::string name;
    for (std::size_t i = 0; i < token.size(); ++i) {
        auto byte = static_cast<unsigned char>(token[i]);
        if (byte == '=' && i + 2 < token.size()) {
            std::from_chars(token.data() + i + 1, token.data() + i + 3, byte, 16);
            i += 2;
        }
        name += static_cast<char>(byte);
    }
    return escaped(name) == token ? name : "";
}

struct BusConnection::Handles {
    Owned<natsConnection> connection{nullptr, natsConnection_Destroy};
    Owned<jsCtx> jetStream{nullptr, jsCtx_Destroy};
};

BusConnection::BusConnection(BusSpec bus, const std::string& user)
    : m_bus(std::move(bus)), m_handles(std::make_unique<Handles>()) {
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
    check(natsOptions_SetName(created, ("redoweave " + escaped(user)).c_str()));
    check(natsOptions_SetAllowReconnect(created, false));
    check(natsOptions_SetTimeout(created, answerWait));
    check(natsOptions_SetWriteDeadline(created, 60'000));
    check(natsOptions_SetPingInterval(created, 10'000));
    check(natsOptions_SetSendAsap(created, true));
    // By default the library prints asynchronous errors. The next call reports them anyway.
    check(natsOptions_SetErrorHandler(
        created, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr));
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

    natsConnection* connection = nullptr;
    const natsStatus status = natsConnection_Connect(&connection, created);
    m_handles->connection.reset(connection);
    check(status);
    jsOptions streamOptions;
    jsOptions_Init(&streamOptions);
    streamOptions.Wait = answerWait;
    jsCtx* jetStream = nullptr;
    check(natsConnection_JetStream(&jetStream, connection, &streamOptions));
    m_handles->jetStream.reset(jetStream);
}

BusConnection::~BusConnection() = default;

void BusConnection::check(int status, int streamCode) const {
    if (status == NATS_OK) {
        return;
    }
    // The library's text begins with its own source file and line, and may end in a url with a password.
    std::string cause = textOf(nats_GetLastError(nullptr));
    cause.erase(0, cause.find("): ") == std::string::npos ? 0 : cause.find("): ") + 3);
    cause = cause.empty() || cause.find('@') != std::string::npos ? natsStatus_GetText(static_cast<natsStatus>(status))
                                                                  : cause;
    const char* earlier = nullptr;
    const bool forbidden = m_handles->connection &&
                           natsConnection_GetLastError(m_handles->connection.get(), &earlier) == NATS_NOT_PERMITTED;
    cause = forbidden ? textOf(earlier) : cause + (streamCode != 0 ? fmt::format(" ({})", streamCode) : "");
    const bool refused = forbidden || status == NATS_CONNECTION_AUTH_FAILED || status == NATS_SSL_ERROR ||
                         status == NATS_SECURE_CONNECTION_REQUIRED || status == NATS_SECURE_CONNECTION_WANTED ||
                         sql::fits(cause, "*authorization*");
    throw Error((refused ? notices::busRefused : notices::busUnreachable)(shownUrl(m_bus), cause));
}

std::size_t BusConnection::longestMessage() const {
    constexpr std::int64_t headers = 512;
    return static_cast<std::size_t>(std::clamp<std::int64_t>(
        natsConnection_GetMaxPayload(m_handles->connection.get()) - headers, headers, 1 << 20));
}

void BusConnection::publish(const std::string& subject, std::string_view bytes) {
    check(natsConnection_Publish(m_handles->connection.get(), subject.c_str(), bytes.data(),
                                 static_cast<int>(bytes.size())));
}

Receive BusConnection::subscribe(const std::string& subject) {
    natsSubscription* created = nullptr;
    check(natsConnection_SubscribeSync(&created, m_handles->connection.get(), subject.c_str()));
    return [this, subscription = std::shared_ptr<natsSubscription>(
                      created, natsSubscription_Destroy)]() -> std::optional<Delivery> {
        natsMsg* message = nullptr;
        const natsStatus status = natsSubscription_NextMsg(&message, subscription.get(), receiveWait);
        if (status == NATS_TIMEOUT || status == NATS_SLOW_CONSUMER) {
            return std::nullopt;
        }
        check(status);
        return deliveryOf(Owned<natsMsg>(message, natsMsg_Destroy).get());
    };
}

std::optional<std::string> BusConnection::request(const std::string& subject, std::string_view bytes,
                                                  Duration patience) {
    natsConnection* connection = m_handles->connection.get();
    natsInbox* named = nullptr;
    check(natsInbox_Create(&named));
    const Owned<natsInbox> inbox(named, natsInbox_Destroy);
    natsSubscription* created = nullptr;
    check(natsConnection_SubscribeSync(&created, connection, named));
    const Owned<natsSubscription> replies(created, natsSubscription_Destroy);
    check(natsConnection_PublishRequest(connection, subject.c_str(), named, bytes.data(),
                                        static_cast<int>(bytes.size())));

    // A server reports a forbidden subject only asynchronously, which the library's own request would not notice.
    constexpr auto glance = 2s;
    natsMsg* reply = nullptr;
    natsStatus status = natsSubscription_NextMsg(&reply, created, glance / 1ms);
    if (const char* refusal = nullptr; status == NATS_TIMEOUT &&
                                       natsConnection_GetLastError(connection, &refusal) == NATS_NOT_PERMITTED &&
                                       textOf(refusal).find(subject) != std::string::npos) {
        check(NATS_NOT_PERMITTED);
    }
    if (status == NATS_TIMEOUT && patience > glance) {
        status = natsSubscription_NextMsg(&reply, created, (patience - glance) / 1ms);
    }
    if (status == NATS_TIMEOUT || status == NATS_NO_RESPONDERS) {
        return std::nullopt;
    }
    check(status);
    return deliveryOf(Owned<natsMsg>(reply, natsMsg_Destroy).get()).bytes;
}

void BusConnection::provideStream(const std::string& subject) {
    const std::string name = streamOf(subject);
    const char* subjects = subject.c_str();
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = name.c_str();
    config.Subjects = &subjects;
    config.SubjectsLen = 1;
    config.Retention = js_WorkQueuePolicy;
    config.Discard = js_DiscardNew;
    config.Storage = js_FileStorage;
    config.MaxBytes = static_cast<std::int64_t>(m_bus.buffer);
    // A message that was delivered and never acknowledged would stay for ever. The sender can resend whatever expires.
    config.MaxAge = 10min / 1ns;
    config.Replicas = m_bus.replicas;
    auto code = static_cast<jsErrCode>(0);
    const natsStatus status = js_AddStream(nullptr, m_handles->jetStream.get(), &config, nullptr, &code);
    check(code == JSStreamNameExistErr ? NATS_OK : status, code);
}

void BusConnection::deleteStream(const std::string& subject) {
    auto code = static_cast<jsErrCode>(0);
    const natsStatus status = js_DeleteStream(m_handles->jetStream.get(), streamOf(subject).c_str(), nullptr, &code);
    check(status == NATS_NOT_FOUND ? NATS_OK : status, code);
}

bool BusConnection::store(const std::string& subject, std::string_view bytes) {
    jsPubOptions options;
    jsPubOptions_Init(&options);
    constexpr std::int64_t slowestBytesPerMillisecond = 20;
    options.MaxWait = answerWait + static_cast<std::int64_t>(bytes.size()) / slowestBytesPerMillisecond;
    auto code = static_cast<jsErrCode>(0);
    const natsStatus status = js_Publish(nullptr, m_handles->jetStream.get(), subject.c_str(), bytes.data(),
                                         static_cast<int>(bytes.size()), &options, &code);
    if (code == JSStreamStoreFailedErr || code == JSAccountResourcesExceededErr || code == JSInsufficientResourcesErr) {
        return false;
    }
    check(status, code);
    return true;
}

Receive BusConnection::consume(const std::string& subject) {
    const std::string stream = streamOf(subject);
    jsCtx* jetStream = m_handles->jetStream.get();
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.Durable = consumerName;
    config.AckPolicy = js_AckExplicit;
    // A second delivery would come out of order.
    config.MaxDeliver = 1;
    auto code = static_cast<jsErrCode>(0);
    const natsStatus added = js_AddConsumer(nullptr, jetStream, stream.c_str(), &config, nullptr, &code);
    check(code == JSConsumerNameExistErr ? NATS_OK : added, code);

    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = stream.c_str();
    options.Consumer = consumerName;
    natsSubscription* created = nullptr;
    const natsStatus subscribed =
        js_PullSubscribe(&created, jetStream, subject.c_str(), consumerName, nullptr, &options, &code);
    check(subscribed, code);
    return
        [this, jetStream, stream, subscription = std::shared_ptr<natsSubscription>(created, natsSubscription_Destroy),
         idle = 0]() mutable -> std::optional<Delivery> {
            natsMsgList list{};
            const natsStatus status = natsSubscription_Fetch(&list, subscription.get(), 1, receiveWait, nullptr);
            const Owned<natsMsgList> owned(&list, natsMsgList_Destroy);
            if (status != NATS_TIMEOUT && status != NATS_NOT_FOUND) {
                check(status);
            }
            if (list.Count > 0) {
                idle = 0;
                natsMsg_Ack(list.Msgs[0], nullptr);
                return deliveryOf(list.Msgs[0]);
            }
            // A fetch from a deleted stream only times out, so check now and then that the consumer still exists.
            if (constexpr int patience = 25; ++idle % patience == 0) {
                jsConsumerInfo* info = nullptr;
                check(js_GetConsumerInfo(&info, jetStream, stream.c_str(), consumerName, nullptr, nullptr));
                jsConsumerInfo_Destroy(info);
            }
            return std::nullopt;
        };
}

} // namespace redoweave::nats
