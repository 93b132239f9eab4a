#include "engine/features/preview/RuleCounts.h"
#include "engine/rules/Matching.h"
#include "engine/topology/file/TopologyKeys.h"
#include "ui/document/RuleListEdits.h"
#include "ui/inspector/CardList.h"
#include "ui/inspector/Pages.h"

#include <stop_token>

namespace redoweave::ui {
namespace {

using Rules = std::vector<Rule>;
using Operations = std::optional<std::vector<RuleOperation>>;

bool isForMessages(const Rule& rule) {
    return rule.operations == std::vector{RuleOperation::Message};
}

/// Counts the source rows that each rule of a list matches, on a worker and for two seconds at most.
class RuleMatchCounter {
public:
    explicit RuleMatchCounter(Workspace& workspace) : m_workspace(workspace) {}
    RuleMatchCounter(const RuleMatchCounter&) = delete;
    RuleMatchCounter& operator=(const RuleMatchCounter&) = delete;
    ~RuleMatchCounter() { m_stop.request_stop(); }

    void count(const std::string& stage, Rules rules) {
        for (Rule& rule : rules) {
            rule.transform.clear();
            rule.note.clear();
            rule.handler.clear();
            rule.enqueueTo.clear();
            rule.execute = true;
        }
        std::vector<Inflow> inflows = rules.empty() ? std::vector<Inflow>() : inflowsOf(m_workspace.topology(), stage);
        // A group's rules may match other rows for each member.
        const bool ofGroup = groupsOf(m_workspace.topology()).contains(stage);
        std::erase_if(inflows,
                      [&](const Inflow& one) { return ofGroup || !m_workspace.checker().hasOpened(one.origin); });
        const auto now = Steady::now();
        if (inflows != m_inflows || rules != m_rules) {
            m_counts.reset();
        } else if (now < m_asked + 10s) {
            return;
        }
        m_inflows = inflows;
        m_rules = rules;
        m_asked = now;
        std::exchange(m_stop, std::stop_source()).request_stop();
        if (inflows.empty()) {
            return;
        }
        m_workspace.checker().slowWorker().post(
            [inflows, rules, stop = m_stop.get_token()] {
                const auto deadline = Steady::now() + 2s;
                return countMatches(inflows, rules, [&] { return stop.stop_requested() || Steady::now() > deadline; });
            },
            [this, stop = m_stop.get_token()](const JobResult<RuleCounts>& outcome) {
                if (!stop.stop_requested()) { // Else the counter may be gone.
                    m_counts = outcome;
                    m_workspace.refreshSoon();
                }
            });
    }

