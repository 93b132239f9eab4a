#include "app/cli/output/Json.h"

#include "app/cli/output/Changes.h"
#include "app/cli/output/Output.h"
#include "engine/features/compare/CompareRunner.h"
#include "engine/topology/Spelling.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace redoweave::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string lineOf(const Json& json) {
    return printableJson(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

double secondsOf(Time time) {
    return seconds(time.time_since_epoch());
}

void add(Json& json, const Notice& notice) {
    json["message"] = describe(notice);
    json["code"] = notice.code;
}

void add(Json& json, const Condition& condition) {
    json["state"] = nameOf(condition.state);
    if (condition.notice) {
        add(json, *condition.notice);
    }
    if (condition.retry) {
        json["retries"] = condition.retry->count;
        json["next_try"] = secondsOf(condition.retry->next);
    }
}

void add(Json& json, const std::optional<ScheduleWindow>& window) {
    if (window) {
        json["window"] = {{"opens", secondsOf(window->opens)},
                          {"closes", window->closes ? Json(secondsOf(*window->closes)) : Json()}};
    }
}

void add(Json& json, const ScheduleStatus& schedule) {
    json["enabled"] = schedule.enabled;
    add(json, schedule.window);
}

void add(Json& json, const Backlog& backlog) {
    json["backlog"] = backlog.messages;
    json["backlog_bytes"] = backlog.bytes;
    json["lag_seconds"] = backlog.lagSeconds;
}

void add(Json& json, const std::optional<CopyProgress>& copy) {
    if (copy) {
        json["copy"] = {{"table", copy->table}, {"messages", copy->messages}, {"fraction", copy->fraction}};
    }
}

void add(Json& json, const CaptureStatus& capture) {
    add(json, capture.condition);
    json["enabled"] = capture.enabled;
    json["scn"] = capture.scn;
    json["transactions"] = capture.transactions;
    json["messages"] = capture.messages;
    add(json, capture.copy);
    if (capture.heldLogBytes) {
        json["held_log_bytes"] = *capture.heldLogBytes;
    }
}

void add(Json& json, const QueueStatus& queue) {
    json = {{"messages", queue.messages}, {"bytes", queue.bytes},      {"memory", queue.memory},
            {"spilled", queue.spilled},   {"max_size", queue.maxSize}, {"held_by", queue.heldBy}};
}

void add(Json& json, const PropagationStatus& propagation) {
    add(json, propagation.condition);
    json["enabled"] = propagation.enabled;
    add(json, propagation.backlog);
    json["messages"] = propagation.messages;
    json["split"] = propagation.split;
    add(json, propagation.window);
}

void add(Json& json, const ClientStatus& client) {
    add(json, client.condition);
    json["enabled"] = client.enabled;
    add(json, client.backlog);
    json["messages"] = client.messages;
    json["errors"] = client.errors;
}

void add(Json& json, const SiteStatus& site) {
    json = {{"local", site.local},
            {"reachable", site.reachable},
            {"since", secondsOf(site.since)},
            {"revision", site.revision}};
    if (site.trouble) {
        add(json, *site.trouble);
    }
}

void add(Json& json, const OriginStatus& origin) {
    add(json, origin.condition);
    json["scn"] = origin.scn;
    json["staleness_seconds"] = origin.stalenessSeconds ? Json(*origin.stalenessSeconds) : Json();
    json["lacking"] = origin.lacking;
    json["excess"] = origin.excess;
}

void add(Json& json, const ApplyStatus& apply);
void add(Json& json, const Forecast& forecast);
void add(Json& json, const ChangeDetail& change);
void add(Json& json, const RehearsedTable& table);
void add(Json& json, const Rehearsal& rehearsal);

template <typename Status>
Json byName(const std::map<std::string, Status>& statuses) {
    Json all = Json::object();
    for (const auto& [name, status] : statuses) {
        add(all[name], status);
    }
    return all;
}

template <typename Item>
Json listOf(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) {
        add(list.emplace_back(), item);
    }
    return list;
}

void add(Json& json, const Verification& verification) {
    const RowCounts& counts = verification.counts;
    json = {{"result", nameOf(verification.result)},
            {"verified", verification.ended ? Json(secondsOf(*verification.ended)) : Json()},
            {"next", verification.next ? Json(secondsOf(*verification.next)) : Json()},
            {"tables", verification.tables},
            {"rows", counts.rows},
            {"missing", counts.missing},
            {"different", counts.different},
            {"extra", counts.extra},
            {"in_flight", counts.unsettled},
            {"faults", listOf(verification.faults)},
            {"left_out", listOf(verification.omissions)}};
    if (verification.obstacle) {
        add(json["obstacle"], *verification.obstacle);
    }
}

