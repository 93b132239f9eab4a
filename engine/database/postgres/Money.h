#pragma once

#include "engine/model/Decimal.h"

/// The server stores `money` as a count of the smallest unit, and lc_monetary says how many decimal places that has. So
/// it is the amount that travels, written as the C locale does: `-$1,234.50`, with a third place where it needs one.
///
/// Where the locale has two places, a Connection uses the C locale and nothing has to be converted.
namespace redoweave::postgres {

/// From the server's text in a locale with this many places.
std::string amountOf(std::string_view text, int places);

/// An amount in the form above, or a plain number, as the server reads it in a locale with these places and this
/// decimal point. Nothing for any other value, and for one that would be rounded.
std::optional<std::string> moneyTextOf(const Value& amount, int places, char point);

} // namespace redoweave::postgres
