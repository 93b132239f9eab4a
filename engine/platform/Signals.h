#pragma once

#include "engine/platform/File.h"

#include <thread>

/// The process's signal handling. SIGINT and SIGTERM end a running engine with status 0, in one of the three modes
/// below, each of which ignores SIGPIPE. Set the mode from the main thread.
namespace redoweave {

/// From now on a signal exits at once, which the stored state survives. For the waits of start-up, which nothing else
/// can interrupt.
void exitOnSignal();

/// From now on the first signal only makes stopRequested() true. A second exits with status 0.
void requestStopOnSignal();

/// As requestStopOnSignal(), but a second signal kills the process, so its status does not report success.
void interruptOnSignal();

bool stopRequested();

/// For an event loop, in place of those modes: a descriptor that SIGINT and SIGTERM make readable. Must be called
/// before any thread starts, so that all inherit the signal mask.
Descriptor divertEndSignals();

/// Sends SIGTERM to another process.
void askToEnd(int process);

/// Ends the system call in which `thread` is blocked, such as a wait for a file lock, which only a signal can. The
/// thread must have called acceptThreadInterrupts(). One that is not blocked yet misses it, so repeat the call.
void interruptThread(std::thread& thread);
void acceptThreadInterrupts();

} // namespace redoweave
