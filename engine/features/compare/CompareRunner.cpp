#include "engine/features/compare/CompareRunner.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Bytes.h"
#include "engine/base/Error.h"

#include <algorithm>

namespace redoweave {

void runComparison(Client& client, command::Compare request,
                   const std::function<bool(const ComparisonReport&)>& onReport) {
    using Action = command::Compare::Action;
    request.job = randomId();
    const auto end = [&] {
        try {
            client.ask(command::Compare{request.apply, request.job, Action::End});
        } catch (const Error&) {
            return; // The engine expires an abandoned comparison.
        }
    };
    try {
        for (bool more = true; more; request.action = Action::Read) {
            const ComparisonReport report = client.ask(request);
            request.from += report.differences.size();
            more = onReport(report) && (report.phase != ComparisonReport::Phase::Done || request.from < report.total);
        }
    } catch (...) {
        end();
        throw;
    }
    end();
}

std::vector<LoggedValue> keyOf(const RowDifference& difference) {
    const std::vector<LoggedValue>& row = difference.expected.empty() ? difference.found : difference.expected;
    const std::vector<LoggedValue> key = valuesIn(row, difference.key);
    return key.empty() ? row : key;
}

bool isTargetsRefusal(const Notice& notice) {
    return !notice.code.starts_with("compared_") && !notice.code.starts_with("repair_");
}

bool allLeftOut(const ComparisonReport& report) {
    return report.tables == 0 && !report.notices.empty();
}

bool needsAttention(const ComparisonReport& report) {
    return report.repaired < report.total ||
           std::ranges::any_of(report.notices, [](const Notice& notice) { return notice.nature() != Nature::Remark; });
}

} // namespace redoweave
