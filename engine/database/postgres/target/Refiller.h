#pragma once

#include "engine/database/postgres/target/SchemaWriter.h"

namespace redoweave::postgres {

/// Carries out the refills of one transaction of a target. What is to outlast a copy waits in temporary tables. All of
/// it throws Error.
class Refiller {
public:
    /// Takes the origin's rows out, and then what an edit of the rules no longer allows. A failure leaves no trace.
    void begin(const Refill& refill, const SchemaWriter::Context& context);
    static void removeTable(const Outdated& outdated, const SchemaWriter::Context& context);
    void finish(const SchemaWriter::Context& context);
    void forget() { m_stashes.clear(); }

private:
    struct Stash {
        Refill refill;
        std::string name; ///< Empty where nothing is kept.
        std::vector<std::string> columns;
        std::vector<std::string> own;
    };

    static void fill(Stash& stash, const std::string& rows, const SchemaWriter::Context& context);
    static void restore(const Stash& stash, const SchemaWriter::Context& context);

    std::vector<Stash> m_stashes;
};

} // namespace redoweave::postgres
