#include "engine/platform/Signals.h"

#include <pthread.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace redoweave {
namespace {

/// SIGURG is ignored by default, so nobody else relies on it.
constexpr int cancelSignal = SIGURG;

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

Descriptor divertEndSignals() {
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &ending, nullptr);
    return Descriptor(signalfd(-1, &ending, SFD_CLOEXEC));
}

void acceptThreadInterrupts() {
    struct sigaction action {};
    action.sa_handler = [](int) {};
    ::sigaction(cancelSignal, &action, nullptr);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, cancelSignal);
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

void askToEnd(int process) {
    if (process > 1) {
        ::kill(process, SIGTERM);
    }
}

void interruptThread(std::thread& thread) {
    ::pthread_kill(thread.native_handle(), cancelSignal);
}

} // namespace redoweave
