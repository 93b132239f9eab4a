#pragma once

#include "engine/rules/RuleFilter.h"

#include <deque>
#include <functional>

namespace redoweave {

/// A sink that hands each row to a function, and keeps the definitions that it is given.
class CopySink final : public ChangeSink {
public:
    std::function<void(const RowChange&)> onRow;
    std::vector<SchemaObject> objects;

    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& change) override { onRow(change); }
    void add(const SchemaChange& change) override { objects.push_back(change.after.value()); }
    void add(const CounterChange& /*change*/) override {}
    void end() override {}
};

/// The rules of a whole route, for trying one definition or row at a time as a copy would send it. Used by one thread.
/// Its functions throw Error where a rule cannot be followed.
class RuleChain {
public:
    RuleChain(const std::vector<ElementRules>& route, const std::string& origin);
    RuleChain(const RuleChain&) = delete;
    RuleChain& operator=(const RuleChain&) = delete;

    void begin(const TransactionHeader& transaction) { m_start->begin(transaction); } ///< In place of a copy.
    std::vector<SchemaObject> outcomesOf(const SchemaObject& object);
    /// Calls `visit` with what arrives of a change, if anything.
    void pass(const RowChange& change, const std::function<void(const RowChange&)>& visit);

private:
    CopySink m_end;
    std::deque<RuleFilter> m_filters;
    ChangeSink* m_start = &m_end;
};

} // namespace redoweave
