#include "app/cli/Signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace redoweave::cli {
namespace {

std::atomic<bool> patient = false;
std::atomic<bool> requested = false;

void onSignal(int /*number*/) {
    if (!patient || requested.exchange(true)) {
        ::_exit(0);
    }
}

void install(int flags = SA_RESTART) {
    struct sigaction action {};
    action.sa_handler = onSignal;
    action.sa_flags = flags;
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
    action.sa_handler = SIG_IGN;
    action.sa_flags = 0;
    ::sigaction(SIGPIPE, &action, nullptr);
}

} // namespace

void exitOnSignal() {
    patient = false;
    install();
}

void requestStopOnSignal() {
    patient = true;
    install();
}

void interruptOnSignal() {
    patient = true;
    install(static_cast<int>(SA_RESTART | SA_RESETHAND));
}

bool stopRequested() {
    return requested;
}

} // namespace redoweave::cli
