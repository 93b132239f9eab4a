#pragma once

#include "engine/spi/BusPlan.h"

namespace redoweave::nats {

/// A URL's host, without brackets, and its port.
std::pair<std::string, std::string> hostAndPortOf(std::string url);

/// The text of a nats.conf in which each site has an account of its own.
///
/// Permissions alone would not keep sites apart: whoever may create a stream can have it copy any other stream or
/// subject of the same account. So a link's stream lies in its receiver's account, and only the subjects that two sites
/// need are imported from one account into the other. The permissions repeat that, so that a mistake is refused aloud.
std::string serverConfigurationOf(const BusPlan& plan);

} // namespace redoweave::nats
