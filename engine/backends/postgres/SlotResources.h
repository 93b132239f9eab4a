#pragma once

#include "engine/backends/postgres/Connection.h"

#include <filesystem>

/// Records, inspects and removes a capture's replication slot and publications. `folder` is the capture's state folder.
/// Functions that take a Connection or an Interrupt block on the server. All throw Error.
namespace redoweave::postgres {

/// What a capture has on a server: a slot and a publication of one name. The record is stored before either is created,
/// so that they can be removed after a crash, or when the topology no longer says where they are.
struct SlotResources {
    std::string address;
    std::string name;

    /// A second publication, of inserts alone, for the table in which applications tag their transactions.
    [[nodiscard]] std::string tagPublication() const { return name + "_tags"; }
    bool operator==(const SlotResources&) const = default;
};

/// The resources in use. Nothing where the folder has no record.
std::optional<SlotResources> storedSlotResources(const std::filesystem::path& folder);
void storeSlotResources(const std::filesystem::path& folder, const SlotResources& resources);
/// Records resources that the capture no longer uses, for removeSlotResources().
void abandonSlotResources(const std::filesystem::path& folder, const SlotResources& resources);
/// Drops the folder's abandoned slots and publications, with `all` also those in use, and deletes their records.
/// Returns whether there were any.
bool removeSlotResources(const std::filesystem::path& folder, bool all, const Interrupt& interrupt);
/// The slot's recorded name, or else one that is derived from the folder's path. So a capture that has lost its state
/// finds its old slot, and does not leak it.
std::string slotNameFor(const std::filesystem::path& folder);

struct SlotState {
    bool usable = false; ///< The slot is of this database, and the server still has its WAL.
    Lsn confirmed = 0;
    std::uint64_t heldBytes = 0; ///< The WAL that the server retains for the slot.
};

std::optional<SlotState> slotState(Connection& connection, const std::string& name);
/// As slotState(), after waiting until no connection holds the slot, since a late confirmation could still move it.
std::optional<SlotState> settledSlotState(Connection& connection, const std::string& name, const Interrupt& interrupt);
/// From version 17 on, has standbys keep a copy of the slot, so that it outlives a failover. The slot must be free.
void enableFailover(Connection& connection, const SlotResources& resources, const Interrupt& interrupt);
void dropSlot(Connection& connection, const std::string& name, const Interrupt& interrupt);

/// Makes the connection's commits wait for the disk, but for no standby. A commit that changes a publication holds
/// locks on the application's tables while it waits.
void commitLocally(Connection& connection);

/// Runs `use`, and retries for up to 3 s while the slot is still held by a connection that is going away.
void whenSlotIsFree(const std::function<void()>& use, const Interrupt& interrupt);

} // namespace redoweave::postgres
