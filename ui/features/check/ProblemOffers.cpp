#include "ui/features/check/ProblemOffers.h"

#include "engine/spi/Backend.h"
#include "ui/document/RuleListEdits.h"
#include "ui/features/check/QuickFixes.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QPointer>

namespace redoweave::ui {
namespace {

void settle(Workspace& workspace, const std::optional<std::string>& id, bool retry) {
    workspace.execute(command::SettleErrors{id, retry}, [&workspace](const Answer& answer) {
        if (const auto& again = answer.get<std::vector<QueuedError>>(); !again.empty()) {
            emit workspace.failed(again.front().notice);
        }
    });
}

/// SettleErrors without an id covers every apply, so it is used only when no other apply has errors.
void settleAll(Workspace& workspace, const std::string& apply, bool retry) {
    workspace.execute(command::ListErrors(), [&workspace, apply, retry](const Answer& answer) {
        const auto& errors = answer.get<std::vector<QueuedError>>();
        const std::vector<std::string> ours = workspace.instancesOf(apply);
        const auto isOurs = [&](const QueuedError& error) { return std::ranges::count(ours, error.apply) > 0; };
        if (std::ranges::all_of(errors, isOurs)) {
            settle(workspace, std::nullopt, retry);
            return;
        }
        for (const QueuedError& error : allWhere(errors, isOurs)) {
            settle(workspace, error.id, retry);
        }
    });
}

Offer resumeOffer(Workspace& workspace, const QString& label, const command::Resume& resume) {
    return {label, [&workspace, resume] { workspace.execute(resume); }};
}

/// Inserts a rule for messages before the first catch-all rule, and opens it so that the user can type its handler.
void addMessageRule(Workspace& workspace, const std::string& apply) {
    int index = -1;
    workspace.document().edit(Text::tr("change %1").arg(toQt(apply)), [&](Topology& draft) {
        if (RuleSets* sets = ruleSetsOf(draft, apply); sets != nullptr && !sets->include) {
            sets->include = RuleList{{Rule()}}; // A catch-all rule, so that everything else still passes.
        }
        if (std::vector<Rule>* rules = rulesIn(draft, apply, &RuleSets::include)) {
            const auto takesAll = [](const Rule& rule) { return !rule.table && !rule.operations && !rule.acts(); };
            const auto added = rules->insert(std::ranges::find_if(*rules, takesAll),
                                             Rule{.operations = std::vector{RuleOperation::Message}});
            index = static_cast<int>(added - rules->begin());
        }
    });
    emit workspace.fieldWanted(apply, "include", index);
}

void createFolder(Workspace& workspace, const std::filesystem::path& folder) {
    workspace.checker().slowWorker().post([folder] { return std::filesystem::create_directories(folder); },
                                          [&workspace](const JobResult<bool>& outcome) {
                                              if (outcome.failure) {
                                                  emit workspace.failed(*outcome.failure);
                                              }
                                              workspace.checker().recheck();
                                          });
}

std::vector<Offer> offersFor(Workspace& workspace, const Problem& problem, QWidget* parent) {
    const std::string element = problem.notice.element;
    const QPointer window(parent->window());
    if (const std::vector<QuickFix> fixes = quickFixesFor(workspace.topology(), problem); !fixes.empty()) {
        return mapEach(fixes, [&workspace](const QuickFix& fix) {
            return Offer{QString(fix.label).replace("&", "&&"),
                         [&workspace, fix] { workspace.document().edit(fix.label, fix.edit); }};
        });
    }
    if (problem.notice.code.starts_with("gap_")) {
        return {resumeOffer(workspace, Text::tr("Resume"), {element, false}),
                resumeOffer(workspace, Text::tr("Resume without deletes"), {element, true})};
    }
    if (problem.notice.code == "slot_lost" || problem.notice.code == "history_lost") {
        return {{Text::tr("Resume"), [&workspace, element, window] {
                     if (ask(window, Text::tr("Go on from the present?"),
                             Text::tr("The changes in between are lost, so every target then needs a new copy."),
                             {Text::tr("Resume")})) {
                         workspace.execute(command::Resume{element});
                     }
                 }}};
    }
    if (problem.notice.code == "password_in_topology") {
        return {{Text::tr("Move it to the keychain"), [&workspace, element] {
                     workspace.document().edit(Text::tr("change %1").arg(toQt(element)), [&](Topology& draft) {
                         if (const NodeSpec* node = named(draft.nodes, element)) {
                             setAddress(workspace, draft, element, node->address.text);
                         }
                     });
                 }}};
    }
    if (problem.notice.code == "copy_advised") {
        return {copyMissingOffer(workspace, element, parent)};
    }
    if (problem.notice.code == "directory_missing" && !workspace.topology().file.empty()) {
        return {{Text::tr("Create the folder"),
                 [&workspace, folder = problem.notice.arguments.at(0)] { createFolder(workspace, folder); }}};
    }
    if (Address{problem.key, ""}.isFile() && problem.severity == Severity::Error) {
        return {{Text::tr("Choose a file…"),
                 [&workspace, element, window] { chooseDatabase(workspace, element, window); }}};
    }
    const ApplyStatus* apply = statusIn(workspace.snapshot().applies, element);
    if (errorCountsIn(workspace.snapshot()).contains(element) && problem.key.empty()) {
        std::vector<Offer> offers{
            {Text::tr("Show the errors"), [&workspace, element] { emit workspace.fieldWanted(element, "errors"); }}};
        if (problem.notice.code == "message_unhandled") {
            offers.push_back(
                {Text::tr("Add a handler"), [&workspace, element] { addMessageRule(workspace, element); }});
        }
        return offers;
    }
    if (apply != nullptr && apply->condition.state == State::Failed && problem.key.empty()) {
        return {{Text::tr("Copy again"), [&workspace, element, window] { copyAgain(workspace, element, window); }}};
    }
    return {};
}

} // namespace

std::vector<Offer> fixesFor(Workspace& workspace, const Problem& problem, QWidget* parent) {
    std::vector<Offer> offers = offersFor(workspace, problem, parent);
    if (const QString sql = remedySql(problem.notice); !sql.isEmpty()) {
        offers.push_back(clipboardOffer(Text::tr("Copy the SQL"), sql));
    }
    return offers;
}

QString remedySql(const Notice& notice) {
    const QString last = toQt(notice.arguments.empty() ? std::string() : notice.arguments.back());
    if (notice.code == "no_replica_identity") {
        return "ALTER TABLE " + last + " REPLICA IDENTITY FULL;";
    }
    if (notice.code == "cannot_be_replica") {
        return "GRANT SET ON PARAMETER session_replication_role TO " + last + ';';
    }
    const Names endingInSql{"setting_needed",   "grant_needed",  "own_role_needed",
                            "ownership_needed", "log_unbounded", "table_unlogged"};
    return endingInSql.contains(notice.code) ? last : QString();
}

Offer clipboardOffer(const QString& label, const QString& text) {
    return {label, [text] { QGuiApplication::clipboard()->setText(text); }};
}

void setAddress(Workspace& workspace, Topology& draft, const std::string& node, const std::string& address) {
    NodeSpec* spec = named(draft.nodes, node);
    if (spec == nullptr) {
        return;
    }
    const Address typed{spec->address.kind, address};
    spec->address = redacted(typed);
    const std::vector<std::string>& secrets = backendOf(typed).secrets;
    if (const std::string password = secrets.empty() ? "" : settingIn(typed, secrets.front()); !password.empty()) {
        workspace.keychain().store(spec->address, password);
    }
}

const Problem* footerProblem(const Workspace& workspace, const std::string& shown) {
    return firstWhere(workspace.problems(), [&](const Problem& problem) {
        const std::string& element = problem.notice.element;
        return (problem.severity == Severity::Error || workspace.conditionOf(element).notice) &&
               selectionNameOf(workspace.topology(), element) == shown;
    });
}

QWidget* problemBox(Workspace& workspace, const Problem& problem, QWidget* parent) {
    if (workspace.isOfDraft(problem)) {
        return mistakeBox(causeText(problem.notice), remedyText(problem.notice), fixesFor(workspace, problem, parent));
    }
    return noticeBox(problem.severity == Severity::Error, causeText(problem.notice), remedyText(problem.notice),
                     fixesFor(workspace, problem, parent));
}

std::vector<std::string> originTables(const Workspace& workspace, const std::string& apply,
                                      std::vector<std::string> OriginStatus::*tables) {
    Names all;
    if (const ApplyStatus* status = workspace.statusOf(&Snapshot::applies, apply)) {
        for (const auto& [name, origin] : status->origins) {
            all.insert((origin.*tables).begin(), (origin.*tables).end());
        }
    }
    return {all.begin(), all.end()};
}

Offer copyMissingOffer(Workspace& workspace, const std::string& apply, QWidget* parent) {
    return {Text::tr("Copy what is missing"), [&workspace, apply, asker = QPointer(parent)] {
                if (const auto tables = originTables(workspace, apply, &OriginStatus::lacking); !tables.empty()) {
                    copyAgain(workspace, apply, asker, tables);
                } else if (asker) {
                    ask(asker->window(), Text::tr("The edited rules are not running yet"),
                        Text::tr("Start the topology or activate your edits, and then ask for the copy."), {});
                }
            }};
}

std::vector<Offer> errorQueueOffers(Workspace& workspace, const std::string& apply, QWidget* parent) {
    const auto deleteAll = [&workspace, apply, parent] {
        if (ask(parent->window(), Text::tr("Delete all errors of %1?").arg(toQt(apply)),
                Text::tr("Their transactions will never be applied, so the target may differ from its source."),
                {Text::tr("Delete all")})) {
            settleAll(workspace, apply, false);
        }
    };
    return {{Text::tr("Retry all"), [&workspace, apply] { settleAll(workspace, apply, true); }},
            {Text::tr("Delete all"), deleteAll}};
}

void chooseDatabase(Workspace& workspace, const std::string& node, QWidget* parent) {
    const Topology topology = workspace.topology();
    const NodeSpec* spec = named(topology.nodes, node);
    if (spec == nullptr) {
        return;
    }
    const std::filesystem::path current = topology.databaseOf(*spec);
    const std::filesystem::path suggestion =
        current.is_absolute() ? current : likelyFolder(topology) / current.filename();
    const FileUse use = roleOf(topology, *spec) == Role::Source ? FileUse::Existing : FileUse::ExistingOrNew;
    const QString title = Text::tr("Choose the database of %1").arg(toQt(node));
    if (const auto file = chooseFile(parent, title, FileKind::Database, use, suggestion)) {
        std::string name;
        workspace.document().edit(Text::tr("choose a file"), [&](Topology& draft) {
            name = setDatabase(draft, spec->name, *file, !workspace.hasState(spec->name));
        });
        workspace.document().select({name});
    }
}

void copyAgain(Workspace& workspace, const std::string& apply, QWidget* parent,
               const std::vector<std::string>& tables) {
    const command::RequestCopy request{apply, tables};
    const ApplySpec* spec = named(workspace.monitor().topology().applies, workspace.instancesOf(apply).front());
    if (spec == nullptr || spec->instantiate != Instantiate::Replace ||
        ask(parent,
            Text::tr("Copy to %1 again?")
                .arg(toQt(spec->name == apply ? spec->node : nodeOf(workspace.topology(), apply))),
            Text::tr("This apply replaces rows, so the target's tables are emptied first."),
            {Text::tr("Copy again")})) {
        workspace.execute(request);
    }
}

} // namespace redoweave::ui
