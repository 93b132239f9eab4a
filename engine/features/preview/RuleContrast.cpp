#include "engine/features/preview/RuleContrast.h"

#include "engine/model/StoredRow.h"

namespace redoweave {
namespace {

/// Empty where nothing arrives.
std::string outcomeOf(RuleChain& chain, const RowChange& change) {
    std::string bytes;
    chain.pass(change, [&](const RowChange& outcome) {
        bytes += fmt::format("{} {} {} ", static_cast<int>(outcome.operation), outcome.table->name(),
                             fmt::join(outcome.table->columns(), " "));
        bytes += StoredRow::bytesOf(outcome.before) + StoredRow::bytesOf(outcome.after);
    });
    return bytes;
}

} // namespace

void RuleContrast::begin(const TransactionHeader& transaction) {
    m_running.begin(transaction);
    m_edited.begin(transaction);
}

RuleContrast::Effect RuleContrast::effectOn(const RowChange& change) {
    std::string before;
    try {
        before = outcomeOf(m_running, change);
    } catch (const Error&) {
        before.clear();
    }
    const std::string after = outcomeOf(m_edited, change);
    return before == after  ? Effect::None
           : before.empty() ? Effect::PassesNow
           : after.empty()  ? Effect::PassesNoMore
                            : Effect::Altered;
}

} // namespace redoweave
