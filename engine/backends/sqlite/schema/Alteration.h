#pragma once

#include "engine/model/Lcr.h"

namespace redoweave::sqlite {

/// One ALTER TABLE statement of those that carry out a SchemaChange.
struct AlterStep {
    enum class Kind { RenameTable, DropColumn, RenameColumn, AddColumn };

    Kind kind = Kind::RenameTable;
    std::string from; ///< The table's or column's name that the step removes, if any.
    std::string to;   ///< The name that the step introduces, if any.
    std::string sql;
};

/// The statements that carry out a change which has both a before and an after. Capture tries the same statements on
/// empty tables that apply will run, to tell an alteration from a rebuild.
std::vector<AlterStep> stepsOf(const SchemaChange& change);

/// The statement that drops an object, if it is there. Not for a virtual table, whose module would run.
std::string dropOf(const SchemaObject& object);

} // namespace redoweave::sqlite
