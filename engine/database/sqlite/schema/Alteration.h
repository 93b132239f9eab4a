#pragma once

#include "engine/model/Lcr.h"

namespace redoweave::sqlite {

/// One ALTER TABLE.
struct AlterStep {
    enum class Kind { RenameTable, DropColumn, RenameColumn, AddColumn };

    Kind kind = Kind::RenameTable;
    std::string from; ///< The name that it takes away, if any.
    std::string to;   ///< The name that it brings, if any.
    std::string sql;
};

/// The statements that carry out a change which has both a before and an after. Capture tries the very statements
/// that apply will run.
std::vector<AlterStep> stepsOf(const SchemaChange& change);

/// The statement that drops an object, if it is there. Not for a virtual table, whose module would run.
std::string dropOf(const SchemaObject& object);

} // namespace redoweave::sqlite
