#include "tests/engine/features/Verified.h"

#include "engine/features/compare/Assessing.h"
#include "tests/support/Patience.h"

namespace redoweave::test {

using namespace std::chrono_literals;

QString verification(Fixture& f, const std::string& apply) {
    const Snapshot snapshot = f.snapshot();
    const std::optional<Verification>& shown = snapshot.applies.at(apply).verification;
    if (!shown) {
        return {};
    }
    QStringList words{nameOf(shown->result)};
    for (const auto& [name, count] :
         {std::pair("missing", shown->counts.missing), std::pair("different", shown->counts.different),
          std::pair("extra", shown->counts.extra)}) {
        if (count > 0) {
            words << QString("%1=%2").arg(name).arg(count);
        }
    }
    for (const Notice& alert : snapshot.alerts) {
        if (alert.element == apply) {
            words << QString::fromStdString(alert.code);
        }
    }
    for (const Notice& omission : shown->omissions) {
        words << QString::fromStdString(omission.code);
    }
    return words.join(' ');
}

QString verificationSoon(Fixture& f, const std::string& apply) {
    f.clock.advance(20s);
    return verification(f, apply);
}

QString verified(Fixture& f, const std::string& apply) {
    f.clock.advance(24h);
    const Time due = f.clock.now();
    const auto hasEnded = [&] {
        f.clock.advance(5s);
        return f.snapshot().applies.at(apply).verification.value().ended >= due;
    };
    if (QTest::qWaitFor(hasEnded, patience)) {
        return verification(f, apply);
    }
    const std::optional<Notice> obstacle = f.snapshot().applies.at(apply).verification->obstacle;
    return "no end: " + QString::fromStdString(obstacle ? describe(*obstacle) : "");
}

std::pair<int, RowCounts> sliced(Fixture& f, const std::string& apply) {
    const Topology topology = f.engine().topology();
    const auto consult = [&](const command::ConsultCapture& command) { return f.engine().ask(command); };
    std::pair<int, RowCounts> total;
    for (std::optional<comparing::SliceCursor> from(std::in_place); from; ++total.first) {
        f.clock.advance(10min); // Past the captures' rests.
        const comparing::SliceOutcome outcome =
            comparing::assessSlice(topology, *named(topology.applies, apply), {*from, {}, {}, 20s}, consult, [] {});
        for (const auto& [table, assessment] : outcome.assessments) {
            total.second += assessment.counts;
        }
        from = outcome.rest;
    }
    return total;
}

} // namespace redoweave::test
