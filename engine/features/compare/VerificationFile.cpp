// The stored form of a VerificationRecord: see docs/formats/verification.md.

#include "engine/base/Error.h"
#include "engine/base/MemberCoding.h"
#include "engine/features/compare/VerificationRecord.h"
#include "engine/platform/File.h"

namespace redoweave::comparing {

constexpr std::uint8_t format = 1;

void members(auto& io, Assessment& table) {
    code(io, table.compared, table.skipped, table.provisional);
    for (RowCounts* each : {&table.counts, &table.wrong}) {
        code(io, each->rows, each->missing, each->different, each->extra, each->unsettled);
    }
    code(io, table.faults, table.omissions);
}

void members(auto& io, VerificationRecord::Round& round) {
    code(io, round.only, round.cursor.table, round.cursor.origin);
    if (codePresence(io, round.cursor.key)) {
        code(io, Signed{*round.cursor.key});
    }
    code(io, round.found);
}

void members(auto& io, VerificationRecord& record) {
    code(io, record.since, record.ended, record.tables, record.round, record.failure);
    if (record.failure) {
        code(io, record.failures, record.failingSince);
    }
    Assessments none;
    for (Assessments* list : {&record.tables, record.round ? &record.round->found : &none}) {
        for (auto& [table, assessment] : *list) {
            hasMore(io) ? code(io, assessment.faultyOrigins) : void();
        }
    }
}

std::optional<VerificationRecord> loadVerification(const std::filesystem::path& file) {
    try {
        return unsealed<VerificationRecord>(readFile(file), format, file.string());
    } catch (const Error&) {
        return std::nullopt; // The target then counts as never verified.
    }
}

void storeVerification(const std::filesystem::path& file, const VerificationRecord& record) {
    replaceFile(file, sealed(format, record));
}

} // namespace redoweave::comparing
