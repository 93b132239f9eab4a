#pragma once

#include "engine/model/Decimal.h"

/// Converts `money` between a server's locale and a portable form. The server stores a count of the smallest unit, and
/// lc_monetary says how many decimal places that has. So LCRs carry the amount, written as the C locale does:
/// `-$1,234.50`, with a third place where it needs one.
///
/// Where the locale has two places, a Connection uses the C locale and nothing has to be converted.
namespace redoweave::postgres {

/// The portable form of the server's `text`, whose locale has this many decimal places.
std::string amountOf(std::string_view text, int places);

/// The server's text for a portable amount or a plain number, in a locale with these places and this decimal point.
/// Nothing for any other value, and for one that would be rounded.
std::optional<std::string> moneyTextOf(const Value& amount, int places, char point);

} // namespace redoweave::postgres