    [[nodiscard]] StatusMark remark(std::size_t index) const {
        if (m_inflows.empty() || index >= m_rules.size() || isForMessages(m_rules[index])) {
            return {};
        }
        if (!m_counts) {
            return {Text::tr("Counting…")};
        }
        if (m_counts->failure) {
            return {Text::tr("Not counted: %1").arg(causeText(*m_counts->failure))};
        }
        const RuleCount& count = m_counts->value.rules[index];
        if (count.failure) {
            return {causeText(*count.failure), {}, &Colors::error};
        }
        return {(m_counts->value.complete ? Text::tr("Matching rows: %1") : Text::tr("Matching rows: at least %1"))
                    .arg(countText(count.rows))};
    }

private:
    Workspace& m_workspace;
    std::vector<Inflow> m_inflows;
    Rules m_rules;
    Steady::time_point m_asked;
    std::optional<JobResult<RuleCounts>> m_counts;
    std::stop_source m_stop;
};

QStringList operationNames() {
    return {Text::tr("Inserts"),   Text::tr("Updates"),        Text::tr("Deletes"),
            Text::tr("Truncates"), Text::tr("Schema changes"), Text::tr("Messages")};
}

QString ruleText(const Rule& rule) {
    const bool forMessages = isForMessages(rule) && !rule.table;
    const QString all = forMessages ? Text::tr("Messages") : Text::tr("Every table");
    const QString table = rule.table ? toQt(*rule.table) : all;
    QStringList parts{rule.schema ? toQt(*rule.schema) + "." + table : table};
    for (const RuleOperation operation :
         (forMessages ? Operations() : rule.operations).value_or(std::vector<RuleOperation>())) {
        parts << operationNames().value(static_cast<int>(operation)).toLower();
    }
    if (rule.origin) {
        parts << Text::tr("from %1").arg(toQt(*rule.origin));
    }
    if (rule.tag) {
        parts << (rule.tag->empty() ? Text::tr("untagged") : Text::tr("tagged %1").arg(toQt(*rule.tag)));
    }
    parts << toQt(rule.when) << toQt(rule.subset);
    parts << toQtList(rule.transform, stepText);
    parts << (rule.handler.empty() ? QString() : Text::tr("handled by SQL"))
          << (rule.enqueueTo.empty() ? QString() : Text::tr("enqueued on %1").arg(toQt(rule.enqueueTo)))
          << (rule.execute ? QString() : Text::tr("not executed"));
    return withoutEmpty(parts).join("  ·  ");
}

void addOperations(Form& form, const SpecPath<Rule>& rule) {
    std::vector<std::pair<QString, FormField<bool>>> flags;
    for (const QString& label : operationNames()) {
        const auto operation = static_cast<RuleOperation>(flags.size());
        const auto get = [operation](const Rule& held) { return namesOperation(held, operation); };
        const auto set = [operation](Rule& held, bool on) {
            constexpr std::size_t count = keys::wordsFor(RuleOperation()).size();
            std::vector<RuleOperation> ticked;
            for (std::size_t index = 0; index < count; ++index) {
                if (const auto each = static_cast<RuleOperation>(index);
                    each == operation ? on : namesOperation(held, each)) {
                    ticked.push_back(each);
                }
            }
            held.operations = ticked.size() == count ? std::nullopt : Operations(ticked);
        };
        flags.emplace_back(label,
                           rule.derivedField<bool>(std::string("operations.") + keys::wordFor(operation), get, set));
    }
    form.addFlags(flags);
}

void addAction(Form& form, const SpecPath<Rule>& rule, const std::string& stage) {
    const auto queues = [&form, stage] {
        const std::string node = nodeOf(form.topology(), stage);
        return toQtList(namesOn(form.topology().queues, node)) << toQt(node);
    };
    form.addScript(Text::tr("Handler"), rule.field("handler", &Rule::handler),
                   {Text::tr("SQL to run instead, such as INSERT INTO inbox VALUES (:payload)"),
                    Text::tr("It runs in the apply's transaction, with :old_COLUMN, :new_COLUMN, :operation, :table, "
                             ":origin, :tag, :scn and :payload.")});
    form.addText(Text::tr("Enqueue on"), rule.field("enqueue_to", &Rule::enqueueTo),
                 {Text::tr("No queue"),
                  Text::tr("A queue of this node that also gets what matches, as a user's message."), queues});
    form.addFlag(Text::tr("Execute what it matches"), rule.field("execute", &Rule::execute),
                 Text::tr("Otherwise it is only enqueued."));
}

void addRule(Form& form, const SpecPath<Rule>& rule, const std::string& stage, bool positive) {
    const QString any = Text::tr("Any");
    const QString pattern = Text::tr("A name, or a pattern with *.");
    const auto origins = [&form, stage] { return toQtList(inflowsOf(form.topology(), stage), &Inflow::origin); };
    form.addText(Text::tr("Table"), orAbsent(rule.field("table", &Rule::table)),
                 {any, pattern, [&form, stage] { return nameList(tablesAt(form.workspace(), stage, {})); }});
    // A subset or transformation on a negative rule is a mistake, but must be shown so that it can be removed.
    if (positive || !rule.valueIn(form.topology()).subset.empty()) {
        form.addText(Text::tr("Subset"), rule.field("subset", &Rule::subset),
                     {Text::tr("All rows"),
                      Text::tr("An SQL condition on columns, such as Country = 'Brazil'. A row that "
                               "is updated into the subset is inserted, and one that leaves it is deleted.")});
    }
    form.addText(
        Text::tr("When"), rule.field("when", &Rule::when),
        {Text::tr("Always"),
         Text::tr("An SQL condition on a change, such as new.Total > old.Total, or on the payload of a message.")});
    form.addText(Text::tr("Origin"), orAbsent(rule.field("origin", &Rule::origin)),
                 {any, Text::tr("The node that captured the change."), origins});
    form.addText(Text::tr("Schema"), orAbsent(rule.field("schema", &Rule::schema)), {any, pattern});
    form.addText(Text::tr("Tag"), orAbsent(rule.field("tag", &Rule::tag)),
                 {any, Text::tr("The tag that an application gave the transaction.")});
    using Tag = std::optional<std::string>;
    form.addFlag(Text::tr("Only untagged transactions"),
                 rule.field("untagged", &Rule::tag)
                     .as<bool>([](const Tag& tag) { return tag == ""; }, [](bool on) { return on ? Tag("") : Tag(); }),
                 {});
    addOperations(form, rule);
    if ((positive && (stage.empty() || named(form.topology().applies, stage) != nullptr)) ||
        rule.valueIn(form.topology()).acts()) {
        addAction(form, rule, stage);
    }
    form.addText(Text::tr("Note"), rule.field("note", &Rule::note));
    if (positive || !rule.valueIn(form.topology()).transform.empty()) {
        addSteps(form, rule.member("transform", &Rule::transform), [&form, stage, rule] {
            return tablesAt(form.workspace(), stage, rule.valueIn(form.topology()).table.value_or(""));
        });
    }
}

void addRules(Form& form, const SpecPath<Rules>& rules, const std::string& stage, RuleSide side) {
    Workspace& workspace = form.workspace();
    const auto counter = std::make_shared<RuleMatchCounter>(workspace);
    const auto remark = [&workspace, rules, side, counter](std::size_t index) {
        const RuleSets* sets = ruleSetsOf(workspace.topology(), rules.element);
        const std::string shared = sets != nullptr && sets->*side ? (sets->*side)->ruleSet : "";
        const StatusMark problem = shared.empty() ? problemMark(workspace, rules.element, rules.key, index)
                                                  : problemMark(workspace, shared, "rules", index);
        return problem.word.isEmpty() ? counter->remark(index) : problem;
    };
    CardList& cards = addCards(
        form, rules, ruleText,
        [rules, stage, side](Form& body, std::size_t index) {
            addRule(body, itemOf(rules, index), stage, side == &RuleSets::include);
        },
        remark);
    form.followDraft([&workspace, rules, stage, counter] {
        counter->count(stage, rules.valueIn(workspace.topology()));
        workspace.refreshSoon();
    });
    const auto prepare = [element = rules.element, side](Topology& draft) {
        if (RuleSets* sets = ruleSetsOf(draft, element); sets != nullptr && !(sets->*side)) {
            (sets->*side).emplace();
        }
        return Rule();
    };
    const QString label = Text::tr("Add a rule");
    form.addCreateButton(rules.element + "." + rules.key + ".add", label,
                         {appending<Rule>(label, form, cards, rules, prepare)});
}

/// The choices are: none, its own, each named set, and a new one.
FormField<int> ruleSetChoice(const FormField<std::optional<RuleList>>& list, RuleSide side) {
    const auto get = [list](const Topology& topology) {
        const std::optional<RuleList> value = list.get(topology);
        if (!value || value->ruleSet.empty()) {
            return value ? 1 : 0;
        }
        const RuleSetSpec* set = named(topology.ruleSets, value->ruleSet);
        return set != nullptr ? 2 + static_cast<int>(set - topology.ruleSets.data()) : -1;
    };
    const auto set = [list, side](Topology& topology, int choice) {
        const Rules* found = rulesIn(topology, list.element, side);
        const Rules current = found != nullptr ? *found : Rules();
        if (choice < 2) {
            list.set(topology, choice == 0 ? std::nullopt : std::optional(RuleList{current}));
            return;
        }
        const auto index = static_cast<std::size_t>(choice - 2);
        if (index == topology.ruleSets.size()) {
            topology.ruleSets.push_back({unusedName(topology, "rules"), current});
        }
        list.set(topology, RuleList{.ruleSet = topology.ruleSets.at(index).name});
    };
    return {list.element, list.key + ".from", get, set};
}

void addSide(Form& form, const std::string& stage, RuleSide side) {
    const bool positive = side == &RuleSets::include;
    const SpecPath<RuleSets> sets{stage, {}, [stage](Topology& topology) { return ruleSetsOf(topology, stage); }};
    const FormField<std::optional<RuleList>> list = sets.field(positive ? "include" : "exclude", side);
    const SpecPath<Rules> rules{stage, list.key,
                                [stage, side](Topology& topology) { return rulesIn(topology, stage, side); }};
    const auto shared = [&form, list] { return list.get(form.topology()).value_or(RuleList()).ruleSet; };

    QStringList choices{positive ? Text::tr("None: all passes") : Text::tr("No rules"), Text::tr("Its own")};
    choices << nameList(form.topology().ruleSets) << Text::tr("Share as a new rule set");
    form.addHeading(positive ? Text::tr("Positive rules") : Text::tr("Negative rules"));
    form.addChoice(Text::tr("Rule set"), ruleSetChoice(list, side), choices, {}, sharedButton(form, shared));
    form.addRemark([&form, list, rules, positive, shared] {
        if (!list.get(form.topology())) {
            return QString();
        }
        const bool empty = rules.valueIn(form.topology()).empty();
        const QString passing = empty ? Text::tr("With no rule here, nothing passes.")
                                      : Text::tr("Only what matches passes. The first matching rule is used.");
        const QString meaning =
            positive ? passing : Text::tr("What matches is discarded, whatever the positive rules say.");
        return (meaning + "\n" + sharingText(form.topology(), shared(), list.element)).trimmed();
    });
    addRules(form, rules, stage, side);
}

} // namespace

void addRuleSets(Form& form, const std::string& stage) {
    addSide(form, stage, &RuleSets::include);
    addSide(form, stage, &RuleSets::exclude);
}

void addSharedRules(Form& form, const std::string& ruleSet, const std::string& stage) {
    addRules(form, specPath(&Topology::ruleSets, ruleSet).member("rules", &RuleSetSpec::rules), stage,
             &RuleSets::include);
}

} // namespace redoweave::ui
