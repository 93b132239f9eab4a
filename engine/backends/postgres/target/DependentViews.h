#pragma once

#include "engine/backends/postgres/Connection.h"

namespace redoweave::postgres {

/// Drops the views and policies that use a column, runs `work`, and creates them again with their owners, options,
/// grants and comments. The server refuses to change the column's type while they exist. A view that has more than
/// those, such as a trigger, stays and makes `work` fail. A transaction must be open, and a failure leaves no trace in
/// it.
void withViewsDropped(Connection& connection, const std::string& table, const std::string& column,
                      const std::function<void()>& work);

/// Likewise for all the views and foreign keys that refer to a table, for `work` that gives its name to another table.
void withReferencesDropped(Connection& connection, const std::string& table, const std::function<void()>& work);

} // namespace redoweave::postgres
