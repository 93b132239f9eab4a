#pragma once

#include "engine/database/Target.h"

namespace redoweave {

/// Runs an entry of the error queue again, and deletes it in the same transaction. Where it still fails, only the
/// entry's cause changes. Keeps `ledger` in step with the target.
void retryError(Target& target, Ledger& ledger, std::uint64_t number);

void deleteError(Target& target, Ledger& ledger, std::uint64_t number);

} // namespace redoweave
