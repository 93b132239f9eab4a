#include "ui/features/check/QuickFixes.h"

#include "engine/base/Sqlite.h"
#include "engine/spi/Backend.h"
#include "ui/document/ElementEdits.h"
#include "ui/document/RuleListEdits.h"
#include "ui/features/conflicts/HandlerMenu.h"
#include "ui/theme/Wording.h"

namespace redoweave::ui {
namespace {

using QuickFixes = std::vector<QuickFix>;

std::string argument(const Problem& problem, std::size_t number) {
    return number <= problem.notice.arguments.size() ? problem.notice.arguments[number - 1] : std::string();
}

bool is(const Problem& problem, std::initializer_list<std::string_view> codes) {
    return std::ranges::count(codes, problem.notice.code) > 0;
}

template <typename Spec, typename Change>
QuickFix changing(const QString& label, std::vector<Spec> Topology::*list, const std::string& name, Change change) {
    return {label, [list, name, change = std::move(change)](Topology& topology) {
                if (Spec* spec = named(topology.*list, name)) {
                    change(*spec);
                }
            }};
}

template <typename Spec, typename T>
QuickFix setting(const QString& label, std::vector<Spec> Topology::*list, const std::string& name, T Spec::*key,
                 T value) {
    return changing(label, list, name, [key, value = std::move(value)](Spec& spec) { spec.*key = value; });
}

template <typename Item>
bool hasItem(const std::vector<Item>* items, const Problem& problem) {
    return items != nullptr && problem.item >= 0 && static_cast<std::size_t>(problem.item) < items->size();
}

QuickFix admittingSiblings(const std::string& relay) {
    return {Text::tr("It is meant"), [relay](Topology& topology) {
                for (PropagationSpec& wire : topology.propagations) {
                    if (nodeOf(topology, wire.from) == relay && !wire.rules.include) {
                        wire.rules.include = RuleList{{Rule{.origin = "*"}}};
                    }
                }
            }};
}

QuickFixes routeFixes(const Problem& problem) {
    const auto forwarding = [](const QString& label, const std::string& node, Forward forward) {
        return setting(label, &Topology::nodes, node, &NodeSpec::forward, forward);
    };
    if (is(problem, {"two_routes", "two_ways", "two_ways_with_rules"})) {
        const std::string node = argument(problem, 5);
        return {forwarding(Text::tr("Stop forwarding at %1").arg(toQt(node)), node, Forward::None)};
    }
    if (is(problem, {"forward_needs_both"})) {
        const std::string node = problem.notice.element;
        return {{Text::tr("Add what it lacks"),
                 [node](Topology& topology) {
                     if (const NodeSpec* spec = named(topology.nodes, node); spec != nullptr && spec->hasDatabase()) {
                         setRole(topology, node, Role::Peer);
                     }
                 }},
                forwarding(Text::tr("Forward by queue"), node, Forward::Queue)};
    }
    if (is(problem, {"carries_nothing"})) {
        return {forwarding(Text::tr("Forward by queue"), argument(problem, 2), Forward::Queue)};
    }
    return is(problem, {"relay_feeds_siblings"}) ? QuickFixes{admittingSiblings(argument(problem, 1))} : QuickFixes();
}

QuickFixes stageFixes(const Topology& topology, const Problem& problem) {
    const std::string& element = problem.notice.element;
    if (is(problem, {"tags_may_merge"}) && problem.key == "switch_to_wal") {
        return {
            setting(Text::tr("Allow switching to WAL"), &Topology::captures, element, &CaptureSpec::switchToWal, true)};
    }
    if (is(problem, {"no_replica_identity", "identity_generated", "cycle_needs_old_values", "needs_full_identity"})) {
        const std::string capture = is(problem, {"needs_full_identity"}) ? problem.notice.arguments.back() : element;
        return {setting(Text::tr("Allow setting the replica identity"), &Topology::captures, capture,
                        &CaptureSpec::setReplicaIdentity, true)};
    }
    if (is(problem, {"two_databases"})) {
        QuickFixes fixes;
        const NodeSpec* node = named(topology.nodes, element);
        for (const Address& kept : node != nullptr ? node->addresses() : std::vector<Address>()) {
            const auto keep = [kept](NodeSpec& spec) {
                spec.address = kept;
                spec.surplus.clear();
            };
            fixes.insert(fixes.begin(),
                         changing(Text::tr("Keep %1").arg(backendOf(kept).label), &Topology::nodes, element, keep));
        }
        return fixes;
    }
    if (is(problem, {"needs_logging"})) {
        return {setting(Text::tr("Log all old values"), &Topology::captures, argument(problem, 3),
                        &CaptureSpec::supplementalLogging, SupplementalLogging::All)};
    }
    if (is(problem, {"replace_on_cycle", "replace_on_shared_table"})) {
        return {setting(Text::tr("Only add what is missing"), &Topology::applies, element, &ApplySpec::instantiate,
                        Instantiate::Copy)};
    }
    if (is(problem, {"same_ids"}) && namesOn(topology.captures, selectionNameOf(topology, element)).empty()) {
        return {setting(Text::tr("Add an origin column"), &Topology::applies, element, &ApplySpec::originColumn,
                        std::string("origin"))};
    }
    return {};
}

QuickFixes handlerFixes(const Topology& topology, const Problem& problem) {
    const ApplySpec* apply = named(topology.applies, problem.notice.element);
    if (problem.key != "conflicts" || apply == nullptr || !hasItem(&apply->conflicts, problem)) {
        return {};
    }
    const ConflictHandler handler = apply->conflicts[static_cast<std::size_t>(problem.item)];
    const auto replacing = [&](const QString& label, const ConflictHandler& mended) {
        return changing(label, &Topology::applies, apply->name,
                        [handler, mended](ApplySpec& spec) { std::ranges::replace(spec.conflicts, handler, mended); });
    };
    const std::string column = argument(problem, 1);
    ConflictHandler mended = handler;
    if (is(problem, {"handler_on_key"})) {
        std::erase_if(mended.columns, [&](const std::string& name) { return sql::sameName(name, column); });
        // A handler with no columns would decide the whole row.
        return mended.columns.empty()
                   ? QuickFixes()
                   : QuickFixes{replacing(Text::tr("Take %1 out of its columns").arg(toQt(column)), mended)};
    }
    if (is(problem, {"handler_one_sided", "handlers_differ"})) {
        const std::string other = argument(problem, 3);
        return {{Text::tr("Use it at %1 too").arg(toQt(other)),
                 [other, handler](Topology& draft) { putHandler(draft, other, handler); }}};
    }
    return {};
}

/// `change` gets the list that holds the problem's rule, and the rule's place in it.
QuickFix changingRule(const QString& label, const Problem& problem, const auto& change) {
    return {label, [problem, change](Topology& topology) {
                RuleSetSpec* set = named(topology.ruleSets, problem.notice.element);
                const RuleSide side = problem.key == "exclude" ? &RuleSets::exclude : &RuleSets::include;
                std::vector<Rule>* rules =
                    set != nullptr ? &set->rules : rulesIn(topology, problem.notice.element, side);
                if (hasItem(rules, problem)) {
                    change(*rules, rules->begin() + problem.item);
                }
            }};
}

QuickFix onlyExecuting(const QString& label, const Problem& problem) {
    return changingRule(label, problem, [](auto& /*rules*/, auto rule) {
        rule->handler.clear();
        rule->enqueueTo.clear();
        rule->execute = true;
    });
}

template <typename T>
QuickFix settingOfQueue(const QString& label, const std::string& queue, T QueueLimits::*key, T value) {
    return {label, [=, value = std::move(value)](Topology& topology) {
                if (QueueLimits* limits = limitsOf(topology, queue)) {
                    limits->*key = value;
                }
            }};
}

QuickFix granting(const std::string& user, const std::string& object) {
    return {Text::tr("Grant it to %1").arg(toQt(user)), [user, object](Topology& topology) {
                if (QueueLimits* limits = limitsOf(topology, object)) {
                    appendOnce(limits->enqueue, user);
                } else if (RuleSetSpec* set = named(topology.ruleSets, object)) {
                    appendOnce(set->ownership.execute, user);
                } else if (FunctionSpec* function = named(topology.functions, object)) {
                    appendOnce(function->ownership.execute, user);
                }
            }};
}

QuickFixes messageFixes(const Problem& problem) {
    if (is(problem, {"may_not_execute", "may_not_enqueue"})) {
        return {granting(argument(problem, 2), argument(problem, 3))};
    }
    if (is(problem, {"owner_needed"})) {
        const std::string owner = argument(problem, 4);
        return {settingOfQueue(Text::tr("Make %1 its owner").arg(toQt(owner)), argument(problem, 2),
                               &QueueLimits::owner, owner)};
    }
    if (is(problem, {"payload_refused"})) {
        return {settingOfQueue(Text::tr("Take any payload"), argument(problem, 1), &QueueLimits::payload,
                               PayloadType::Any)};
    }
    if (is(problem, {"rule_does_nothing"})) {
        return {onlyExecuting(Text::tr("Execute what it matches"), problem)};
    }
    // In a shared rule set, an apply may need the action.
    return is(problem, {"only_in_apply"}) && problem.notice.element == argument(problem, 2)
               ? QuickFixes{onlyExecuting(Text::tr("Remove its action"), problem)}
               : QuickFixes();
}

QuickFixes ruleFixes(const Problem& problem) {
    const std::string element = problem.notice.element;
    if (is(problem, {"passes_nothing"}) && problem.item < 0) {
        return {{Text::tr("Let all pass"), [element](Topology& topology) { setAllPassing(topology, element, true); }}};
    }
    if (is(problem, {"passes_nothing", "rule_shadowed", "rule_overruled", "rule_matches_nothing"})) {
        return {changingRule(Text::tr("Remove the rule"), problem, [](auto& rules, auto rule) { rules.erase(rule); })};
    }
    if (is(problem, {"virtual_table_leaks", "virtual_table_left_out"})) {
        const std::string table = argument(problem, 1);
        return {{Text::tr("Leave out %1").arg(toQt(table)),
                 [element, table](Topology& topology) { setPassing(topology, element, {}, table, false); }}};
    }
    return {};
}

QuickFix usingNearName(const Problem& problem) {
    const std::string wrong = argument(problem, 2);
    const std::string near = argument(problem, 3);
    // No element has the wrong name, so renaming it reaches only the references.
    return {Text::tr("Use %1").arg(toQt(near)), [wrong, near](Topology& topology) {
                if (!topology.hasName(wrong) && topology.hasName(near)) {
                    renameElement(topology, wrong, near, false);
                }
            }};
}

} // namespace

std::vector<QuickFix> quickFixesFor(const Topology& topology, const Problem& problem) {
    QuickFixes fixes = is(problem, {"mistyped_name"}) ? QuickFixes{usingNearName(problem)} : QuickFixes();
    for (const QuickFixes& more : {routeFixes(problem), stageFixes(topology, problem), handlerFixes(topology, problem),
                                   ruleFixes(problem), messageFixes(problem)}) {
        fixes.insert(fixes.end(), more.begin(), more.end());
    }
    return allWhere(std::move(fixes), [&](const QuickFix& fix) {
        Topology mended = topology;
        fix.edit(mended);
        return mended != topology;
    });
}

} // namespace redoweave::ui
