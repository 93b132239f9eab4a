// The stored form of a VerificationRecord: see docs/formats/verification.md.

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/features/compare/VerificationRecord.h"
#include "engine/platform/File.h"

namespace redoweave::comparing {
namespace {

constexpr std::uint8_t format = 1;

void put(ByteWriter& out, const Notice& notice) {
    out.text(notice.code);
    out.texts(notice.arguments);
}

Notice noticeIn(ByteReader& in) {
    return {std::string(in.text()), in.texts()};
}

void put(ByteWriter& out, const Assessments& assessments) {
    out.number(assessments.size());
    for (const auto& [table, assessment] : assessments) {
        out.text(table);
        for (const bool flag : {assessment.compared, assessment.skipped, assessment.provisional}) {
            out.byte(flag ? 1 : 0);
        }
        for (const RowCounts& each : {assessment.counts, assessment.wrong}) {
            for (const std::uint64_t count : {each.rows, each.missing, each.different, each.extra, each.unsettled}) {
                out.number(count);
            }
        }
        for (const std::vector<Notice>* list : {&assessment.faults, &assessment.omissions}) {
            out.number(list->size());
            for (const Notice& notice : *list) {
                put(out, notice);
            }
        }
    }
}

Assessments assessmentsIn(ByteReader& in) {
    Assessments assessments;
    for (std::size_t tables = in.count(); tables > 0; --tables) {
        Assessment& assessment = assessments[std::string(in.text())];
        assessment = {in.flag(), in.flag(), in.flag()};
        for (RowCounts* each : {&assessment.counts, &assessment.wrong}) {
            *each = {in.number(), in.number(), in.number(), in.number(), in.number()};
        }
        for (std::vector<Notice>* list : {&assessment.faults, &assessment.omissions}) {
            for (std::size_t left = in.count(); left > 0; --left) {
                list->push_back(noticeIn(in));
            }
        }
    }
    return assessments;
}

VerificationRecord recordIn(ByteReader in) {
    VerificationRecord record{in.time()};
    if (in.flag()) {
        record.ended = in.time();
    }
    record.tables = assessmentsIn(in);
    if (in.flag()) {
        VerificationRecord::Round& round = record.round.emplace();
        round.only = in.texts();
        round.cursor = {std::string(in.text()), std::string(in.text())};
        if (in.flag()) {
            round.cursor.key = in.signedNumber();
        }
        round.found = assessmentsIn(in);
    }
    if (in.flag()) {
        record.failure = noticeIn(in);
        record.failures = in.number();
        record.failingSince = in.time();
    }
    return record;
}

} // namespace

std::optional<VerificationRecord> loadVerification(const std::filesystem::path& file) {
    try {
        return recordIn(unseal(readFile(file), format, file.string()));
    } catch (const Error&) {
        return std::nullopt; // The target then counts as never verified.
    }
}

void storeVerification(const std::filesystem::path& file, const VerificationRecord& record) {
    ByteWriter out = beginSealed(format);
    const auto present = [&](const auto& optional) {
        out.byte(optional ? 1 : 0);
        return optional.has_value();
    };
    out.time(record.since);
    if (present(record.ended)) {
        out.time(*record.ended);
    }
    put(out, record.tables);
    if (present(record.round)) {
        const SliceCursor& cursor = record.round->cursor;
        out.texts(record.round->only);
        out.text(cursor.table);
        out.text(cursor.origin);
        if (present(cursor.key)) {
            out.signedNumber(*cursor.key);
        }
        put(out, record.round->found);
    }
    if (present(record.failure)) {
        put(out, *record.failure);
        out.number(record.failures);
        out.time(record.failingSince);
    }
    replaceFile(file, seal(std::move(out)));
}

} // namespace redoweave::comparing
