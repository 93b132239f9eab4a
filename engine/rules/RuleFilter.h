#pragma once

#include "engine/model/Chunk.h"
#include "engine/rules/MessageRules.h"
#include "engine/rules/RowRules.h"

#include <unordered_map>

namespace redoweave {

/// A ChangeSink that filters and transforms one origin's LCRs by one element's rules, and passes the results on. Used
/// by one thread. Its functions throw Error where a rule cannot be followed.
///
/// It remembers nothing from one LCR to the next but compiled rules, so a chunk that is sent again comes out the same.
class RuleFilter final : public ChangeSink {
public:
    /// With `marks`, which is for an apply, what passes carries the mark of its rule.
    RuleFilter(ElementRules rules, std::string origin, bool marks = false);

    /// Sends the output to `next`. Returns the sink to fill: this filter, or `next` itself where there are no rules.
    ChangeSink& before(ChangeSink& next);

    /// A chunk for the same range of the stream, with the LCRs that pass. Transactions that have been through `node`
    /// are discarded too. Where there is nothing to do, returns `chunk` undecoded.
    ChunkPtr filtered(const ChunkPtr& chunk, const std::string& node);

    void begin(const TransactionHeader& header) override;
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void addMessage(const Message& message) override;
    void end() override { m_next->end(); }

private:
    using Rules = std::vector<const Rule*>;

    RuleFilter* retiredFilterFor(const TableName& table, const std::vector<std::string>& columns);
    RowRules& rowRulesOf(const TableShape& table);
    Deciders decidersFor(const SchemaObject& object, RuleOperation operation, const std::optional<std::string>& tag);
    Rules definingRulesOf(const SchemaObject& object);
    Rules rowAdmittersOf(const SchemaObject& object); ///< Those for inserts, then for updates, then for deletes.
    bool treatsAlike(const SchemaObject& before, const SchemaObject& after);
    [[nodiscard]] bool leavesIntact(const TableName& table, ObjectType user) const;
    [[nodiscard]] bool passesAsIndex(const std::string& table, const Ancestry& ancestry,
                                     const std::optional<std::string>& tag) const;
    bool keepsDeletedRows(const SchemaObject& table);
    bool picksRows(const SchemaObject& table);
    void noteKey(const TableShape& table);
    [[nodiscard]] bool hidesKey(const TableName& table, const std::vector<TransformStep>& steps) const;
    void restamp(const SchemaChange& change);
    std::vector<SchemaObject> outcomesOf(const SchemaObject& object);
    void alter(const SchemaChange& change);
    void send(SchemaChange outcome, const SchemaChange& cause);
    Evaluator& evaluator() { return m_evaluator ? *m_evaluator : m_evaluator.emplace(); }

    ElementRules m_rules;
    std::string m_origin;
    bool m_marks;
    std::unique_ptr<RuleFilter> m_retired; ///< Null unless the element has retired rules.
    ChangeSink* m_next = nullptr;
    std::string m_tag;
    bool m_copied = false;
    std::optional<Evaluator> m_evaluator;
    std::unordered_map<std::uint64_t, RowRules> m_tables; ///< By shape.
    std::map<std::pair<std::uint64_t, std::string>, bool>
        m_virtualTables;                                ///< By shape and tag, whether their data passes.
    std::map<std::string, std::vector<Operand>> m_keys; ///< By table, the key that it was last seen with.
    std::optional<MessageRules> m_messages;
};

} // namespace redoweave
