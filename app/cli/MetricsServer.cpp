#include "app/cli/output/Metrics.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/platform/Socket.h"
#include "engine/runtime/Session.h"

#include <charconv>
#include <httplib.h>
#include <thread>

namespace redoweave::cli {

struct MetricsServer::Parts {
    httplib::Server server;
    std::thread thread;
};

MetricsServer::MetricsServer(const std::string& place, std::filesystem::path topologyFile)
    : m_parts(std::make_unique<Parts>()) {
    const std::size_t colon = place.rfind(':');
    std::string address = colon == std::string::npos || colon == 0 ? "127.0.0.1" : place.substr(0, colon);
    std::erase_if(address, [](char c) { return c == '[' || c == ']'; });
    std::uint16_t port = 0;
    const char* end = place.data() + place.size();
    if (std::from_chars(place.data() + (colon + 1), end, port).ptr != end || port == 0) {
        throw Error(notices::metricsPlaceWrong(place));
    }

    httplib::Server& server = m_parts->server;
    server.new_task_queue = [] { return new httplib::ThreadPool(2); };
    server.set_keep_alive_max_count(1);
    server.set_payload_max_length(0);
    // The library's own choice would let a second program share the port.
    server.set_socket_options(allowRebinding);
    server.Get("/metrics",
               [file = std::move(topologyFile)](const httplib::Request& /*request*/, httplib::Response& response) {
                   const std::unique_ptr<Client> engine = attachToEngine(file);
                   response.set_content(metricsOf(engine ? engine->snapshot() : Snapshot()),
                                        "text/plain; version=0.0.4; charset=utf-8");
               });
    if (!server.bind_to_port(address, port)) {
        throw Error(notices::metricsRefused(address + ":" + std::to_string(port)));
    }
    m_parts->thread = std::thread([&server] { server.listen_after_bind(); });
    // httplib would ignore a stop() that came before the server runs.
    while (!server.is_running()) {
        std::this_thread::yield();
    }
}

MetricsServer::~MetricsServer() {
    m_parts->server.stop();
    m_parts->thread.join();
}

} // namespace redoweave::cli
