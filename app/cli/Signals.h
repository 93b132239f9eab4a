#pragma once

/// SIGINT and SIGTERM, which end a running engine with status 0.
namespace redoweave::cli {

/// From now on a signal ends the process at once, which the state is built to survive. For the waits of start-up,
/// which nothing else can cut short.
void exitOnSignal();

/// From now on the first signal only makes stopRequested() true. A second still ends the process.
void requestStopOnSignal();

/// The same, but a second one kills the process, whose status then does not say that all is well.
void interruptOnSignal();

bool stopRequested();

} // namespace redoweave::cli
