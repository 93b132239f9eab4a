#pragma once

#include "engine/runtime/Engine.h"

namespace redoweave {

/// A Client that translates between the element names in the topology file, which users see, and the stored names,
/// which are all that Engine and FleetClient know. Covers commands, answers, snapshots and errors. Thread-safe.
class NameTranslator final : public Client {
public:
    /// Both must outlive this object. `inner` runs the calls, and `engine` supplies the current names.
    NameTranslator(Client& inner, const Engine& engine) : m_inner(inner), m_engine(engine) {}

    Snapshot snapshot() override;
    Answer execute(const Command& command) override;

private:
    Client& m_inner;
    const Engine& m_engine;
};

} // namespace redoweave
