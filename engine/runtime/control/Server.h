#pragma once

#include "engine/api/Client.h"
#include "engine/platform/Poll.h"

#include <thread>

namespace redoweave::control {

/// Serves a Client on a state folder's control socket, to the engine's user and to root. One thread accepts, and each
/// connection has its own, so none can hold up another.
///
/// The destructor waits for the commands in progress and answers them. A request that gets no answer from a server
/// which stops cleanly was therefore never run.
class Server {
public:
    /// The caller must hold the engine lock, and `served` must outlive the server. Throws Error.
    Server(std::filesystem::path folder, Client& served);
    ~Server();

private:
    void acceptAll();
    void serveConnection(Descriptor socket);

    std::filesystem::path m_folder;
    Client& m_served;
    std::uint64_t m_run;
    CancelFlag m_stopping; ///< Raised at the start of destruction.
    Descriptor m_listener;
    std::thread m_acceptor;
};

} // namespace redoweave::control
