#pragma once

#include "engine/runtime/Client.h"
#include "engine/support/File.h"

#include <thread>

namespace redoweave::control {

/// Serves a client on a state folder's control socket. Each connection has a thread, so none can hold up another.
///
/// Destruction waits for the commands in hand and answers them. A request that gets no answer from a server which
/// stops in good order was therefore never run.
class Server {
public:
    /// The caller must hold the engine's lock. Throws Error.
    Server(std::filesystem::path folder, Client& served);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

private:
    void acceptAll();
    void converse(Descriptor socket);

    std::filesystem::path m_folder;
    Client& m_served;
    std::uint64_t m_run;
    Descriptor m_stopping; ///< Readable from the start of destruction.
    Descriptor m_listener;
    std::thread m_acceptor;
};

} // namespace redoweave::control
