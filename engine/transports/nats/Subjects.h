#pragma once

#include "engine/spi/SiteLinkPlan.h"

/// The names that a topology has on a NATS bus. The sites and the servers' configuration both take them from here.
namespace redoweave::nats {

/// The one consumer of each stream.
inline constexpr const char* consumerName = "receiver";

/// A name as one token of a subject.
std::string tokenOf(std::string_view name);

/// Where a link's frames go, to be kept in its stream.
std::string dataSubject(const SiteLinkPlan& link);
/// Where its receiver's reports go.
std::string reportSubject(const SiteLinkPlan& link);
/// The name of its stream.
std::string streamOf(const SiteLinkPlan& link);

/// Where one site's status and commands for another go. An empty name stands for any site.
std::string callSubject(const BusSpec& bus, const std::string& from, const std::string& to);
/// The sender of such a subject. Empty if callSubject() could not have made it.
std::string callerIn(std::string_view subject);

/// What each subject on which a site takes the server's answers begins with. It ends in a dot.
std::string inboxOf(const std::string& site);

} // namespace redoweave::nats
