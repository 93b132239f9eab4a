#pragma once

#include "engine/database/postgres/Connection.h"

#include <filesystem>

namespace redoweave::postgres {

/// What a capture has on a server: a slot and a publication of one name. It is recorded in the capture's folder before
/// either is made, so that they can be removed when the topology no longer says where they are.
struct Footprint {
    std::string address;
    std::string name;

    /// A second publication, of inserts alone, for the table in which applications tag their transactions.
    [[nodiscard]] std::string tagPublication() const { return name + "_tags"; }
    bool operator==(const Footprint&) const = default;
};

/// Nothing where the folder has no record.
std::optional<Footprint> storedFootprint(const std::filesystem::path& folder);
void storeFootprint(const std::filesystem::path& folder, const Footprint& footprint);
/// Keeps the record of one that the capture no longer uses, for its removal.
void abandonFootprint(const std::filesystem::path& folder, const Footprint& footprint);
/// Removes what the folder has abandoned, and with `all` what it uses too. Their records go with them. Returns
/// whether there was any.
bool removeFootprints(const std::filesystem::path& folder, bool all, const Interrupt& interrupt);
/// The recorded name, or else one that follows from the folder's path. So a capture that has lost its state meets its
/// old slot, and does not abandon it.
std::string footprintNameFor(const std::filesystem::path& folder);

struct SlotState {
    bool usable = false; ///< It is of this database, and the server still has its log.
    Lsn confirmed = 0;
    std::uint64_t heldBytes = 0;
};

std::optional<SlotState> slotState(Connection& connection, const std::string& name);
/// The same, once no connection holds the slot whose last confirmation could still move it.
std::optional<SlotState> settledSlotState(Connection& connection, const std::string& name, const Interrupt& interrupt);
/// From version 17 on, has standbys keep a copy of the slot, so that it outlives a failover. The slot must be free.
void enableFailover(Connection& connection, const Footprint& footprint, const Interrupt& interrupt);
void dropSlot(Connection& connection, const std::string& name, const Interrupt& interrupt);

/// Has the connection's commits wait for the disk, and for no standby. Those that change a publication hold locks on
/// the application's tables while they wait.
void commitLocally(Connection& connection);

/// Runs `use`, again for a while if the slot is still held by a connection that is going away.
void whenSlotIsFree(const std::function<void()>& use, const Interrupt& interrupt);

} // namespace redoweave::postgres
