#pragma once

#include "engine/model/Lcr.h"
#include "engine/spi/ColumnContents.h"
#include "engine/spi/OutdatedTable.h"
#include "engine/topology/Address.h"

namespace redoweave {

/// A database that an application is to leave for an apply's target.
struct CutOverOrigin {
    std::string node; ///< Its stored name.
    std::string kind; ///< As in Address.
    std::string location;
    std::vector<ElementRules> rules;   ///< On the way to the target, with the one for an origin column.
    std::vector<SchemaObject> tables;  ///< Its own, before the rules.
    std::vector<SchemaObject> objects; ///< Its Inspector::definitions(), as the rules deliver them.
    /// Reads the whole of a column of `objects`, the first time. One whose values the rules make may hold anything.
    std::function<ColumnContents(const std::string& table, const std::string& column)> contentsOf;
};

struct AdvancedSequence {
    std::string name;
    std::int64_t value = 0; ///< The sequence's next value follows this one.
};

/// What a cut-over finds. Each notice that is no remark is something that the application may miss at the target.
using Findings = std::vector<Notice>;

/// How much of an origin's schema a target can have by now.
enum class MoveStage {
    Empty,     ///< The first copy is yet to come, so what would slow it down has to wait.
    Following, ///< The apply still writes, so what would act on its rows or stop them has to wait.
    Final,
};

/// Makes an apply's database fit for an application to run on, while the apply goes on. Each function can be repeated,
/// and then does only what is left. One thread at a time may use it. Functions block, and throw Error for what is not
/// the fault of one object.
class CutOverTarget {
public:
    virtual ~CutOverTarget() = default;

    /// Gives the target what replication does not carry of the origin's schema, and lists what it cannot.
    virtual void completeSchema(const CutOverOrigin& origin, MoveStage stage, Findings& findings) = 0;
    /// Likewise for data that is in no log, such as large objects.
    virtual void carryUnloggedData(const CutOverOrigin& /*origin*/, Findings& /*findings*/) {}
    /// A text that changes with such data at the origin, and with its sequences.
    virtual std::string versionOfUnloggedData(const CutOverOrigin& /*origin*/) { return {}; }
    /// Lists the rows that break a foreign key, which an apply does not enforce.
    virtual void checkForeignKeys(Findings& findings) = 0;
    /// Raises the sequences to the origins', and past the values in their columns. None goes back. `counters` are the
    /// origins' Inspector::counters(), by the tables' names here.
    virtual std::vector<AdvancedSequence> advanceSequences(const std::vector<CutOverOrigin>& origins,
                                                           const std::map<std::string, std::int64_t>& counters,
                                                           Findings& findings) = 0;

    /// Returns those of `tables` that have to be compared, and begins to watch them. The others were verified under
    /// the same `basis`, and only applies have written them since, without an error.
    virtual std::vector<SchemaObject> watchUnverified(std::vector<SchemaObject> tables, const std::string& /*basis*/) {
        return tables;
    }
    /// Records that these of the tables from watchUnverified() have been found equal to the origins'.
    virtual void noteVerified(const std::vector<SchemaObject>& /*tables*/) {}
    virtual void endWatch() {}
    /// Gathers the planner's statistics.
    virtual void analyse(const std::vector<SchemaObject>& /*tables*/) {}

    /// For the old database of a move that is turned round: the `column_types` under which it keeps its own form of
    /// the values in the new one's `tables`. `forward` are those of the way that ends.
    virtual ColumnTypes typesForWayBack(const std::vector<SchemaObject>& tables, const ColumnTypes& forward,
                                        Findings& findings) = 0;
    /// Records that all of the database is now a copy of `origin`, so that a cut-over back may replace any of it.
    virtual void becomeFollowerOf(const std::string& /*origin*/) {}
};

} // namespace redoweave
