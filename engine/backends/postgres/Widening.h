#pragma once

#include <string>

namespace redoweave::postgres {

/// Whether type `to` holds every value of type `from` exactly. Both are as format_type() prints them.
bool widens(const std::string& from, const std::string& to);

} // namespace redoweave::postgres
