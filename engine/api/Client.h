#pragma once

#include "engine/api/Command.h"
#include "engine/api/Snapshot.h"

namespace redoweave {

/// How the window and the command line reach an engine, in this process or another. Thread-safe. Calls block and
/// throw Error, so the window makes them off the GUI thread.
class Client {
public:
    virtual ~Client() = default;

    /// Never more than a quarter of a second old, and never older than a command that has returned.
    virtual Snapshot snapshot() = 0;
    virtual Answer execute(const Command& command) = 0;

    template <typename C>
    AnswerOf<C> ask(const C& command) {
        return execute(command).template get<AnswerOf<C>>();
    }
};

} // namespace redoweave