void add(Json& json, const ApplyStatus& apply) {
    add(json, apply.condition);
    json["enabled"] = apply.enabled;
    add(json, apply.backlog);
    json["messages"] = apply.messages;
    json["errors"] = apply.errors;
    json["conflicts"] = apply.conflicts;
    json["origins"] = byName(apply.origins);
    add(json["end_to_end"], apply.delivery.backlog);
    json["end_to_end"]["held_by"] = apply.delivery.holder.empty() ? Json() : Json(apply.delivery.holder);
    add(json, apply.copy);
    if (apply.verification) {
        add(json["verification"], *apply.verification);
    }
}

/// What JSON has no exact spelling for becomes an object that names its kind.
Json valueOf(const LoggedValue& value) {
    switch (value.form) {
    case LoggedValue::Form::Integer:
        return Json::parse(value.text);
    case LoggedValue::Form::Real:
        return value.text.ends_with("inf") ? Json{{"real", value.text}} : Json::parse(value.text);
    case LoggedValue::Form::Text:
        return value.text;
    case LoggedValue::Form::Blob:
        return {{"blob", value.text}};
    case LoggedValue::Form::RawText:
        return {{"text", value.text}};
    default:
        return {};
    }
}

Json byColumn(const std::vector<LoggedValue>& values) {
    Json all = Json::object();
    for (const LoggedValue& value : values) {
        all[value.column] = valueOf(value);
    }
    return all;
}

void add(Json& json, const ChangeDetail& change) {
    json["table"] = change.table;
    json["operation"] = change.operation;
    if (!change.sql.empty()) {
        json[change.operation == "message" ? "line" : "sql"] = change.sql;
        return;
    }
    json["key"] = byColumn(keyOf(change));
    for (const auto& [name, row] :
         {std::pair{"old", &change.old}, {"incoming", &change.incoming}, {"current", &change.current}}) {
        json[name] = row->empty() ? Json() : byColumn(*row);
    }
}

void add(Json& json, const RehearsedTable& table) {
    json = {{"source", table.table},
            {"differences", listOf(table.differences)},
            {"added", table.added},
            {"removed", table.removed},
            {"rewritten", table.rewritten}};
}

void add(Json& json, const Rehearsal& rehearsal) {
    json = {{"origin", rehearsal.origin},
            {"tables", listOf(rehearsal.tables)},
            {"counted", rehearsal.counted},
            {"last_hour", Json()},
            {"remarks", listOf(rehearsal.remarks)}};
    if (const std::optional<ReplayCounts>& counts = rehearsal.replayed) {
        json["last_hour"] = {{"changes", counts->changes},
                             {"more", counts->more},
                             {"fewer", counts->fewer},
                             {"altered", counts->altered},
                             {"failing", counts->failing}};
    }
}

/// A time that never comes is null.
void add(Json& json, const Forecast& forecast) {
    json = {{"messages_per_second", forecast.inflow.messages}, {"bytes_per_second", forecast.inflow.bytes}};
    if (const std::optional<Forecast::Limit>& limit = forecast.limit) {
        json["fills"] = {{"queue", limit->queue},
                         {"what", limit->disk ? "disk" : "queue"},
                         {"seconds_if_paused", limit->seconds},
                         {"seconds_if_running", limit->whileRunning ? Json(*limit->whileRunning) : Json()}};
    }
    if (const std::optional<Forecast::CatchUp>& catchUp = forecast.catchUp) {
        json["catch_up"] = {{"seconds", std::isinf(catchUp->seconds) ? Json() : Json(catchUp->seconds)},
                            {"seconds_per_hour_paused", std::isinf(catchUp->perHour) ? Json() : Json(catchUp->perHour)},
                            {"at_most", !catchUp->firm},
                            {"slowest", catchUp->slowest}};
    }
}

} // namespace

std::string jsonOf(const TracedChange& change, const TraceStep& step) {
    const auto sentences = mapEach(step.notes, [](const Notice& note) { return describe(note); });
    const std::array kinds{"change", "copy", "uncaptured", "supposed"};
    return lineOf({{"scn", change.scn ? Json(*change.scn) : Json()},
                   {"element", step.element},
                   {"outcome", nameOf(step.outcome)},
                   {"rule", step.rule ? Json(ruleText(*step.rule)) : Json()},
                   {"message", joined(sentences, " ")},
                   {"codes", mapEach(step.notes, &Notice::code)},
                   {"error", step.error.empty() ? Json() : Json(step.error)},
                   {"kind", kinds.at(static_cast<std::size_t>(change.kind))},
                   {"origin", change.origin},
                   {"time", change.time ? Json(secondsOf(*change.time)) : Json()},
                   {"from", step.previous.empty() ? Json() : Json(step.previous)},
                   {"before", listOf(step.before)},
                   {"after", listOf(step.after)}});
}

