#include "app/cli/Subcommand.h"
#include "app/cli/output/GroupView.h"
#include "app/cli/output/Json.h"
#include "app/cli/output/Report.h"
#include "engine/runtime/status/Deliveries.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <cmath>

namespace redoweave::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using std::to_string;

struct Arguments : FileArgument {
    bool json = false;
    bool check = false;
    bool members = false;

    std::vector<Option> options{{"--json", &json, "Print one JSON object"},
                                {"--check", &check, "Print only what is wrong, and exit with 1 if anything is"},
                                {"--members", &members, "Give every member of a group lines of its own"}};
};

/// A stopped element still shows where its switch stands.
std::string stateOf(const auto& status) {
    const std::string state = nameOf(status.condition.state);
    return status.enabled || status.condition.state == State::Disabled ? state : state + " (disabled)";
}

std::string spanOf(const ScheduleWindow& window) {
    return window.closes ? stampOf(window.opens) + " to " + stampOf(*window.closes) : "from " + stampOf(window.opens);
}

/// Prints a table. A group's name is followed by its member count, and has no SCN, since the members share none.
void saySection(Rows rows, std::size_t textColumns, const Groups& groups) {
    const std::vector<std::string> heads = rows.front();
    for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
        bool isGroup = false;
        for (std::size_t i = 0; i < heads.size(); ++i) {
            std::string& cell = (*row)[i];
            if (groups.contains(cell) && heads[i] != "SITE" && (i == 0 || heads[i] == "ORIGIN")) {
                cell += " (" + to_string(groups.at(cell).size()) + ")";
                isGroup = true;
            }
            cell = isGroup && heads[i] == "SCN" ? "-" : cell;
        }
    }
    if (rows.size() > 1) {
        say("");
        sayTable(rows, textColumns);
    }
}

std::vector<std::string> verificationRow(const std::string& apply, const Verification& verification, bool running) {
    const RowCounts& counts = verification.counts;
    const bool underWay = running && !verification.obstacle;
    return {apply,
            verification.ended ? stampOf(*verification.ended) : "never",
            nameOf(verification.result),
            verification.next ? stampOf(*verification.next)
            : underWay        ? "under way"
                              : "due",
            to_string(counts.rows),
            to_string(counts.missing),
            to_string(counts.different),
            to_string(counts.extra),
            to_string(counts.unsettled)};
}

/// Prints each verification's counts, omissions and obstacle. Its faults are among the alerts.
void sayVerifications(const Snapshot& snapshot, const Groups& groups) {
    Rows rows{{"APPLY", "VERIFIED", "RESULT", "NEXT", "ROWS", "MISSING", "DIFFERENT", "EXTRA", "IN FLIGHT"}};
    std::vector<std::string> remarks;
    for (const auto& [name, apply] : snapshot.applies) {
        if (!apply.verification) {
            continue;
        }
        const Verification& verification = *apply.verification;
        rows.push_back(verificationRow(name, verification, snapshot.running));
        if (verification.obstacle && verification.result != Verification::Result::Failing) {
            remarks.push_back(name + ": Verification is held up. " + causeOf(*verification.obstacle));
        }
        for (const Notice& omission : verification.omissions) {
            remarks.push_back(name + ": " + causeOf(omission));
        }
    }
    saySection(rows, 4, groups);
    std::ranges::for_each(remarks, say);
}

