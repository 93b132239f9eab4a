#pragma once

#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/backends/postgres/cutover/SchemaDump.h"
#include "engine/backends/postgres/cutover/ServerOrigin.h"
#include "engine/backends/postgres/cutover/TableDetails.h"

#include <set>

namespace redoweave::postgres {

/// Gives a target the schema of a PostgreSQL origin: dumps both, and runs the statements that the target lacks. It
/// changes the definition only of what an apply or an earlier cut-over has made. The arguments must outlive it. Used by
/// one thread. Throws Error for what is not the fault of one object.
class DumpRestorer {
public:
    DumpRestorer(ServerOrigin& origin, const ApplySpec& apply, Connection& target, std::string targetAddress,
                 Interrupt interrupt);

    /// Returns what still differs, but for what has to wait for a later stage.
    Findings restore(MoveStage stage);

private:
    /// These act on one object. Each sets m_changed if it does anything, and adds what it cannot do to m_findings.
    void create(const DumpEntry& entry);
    void complete(const DumpEntry& entry, const DumpEntry& held);
    void replace(const DumpEntry& entry, const DumpEntry& held);
    void removeIfLeftOver(const DumpEntry& held);
    void run(const DumpEntry& entry, const std::string& statement);
    void note(const DumpEntry& entry, const std::optional<Error>& refusal);

    void restoreOnce(const std::vector<DumpEntry>& held);

    void define(const DumpEntry& entry);
    void drop(const DumpEntry& held);
    [[nodiscard]] bool waits(const DumpEntry& entry) const;
    bool isDefinedAlike(const DumpEntry& entry, const DumpEntry& held);
    bool isSameView(const DumpEntry& entry, const DumpEntry& held);
    bool wasCreatedByApply(const DumpEntry& held);

    ServerOrigin& m_origin;
    Connection& m_target;
    std::string m_targetAddress;
    Interrupt m_interrupt;
    Carried m_carried;
    std::string m_role;
    std::filesystem::path m_program;
    ColumnsByTable m_retyped; ///< Those that have their types from `column_types`, by the origin's OIDs.
    std::vector<DumpEntry> m_wanted;
    std::set<std::string> m_wantedKeys;
    std::vector<DumpEntry> m_held; ///< The target's latest dump.

    MoveStage m_stage = MoveStage::Empty;
    std::set<std::string> m_done; ///< The statements that have succeeded, and that would do no more if run again.
    bool m_changed = false;
    Findings m_findings;
};

} // namespace redoweave::postgres
