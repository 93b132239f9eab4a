#pragma once

/// Process-wide handling of SIGINT and SIGTERM, which end a running engine with status 0. Each mode ignores SIGPIPE.
namespace redoweave::cli {

/// From now on a signal exits at once, which the stored state survives. For the waits of start-up, which nothing else
/// can interrupt.
void exitOnSignal();

/// From now on the first signal only makes stopRequested() true. A second exits with status 0.
void requestStopOnSignal();

/// As requestStopOnSignal(), but a second signal kills the process, so its status does not report success.
void interruptOnSignal();

bool stopRequested();

} // namespace redoweave::cli