std::string jsonOf(const RowDifference& difference) {
    Json json{{"table", difference.table}, {"key", byColumn(keyOf(difference))}, {"kind", wordFor(difference.kind)}};
    json["expected"] = difference.expected.empty() ? Json() : byColumn(difference.expected);
    json["found"] = difference.found.empty() ? Json() : byColumn(difference.found);
    json["columns"] = difference.differing;
    json["repaired"] = difference.repaired;
    json["id"] = difference.id;
    return lineOf(json);
}

std::string jsonOf(const ChangeDetail& change) {
    Json json{{"index", change.index}, {"fails", change.fails}};
    add(json, change);
    return lineOf(json);
}

std::string jsonOf(const ResolvedConflict& conflict) {
    Json json{{"apply", conflict.apply},
              {"number", conflict.number},
              {"time", secondsOf(conflict.time)},
              {"origin", conflict.origin},
              {"scn", conflict.scn},
              {"kind", wordFor(conflict.kind)},
              {"method", wordFor(conflict.method)},
              {"winner", conflict.winner},
              {"lost", byColumn(conflict.lost)}};
    add(json, conflict.change);
    return lineOf(json);
}

std::string jsonOf(const LogEntry& entry) {
    return lineOf({{"scn", entry.scn},
                   {"time", secondsOf(entry.time)},
                   {"table", entry.table},
                   {"operation", entry.operation},
                   {"where", byColumn(entry.where)},
                   {"sql_redo", entry.redo},
                   {"sql_undo", entry.undo ? Json(*entry.undo) : Json()}});
}

std::string jsonOf(const Snapshot& snapshot, const std::map<std::string, Forecast>& forecasts) {
    Json alerts = Json::array();
    for (const Notice& alert : snapshot.alerts) {
        add(alerts.emplace_back(Json{{"element", alert.element}}), alert);
    }
    return lineOf({{"running", snapshot.running},
                   {"captures", byName(snapshot.captures)},
                   {"queues", byName(snapshot.queues)},
                   {"propagations", byName(snapshot.propagations)},
                   {"applies", byName(snapshot.applies)},
                   {"schedules", byName(snapshot.schedules)},
                   {"clients", byName(snapshot.clients)},
                   {"sites", byName(snapshot.sites)},
                   {"alerts", alerts},
                   {"forecasts", byName(forecasts)}});
}

std::string jsonOf(const QueuedError& error) {
    Json json{
        {"id", error.id}, {"apply", error.apply}, {"origin", error.origin}, {"scn", error.scn}, {"table", error.table}};
    add(json, error.notice);
    return lineOf(json);
}

std::string jsonOf(const QueuedMessage& message) {
    return lineOf({{"stream", message.stream},
                   {"origin", message.origin},
                   {"scn", message.scn},
                   {"time", secondsOf(message.time)},
                   {"captured", message.captured},
                   {"kind", message.kind},
                   {"table", message.table},
                   {"line", message.line},
                   {"cut", message.cut},
                   {"held_for", message.heldFor}});
}

std::string jsonOf(const Plan& plan, const std::vector<Rehearsal>& rehearsals) {
    const auto orNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json json{{"tables", Json::array()}, {"left_out", Json::array()}, {"rehearsals", listOf(rehearsals)}};
    for (const PlannedTable& table : plan.tables) {
        if (table.target.empty()) {
            json["left_out"].push_back(table.source);
            continue;
        }
        const auto columnOf = [&](const PlannedColumn& column) {
            return Json{{"source", orNull(column.source)},
                        {"source_type", orNull(column.sourceType)},
                        {"step", orNull(column.step)},
                        {"target", orNull(column.target)},
                        {"target_type", orNull(column.targetType)}};
        };
        json["tables"].push_back({{"origin", table.origin},
                                  {"source", table.source},
                                  {"target", table.target},
                                  {"exists", table.exists},
                                  {"source_rows", table.sourceRows},
                                  {"rows", table.rows},
                                  {"columns", mapEach(table.columns, columnOf)},
                                  {"sample", mapEach(table.sample, byColumn)},
                                  {"ddl", table.ddl},
                                  {"left_out", table.leftOut}});
    }
    return lineOf(json);
}

} // namespace redoweave::cli
