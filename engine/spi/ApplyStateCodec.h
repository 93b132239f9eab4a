#pragma once

#include "engine/spi/Target.h"

namespace redoweave {

/// Encodes the records of an ApplyState, and the stamp, as every kind of target stores them: see
/// docs/formats/target.md. Decoding throws Error, in which `where` names the database.

constexpr std::uint8_t applyStateFormat = 1;

std::string encodeProgress(const Progress& progress);
Progress decodeProgress(std::string_view record, std::string_view where);

/// Leaves out the entry's number, which the target stores beside the record.
std::string encodeError(const ErrorEntry& entry);
ErrorEntry decodeError(std::string_view record, std::string_view where);

/// The applied SCN of each stream of which the target lacks nothing. The `failing` streams have queued errors.
std::map<StreamId, Scn> streamsHeldWhole(const std::vector<Progress>& streams, const std::set<StreamId>& failing);

/// What an apply writes into each of its transactions, so that the captures of its node can tell where that came from.
struct ApplyStamp {
    std::uint64_t previousMark = 0;
    bool journalled = false;
    TransactionHeader provenance;
};

std::string encodeStamp(const ApplyStamp& stamp);
ApplyStamp decodeStamp(std::string_view record, std::string_view where);

} // namespace redoweave
