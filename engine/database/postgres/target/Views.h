#pragma once

#include "engine/database/postgres/Connection.h"

namespace redoweave::postgres {

/// The server changes the type of no column that a view or a policy uses. So this drops those, runs `work`, and makes
/// them again with their owners, options, grants and comments. A view with more than those stays, and makes `work`
/// fail.
///
/// A failure leaves no trace in the caller's transaction.
void withViewsLifted(Connection& connection, const std::string& table, const std::string& column,
                     const std::function<void()>& work);

/// The same for all the views and foreign keys that refer to a table, for `work` that gives its name to another.
void withReferencesLifted(Connection& connection, const std::string& table, const std::function<void()>& work);

} // namespace redoweave::postgres