void sayTables(const Snapshot& snapshot, const Groups& groups) {
    say(snapshot.running ? "The engine is running." : "No engine is running.");

    Rows sites{{"SITE", "STATE", "REVISION"}};
    for (const auto& [name, site] : snapshot.sites) {
        sites.push_back({name,
                         site.local         ? "this one"
                         : site.reachable   ? "reachable"
                         : snapshot.running ? "unreachable since " + stampOf(site.since)
                                            : "-",
                         site.revision.empty() ? "-" : site.revision});
    }
    saySection(sites, 3, groups);

    Rows captures{{"CAPTURE", "STATE", "SCN", "TRANSACTIONS", "MESSAGES"}};
    Rows slots{{"CAPTURE", "LOG HELD ON THE SERVER"}};
    for (const auto& [name, capture] : snapshot.captures) {
        captures.push_back({name, stateOf(capture), to_string(capture.scn), to_string(capture.transactions),
                            to_string(capture.messages)});
        if (capture.heldLogBytes) {
            slots.push_back({name, roughSize(*capture.heldLogBytes)});
        }
    }
    saySection(captures, 2, groups);
    saySection(slots, 1, groups);

    Rows queues{{"QUEUE", "HELD BY", "MESSAGES", "SIZE", "MEMORY", "SPILLED"}};
    for (const auto& [name, queue] : snapshot.queues) {
        queues.push_back({name, queue.heldBy.empty() ? "-" : joined(queue.heldBy), to_string(queue.messages),
                          roughSize(queue.bytes), roughSize(queue.memory), to_string(queue.spilled)});
    }
    saySection(queues, 2, groups);

    Rows propagations{{"PROPAGATION", "STATE", "BACKLOG", "LAG", "MESSAGES"}};
    Rows windows{{"PROPAGATION", "WINDOW"}};
    for (const auto& [name, propagation] : snapshot.propagations) {
        if (propagation.window || propagation.condition.state == State::Waiting) {
            windows.push_back({name, propagation.window ? spanOf(*propagation.window) : "none left"});
        }
        propagations.push_back({name, stateOf(propagation) + (propagation.split ? " (split)" : ""),
                                to_string(propagation.backlog.messages), roughTime(propagation.backlog.lagSeconds),
                                to_string(propagation.messages)});
    }
    saySection(propagations, 2, groups);
    saySection(windows, 2, groups);

    Rows schedules{{"SCHEDULE", "SWITCH", "WINDOW"}};
    for (const auto& [name, schedule] : snapshot.schedules) {
        schedules.push_back({name, schedule.enabled ? "enabled" : "disabled",
                             schedule.window ? spanOf(*schedule.window) : "none left"});
    }
    saySection(schedules, 3, groups);

    Rows applies{{"APPLY", "STATE", "BACKLOG", "LAG", "MESSAGES", "ERRORS", "CONFLICTS"}};
    Rows deliveries{{"END TO END", "HELD BY", "BACKLOG", "LAG"}};
    Rows lacking{{"APPLY", "ORIGIN", "LACKS ROWS OF"}};
    Rows origins{{"APPLY", "ORIGIN", "STATE", "SCN", "STALENESS"}};
    for (const auto& [name, apply] : snapshot.applies) {
        applies.push_back({name, stateOf(apply), to_string(apply.backlog.messages), roughTime(apply.backlog.lagSeconds),
                           to_string(apply.messages), to_string(apply.errors), to_string(apply.conflicts)});
        const Delivery& delivery = apply.delivery;
        deliveries.push_back({name, delivery.holder.empty() ? "-" : delivery.holder,
                              to_string(delivery.backlog.messages), roughTime(delivery.backlog.lagSeconds)});
        for (const auto& [node, origin] : apply.origins) {
            origins.push_back({name, node, nameOf(origin.condition.state), to_string(origin.scn),
                               origin.stalenessSeconds ? roughTime(*origin.stalenessSeconds) : "-"});
            if (!origin.lacking.empty()) {
                lacking.push_back({name, node, joined(origin.lacking)});
            }
        }
    }
    saySection(applies, 2, groups);
    saySection(deliveries, 2, groups);
    saySection(origins, 3, groups);
    saySection(lacking, 3, groups);
    sayVerifications(snapshot, groups);

    Rows clients{{"CLIENT", "STATE", "BACKLOG", "LAG", "MESSAGES", "ERRORS"}};
    for (const auto& [name, client] : snapshot.clients) {
        clients.push_back({name, stateOf(client), to_string(client.backlog.messages),
                           roughTime(client.backlog.lagSeconds), to_string(client.messages), to_string(client.errors)});
    }
    saySection(clients, 2, groups);
}

std::string boundOf(double seconds, bool firm) {
    return std::isinf(seconds) ? "never" : (firm ? "" : "at most ") + roughTime(seconds);
}

