#include "engine/apply/outbox/Dispatcher.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Storage.h"
#include "engine/messages/HandlerArguments.h"
#include "engine/messages/MessageLines.h"
#include "engine/messages/Payloads.h"
#include "engine/rules/Matching.h"

#include <algorithm>

namespace redoweave {
namespace {

/// Runs one LCR through a rule filter, to learn which rule marks it. Gives nothing if the rules drop it.
class MarkProbe final : public ChangeSink {
public:
    static std::optional<RuleMark> through(RuleFilter& filter, const TransactionHeader& transaction, const Lcr& lcr) {
        MarkProbe probe;
        ChangeSink& sink = filter.before(probe);
        sink.begin(transaction);
        sink.addAny(marked(lcr, 0));
        return probe.m_mark;
    }

    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& change) override { m_mark = change.rule; }
    void add(const SchemaChange& change) override { m_mark = change.rule; }
    void add(const CounterChange& /*change*/) override { m_mark = 0; }
    void addMessage(const Message& message) override { m_mark = message.rule; }
    void end() override {}

private:
    std::optional<RuleMark> m_mark;
};

/// A handler that is written for rows must not keep their table from being made.
bool handles(const Rule& rule, const Lcr& lcr) {
    return !rule.handler.empty() && (rule.operations || !std::holds_alternative<SchemaChange>(lcr));
}

} // namespace

Dispatcher::Dispatcher(const ApplyPlan& apply, const OriginPlan& origin)
    : m_apply(apply), m_origin(origin), m_onlyExecutes(!origin.messages && !apply.rules.acts()),
      m_filter(apply.rules, origin.node, true) {
    if (apply.client) {
        m_usual.enqueueTo = apply.spec.name;
        m_usual.execute = false;
    } else if (apply.rules.include && !m_onlyExecutes) {
        for (const std::vector<Rule>* rules : {&*apply.rules.include, &apply.rules.retired.include}) {
            std::ranges::for_each(*rules, [&](const Rule& rule) { m_rules.try_emplace(markOf(rule), &rule); });
        }
        m_rules.erase(0);
    }
    for (const OtherConsumer& consumer : origin.otherConsumers) {
        std::deque<RuleFilter>& filters = m_otherConsumers.emplace_back();
        for (const ElementRules& rules : consumer.rules) {
            filters.emplace_back(rules, origin.node, true);
        }
    }
}

void Dispatcher::begin(const ChunkHeader& chunk, const TransactionHeader& transaction, Pass pass) {
    if (m_onlyExecutes) {
        return;
    }
    m_pass = pass;
    m_inCopy = chunk.copy && pass == Pass::First;
    m_stream = chunk.stream;
    m_outgoing.clear();
    // What is enqueued here must come back neither to its origin nor to this apply.
    m_transaction = {transaction.scn, transaction.time, transaction.tag, transaction.path, transaction.copied};
    m_transaction.path.push_back(m_apply.spec.name);
    if (m_origin.node != m_apply.spec.node) {
        m_transaction.path.push_back(m_origin.node);
    }
}

const Rule* Dispatcher::ruleFor(const Lcr& lcr) {
    const auto withMark = [&](RuleMark mark) { return m_rules.contains(mark) ? m_rules.at(mark) : &m_usual; };
    const Rule* rule = withMark(ruleOf(lcr));
    const bool message = std::holds_alternative<Message>(lcr);
    // What a rule has changed cannot be shown to the rules again.
    if (m_pass == Pass::First || (!message && (!rule->transform.empty() || !rule->subset.empty()))) {
        return rule;
    }
    if (const std::optional<RuleMark> mark = MarkProbe::through(m_filter, m_transaction, lcr)) {
        return withMark(*mark);
    }
    return m_origin.messages ? nullptr : &m_usual;
}

