#pragma once

#include "engine/api/Client.h"
#include "engine/spi/CutOverTarget.h"
#include "engine/topology/Topology.h"

namespace redoweave {

struct CutOverRequest {
    std::string apply;
    bool prepare = false;          ///< Does only what can be done while the application still runs.
    bool accept = false;           ///< Goes on whatever is found.
    bool reverse = false;          ///< Afterwards turns the wire round. With `prepare`, only checks that it can.
    std::optional<double> timeout; ///< The seconds that each wait for changes may take.
};

enum class CutOverStep { CatchingUp, CompletingSchema, Comparing, Validating, Analysing, Finishing, Reversing };

struct CutOverReport {
    bool done = false; ///< Nothing but remarks was found, or all has been accepted.
    Findings findings;
    std::uint64_t comparedRows = 0;
    std::uint64_t comparedTables = 0;
    std::vector<AdvancedSequence> sequences;
    std::string wayBack; ///< After a reversal, the apply at the old database.
};

/// Told the present step again and again, with the elements that it waits for. It may throw to cancel.
using CutOverObserver = std::function<void(CutOverStep, const std::vector<std::string>& awaited)>;

/// Makes an apply's target fit for the application, and lists what stands in the way: see docs/cutover.md. It needs a
/// running engine, and `written` is the topology in its file. It blocks, throws Error, and can be repeated after any
/// failure.
CutOverReport cutOver(Client& engine, const Topology& written, const CutOverRequest& request,
                      const CutOverObserver& observer);

/// Gives an apply's target the part of its origins' schemas that is best made before the first copy. What fails is left
/// to a cut-over. Blocks, and throws Error.
void loadSchema(const Topology& written, const std::string& apply, const std::function<void()>& checkInterrupt);

} // namespace redoweave
