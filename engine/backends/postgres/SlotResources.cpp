#include "engine/backends/postgres/SlotResources.h"

#include "engine/backends/postgres/Publication.h"
#include "engine/base/MemberCoding.h"
#include "engine/platform/File.h"
#include "engine/platform/Process.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace redoweave::postgres {
namespace {

constexpr std::uint8_t recordFormat = 1;

SlotResources readRecord(const std::filesystem::path& file) {
    const std::string record = readFile(file);
    ByteReader in = unseal(record, recordFormat, file.string());
    return {std::string(in.text()), std::string(in.text())};
}

void writeRecord(const std::filesystem::path& file, const SlotResources& resources) {
    createPrivateFolder(file.parent_path());
    replaceFile(file, sealed(recordFormat, resources.address, resources.name));
}

} // namespace

std::optional<SlotResources> storedSlotResources(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::exists(folder / "used.slot", ignored) ? std::optional(readRecord(folder / "used.slot"))
                                                                  : std::nullopt;
}

void storeSlotResources(const std::filesystem::path& folder, const SlotResources& resources) {
    writeRecord(folder / "used.slot", resources);
}

void abandonSlotResources(const std::filesystem::path& folder, const SlotResources& resources) {
    writeRecord(folder / fmt::format("{:016x}.slot", hashOf(resources.address + resources.name)), resources);
}

std::string slotNameFor(const std::filesystem::path& folder) {
    if (const std::optional<SlotResources> stored = storedSlotResources(folder)) {
        return stored->name;
    }
    std::string capture = folder.stem().string().substr(0, 24);
    std::ranges::transform(capture, capture.begin(), [](char c) {
        const bool letter = (c | ' ') >= 'a' && (c | ' ') <= 'z';
        return letter ? static_cast<char>(c | ' ') : c >= '0' && c <= '9' ? c : '_';
    });
    // Two machines may keep their topologies under one path.
    const std::uint64_t hash = hashOf(std::filesystem::weakly_canonical(folder).string(), hashOf(hostName()));
    return fmt::format("redoweave_{}_{:012x}", capture, hash >> 16U);
}

std::optional<SlotState> slotState(Connection& connection, const std::string& name) {
    const QueryResult found = connection.cached(R"(
        SELECT database = current_database() AND restart_lsn IS NOT NULL AND wal_status <> 'lost', confirmed_flush_lsn,
            greatest(pg_current_wal_lsn() - restart_lsn, 0)
        FROM pg_replication_slots WHERE slot_name = $1)",
                                                {name});
    if (found.empty()) {
        return std::nullopt;
    }
    const ResultRow& row = found.first();
    return SlotState{row.flag(0), row.lsn(1), static_cast<std::uint64_t>(row.integer(2))};
}

void whenSlotIsFree(const std::function<void()>& use, const Interrupt& interrupt) {
    for (const auto deadline = Steady::now() + 3s;; std::this_thread::sleep_for(10ms)) {
        try {
            return use();
        } catch (const Error& error) {
            if (stateOf(error) != "55006" || Steady::now() > deadline) {
                throw;
            }
        }
        if (interrupt) {
            interrupt();
        }
    }
}

std::optional<SlotState> settledSlotState(Connection& connection, const std::string& name, const Interrupt& interrupt) {
    // This does not move the slot. It only fails while another connection holds it.
    whenSlotIsFree(
        [&] {
            connection.run(
                "SELECT pg_replication_slot_advance(slot_name, confirmed_flush_lsn) FROM pg_replication_slots "
                "WHERE slot_name = $1 AND active AND confirmed_flush_lsn IS NOT NULL",
                {name});
        },
        interrupt);
    return slotState(connection, name);
}

void enableFailover(Connection& connection, const SlotResources& resources, const Interrupt& interrupt) {
    if (connection.version() < 170000 ||
        connection.run("SELECT FROM pg_replication_slots WHERE slot_name = $1 AND NOT failover", {resources.name})
            .empty()) {
        return;
    }
    Connection replication(resources.address, interrupt, Connection::Mode::Replication);
    replication.requireSameServer(connection);
    whenSlotIsFree([&] { replication.script("ALTER_REPLICATION_SLOT " + resources.name + " (FAILOVER true)"); },
                   interrupt);
}

void commitLocally(Connection& connection) {
    connection.script("SET synchronous_commit = local");
}

void dropSlot(Connection& connection, const std::string& name, const Interrupt& interrupt) {
    whenSlotIsFree(
        [&] {
            connection.run("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = $1",
                           {name});
        },
        interrupt);
}

bool removeSlotResources(const std::filesystem::path& folder, bool all, const Interrupt& interrupt) {
    bool removed = false;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".slot" && (all || entry.path().stem() != "used")) {
            const SlotResources resources = readRecord(entry.path());
            Connection connection(resources.address, interrupt);
            commitLocally(connection);
            dropSlot(connection, resources.name, interrupt);
            Publication(connection, resources).drop();
            removed = std::filesystem::remove(entry.path());
        }
    }
    return removed;
}

} // namespace redoweave::postgres