std::optional<Conflict> Dispatcher::route(TargetSession& target, const Lcr& lcr,
                                          const std::function<std::optional<Conflict>()>& execute) {
    if (std::holds_alternative<CounterChange>(lcr)) {
        return execute();
    }
    const auto* message = std::get_if<Message>(&lcr);
    const Rule* rule = nullptr;
    try {
        rule = message == nullptr && m_origin.rowsComeCaptured ? nullptr : ruleFor(lcr);
        if (rule != nullptr && !rule->enqueueTo.empty() && !m_apply.client) {
            requirePayload(lcr, rule->enqueueTo, m_apply.enqueuesTo.at(rule->enqueueTo));
        }
    } catch (const Error& error) {
        return Conflict{tableOf(lcr), error.notice()};
    }
    if (rule == nullptr) {
        return std::nullopt;
    }
    if (const auto* row = std::get_if<RowChange>(&lcr); row != nullptr && movesOnly(*row)) {
        return rule->execute && rule->handler.empty() ? execute() : std::nullopt;
    }
    std::optional<Conflict> conflict;
    if (message != nullptr) {
        conflict = deliver(target, *message, *rule);
    } else if (rule->execute) {
        conflict = handles(*rule, lcr) ? handle(target, lcr, *rule) : execute();
    }
    if (conflict && !m_inCopy) {
        m_outgoing.clear();
    } else if (!conflict && !rule->enqueueTo.empty()) {
        enqueue(marked(lcr, 0), rule->enqueueTo);
    }
    return conflict;
}

std::optional<Conflict> Dispatcher::deliver(TargetSession& target, const Message& message, const Rule& rule) {
    const bool handled = rule.execute && !rule.handler.empty();
    try {
        const bool wanting = !rule.acts() && !takenElsewhere(message);
        if (message.kind != PayloadKind::File) {
            if (wanting) {
                return Conflict{{}, notices::messageUnhandled(beginningOfLine(message, 200))};
            }
        } else if (m_apply.client || handled || wanting ||
                   (rule.execute && m_apply.folders.directories.contains(message.file.directory))) {
            land(message);
        }
    } catch (const std::exception& exception) {
        m_fileReceiver.reset();
        Notice notice = noticeOf(exception);
        return notices::diskFull.matches(notice) ? throw Error(notice) : Conflict{{}, std::move(notice)};
    }
    return handled && message.ends() ? handle(target, message, rule) : std::nullopt;
}

std::optional<Conflict> Dispatcher::handle(TargetSession& target, const Lcr& lcr, const Rule& rule) {
    HandlerArguments arguments(lcr, m_transaction, m_origin.node);
    return target.handle({rule.handler, tableOf(lcr), [&](const std::string& name) { return arguments.valueOf(name); },
                          m_inCopy, [&](const std::string& name) { return arguments.formOf(name); }});
}

bool Dispatcher::takenElsewhere(const Message& message) {
    for (std::size_t i = 0; i < m_otherConsumers.size(); ++i) {
        std::optional<RuleMark> mark = 0;
        for (auto filter = m_otherConsumers[i].begin(); mark && filter != m_otherConsumers[i].end(); ++filter) {
            mark = MarkProbe::through(*filter, m_transaction, message);
        }
        if (mark && (m_origin.otherConsumers[i].client || *mark != 0)) {
            return true;
        }
    }
    return false;
}

void Dispatcher::land(const Message& part) {
    if (m_pass == Pass::Trial) {
        return;
    }
    if (part.file.offset == 0) {
        m_fileReceiver.emplace(m_apply.folders, part.file, m_apply.spec.name);
    }
    if (!m_fileReceiver) {
        throw Error(notices::fileDamaged(part.file.name));
    }
    m_fileReceiver->add(part);
    if (part.ends()) {
        m_fileReceiver->finish();
        m_fileReceiver.reset();
    }
}

void Dispatcher::enqueue(Lcr lcr, const std::string& queue) {
    if (auto* schema = std::get_if<SchemaChange>(&lcr)) {
        schema->needsCopy = false;
        // The definitions in a copy are for a database that is to take its rows.
        if (m_apply.client && m_transaction.copied) {
            return;
        }
    }
    if (auto* message = std::get_if<Message>(&lcr);
        message != nullptr && m_apply.client && message->kind == PayloadKind::File) {
        if (!message->ends()) {
            return;
        }
        message->body = {};
        message->file.offset = message->file.size;
    }
    const auto [filler, isNew] = m_outgoing.try_emplace(queue, ChunkHeader{.stream = m_stream,
                                                                           .start = {m_transaction.scn - 1, 0},
                                                                           .through = m_transaction.scn,
                                                                           .time = m_transaction.time});
    if (isNew) {
        filler->second.begin(m_transaction);
    }
    filler->second.addAny(lcr);
}

void Dispatcher::flush(TargetSession& target) {
    for (auto& [queue, filler] : m_outgoing) {
        if (target.awaitSets()) {
            target.store().addToOutbox(queue, *filler.finish());
        }
    }
    m_outgoing.clear();
}

} // namespace redoweave
