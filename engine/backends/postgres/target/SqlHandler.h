#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/spi/Target.h"

namespace redoweave::postgres {

/// Splits a rule's SQL handler into statements, with `argument`'s SQL in the place of each :parameter. Throws Error for
/// a statement that a handler may not have.
std::vector<std::string> statementsOf(const std::string& script,
                                      const std::function<std::string(const std::string& name)>& argument);

/// Runs a rule's handler in the open transaction, with the role's own search path. Throws Error, having changed
/// nothing.
void runHandler(Connection& connection, const HandlerCall& call);

} // namespace redoweave::postgres