void sayForecasts(const std::map<std::string, Forecast>& forecasts, const Groups& groups) {
    Rows rows{{"IF PAUSED", "FILLS", "IN", "CATCHING UP", "FOR EACH HOUR PAUSED"}};
    std::vector<std::string> warnings;
    for (const auto& [name, forecast] : forecasts) {
        const std::optional<Forecast::Limit>& limit = forecast.limit;
        const std::optional<Forecast::CatchUp>& catchUp = forecast.catchUp;
        const std::string what = !limit ? "-" : (limit->disk ? "the disk of queue " : "queue ") + limit->queue;
        rows.push_back({name, what, !limit ? "-" : (limit->seconds > 0 ? roughTime(limit->seconds) : "full"),
                        catchUp ? boundOf(catchUp->seconds, catchUp->firm) : "-",
                        catchUp ? boundOf(catchUp->perHour, catchUp->firm) : "-"});
        if (limit && limit->whileRunning) {
            warnings.push_back(
                fmt::format("{}: Even while it is on, {} fills in {}.", name, what, roughTime(*limit->whileRunning)));
        }
    }
    saySection(rows, 2, groups);
    std::ranges::for_each(warnings, say);
}

/// What a monitoring system should hear of. A switch that is off is somebody's choice, until a threshold is crossed.
std::vector<std::string> faultsIn(const Topology& topology, Snapshot snapshot) {
    std::vector<std::string> faults;
    if (!snapshot.running) {
        faults.emplace_back("No engine is running.");
    }
    for (const auto& [name, apply] : snapshot.applies) {
        if (const ApplySpec* spec = named(topology.applies, name);
            apply.errors > 0 && (spec == nullptr || !spec->warnErrors)) {
            faults.push_back(name + ": Transactions in the error queue: " + to_string(apply.errors) + ".");
        }
    }
    const auto isSound = [](const auto& element) {
        const auto& [state, notice] = std::tie(element.second.condition.state, element.second.condition.notice);
        const bool needsSomeone = state == State::Waiting && notice && notice->nature() == Nature::Lasting;
        return state != State::Failed && state != State::Retrying && state != State::Paused && !needsSomeone;
    };
    std::erase_if(snapshot.captures, isSound);
    std::erase_if(snapshot.propagations, isSound);
    std::erase_if(snapshot.applies, isSound);
    std::erase_if(snapshot.clients, isSound);
    return concatenated(std::move(faults), troublesIn(snapshot));
}

Exit status(const Arguments& arguments, const Topology& topology) {
    Snapshot snapshot = attachOrOpenState(topology)->snapshot();
    const Topology running =
        expanded(snapshot.running ? RunningTopology().of(topology.file).value_or(topology) : topology);
    addDeliveries(running, routesOf(running), snapshot);
    const std::map<std::string, Forecast> forecasts = Forecaster(running).forecasts(snapshot);
    const std::vector<std::string> faults = arguments.check ? faultsIn(topology, snapshot) : std::vector<std::string>();
    if (arguments.json || arguments.check) {
        for (const std::string& line : arguments.json   ? std::vector{jsonOf(snapshot, forecasts)}
                                       : faults.empty() ? std::vector<std::string>{"All is well."}
                                                        : faults) {
            say(line);
        }
        return faults.empty() ? Exit::Done : Exit::Problem;
    }
    const Groups groups = arguments.members ? Groups() : topology.groups;
    sayTables(digestOf(snapshot, groups), groups);
    sayForecasts(soonestOfEach(groups, forecasts), groups);
    const auto isLocal = [&](const auto& site) { return site.second.local && !isOperator(topology, site.first); };
    if (std::ranges::any_of(snapshot.sites, isLocal) && snapshot.sites.size() < sitesOf(topology).size()) {
        say("");
        say("This site is no operator, so it shows only the sites that it exchanges changes with.");
    }
    for (const std::string& trouble : troublesIn(withTroublesFolded(snapshot, groups))) {
        say("");
        say(trouble);
    }
    return Exit::Done;
}

const Subcommand subcommand({40, "status", "Show each element's state, backlog and lag", "shop.toml --json"}, status);

} // namespace
} // namespace redoweave::cli
