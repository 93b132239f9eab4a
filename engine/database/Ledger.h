#pragma once

#include "engine/database/Target.h"

namespace redoweave {

/// The records of a ledger, as any target stores them: see docs/formats/target.md. Decoding throws Error, in which
/// `where` names the database.

constexpr std::uint8_t ledgerFormat = 1;

std::string encodeProgress(const Progress& progress);
Progress decodeProgress(std::string_view record, std::string_view where);

/// Without its number, which the target keeps beside it.
std::string encodeError(const ErrorEntry& entry);
ErrorEntry decodeError(std::string_view record, std::string_view where);

/// How far a target has come with each stream of which it lacks nothing. The `failing` ones have errors queued.
std::map<StreamId, Scn> streamsHeldWhole(const std::vector<Progress>& streams, const std::set<StreamId>& failing);

/// What the last transaction of an apply says about itself, for the captures of its node.
struct Stamp {
    std::uint64_t previousMark = 0;
    bool journalled = false;
    TransactionHeader provenance;
};

std::string encodeStamp(const Stamp& stamp);
Stamp decodeStamp(std::string_view record, std::string_view where);

} // namespace redoweave
