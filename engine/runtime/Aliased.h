#pragma once

#include "engine/runtime/Engine.h"

namespace redoweave {

/// An engine or a fleet, which knows only stored names, as its users see it: by the names in the file.
class Aliased final : public Client {
public:
    /// Both must outlive it. `engine` tells the names.
    Aliased(Client& inner, const Engine& engine) : m_inner(inner), m_engine(engine) {}

    Snapshot snapshot() override;
    Answer execute(const Command& command) override;

private:
    Client& m_inner;
    const Engine& m_engine;
};

} // namespace redoweave
