#pragma once

#include "engine/runtime/commands/Commands.h"

/// Lists the fields of snapshots, and of the plain values that commands and answers contain, as api/Command.h
/// describes.
namespace redoweave {

void fields(Notice& notice, auto&& field) {
    field("code", notice.code)("arguments", notice.arguments)("element", notice.element);
}

void fields(Retry& retry, auto&& field) {
    field("count", retry.count)("next", retry.next);
}

void fields(Condition& condition, auto&& field) {
    field("state", condition.state)("notice", condition.notice)("retry", condition.retry);
}

void fields(ScheduleWindow& window, auto&& field) {
    field("opens", window.opens)("closes", window.closes);
}

void fields(ScheduleStatus& schedule, auto&& field) {
    field("enabled", schedule.enabled)("window", schedule.window);
}

void fields(Backlog& backlog, auto&& field) {
    field("messages", backlog.messages)("bytes", backlog.bytes)("lag", backlog.lagSeconds);
}

void fields(Rate& rate, auto&& field) {
    field("messages", rate.messages)("bytes", rate.bytes);
}

void fields(Pace& pace, auto&& field) {
    field("messages", pace.messages)("firm", pace.firm)("share", pace.share);
}

void fields(CopyProgress& copy, auto&& field) {
    field("table", copy.table)("messages", copy.messages)("fraction", copy.fraction);
}

void fields(CaptureStatus& capture, auto&& field) {
    field("condition", capture.condition)("enabled", capture.enabled)("scn", capture.scn);
    field("transactions", capture.transactions)("messages", capture.messages)("copy", capture.copy);
    field("held_log", capture.heldLogBytes)("rate", capture.rate)("alerts", capture.alerts);
}

void fields(QueueStatus& queue, auto&& field) {
    field("messages", queue.messages)("bytes", queue.bytes)("spilled", queue.spilled)("max_size", queue.maxSize);
    field("held_by", queue.heldBy, Holds::Name)("memory", queue.memory)("rate", queue.rate);
    field("disk_free", queue.diskFree);
}

void fields(PropagationStatus& propagation, auto&& field) {
    field("condition", propagation.condition)("enabled", propagation.enabled)("backlog", propagation.backlog);
    field("messages", propagation.messages)("window", propagation.window)("split", propagation.split);
    field("pace", propagation.pace);
}

void fields(OriginStatus& origin, auto&& field) {
    field("condition", origin.condition)("scn", origin.scn)("staleness", origin.stalenessSeconds);
    field("lacking", origin.lacking)("excess", origin.excess)("alerts", origin.alerts);
}

void fields(RowCounts& counts, auto&& field) {
    field("rows", counts.rows)("missing", counts.missing)("different", counts.different)("extra", counts.extra);
    field("unsettled", counts.unsettled);
}

void fields(Verification& verification, auto&& field) {
    field("result", verification.result)("ended", verification.ended)("next", verification.next);
    field("tables", verification.tables)("counts", verification.counts)("faults", verification.faults);
    field("omissions", verification.omissions)("obstacle", verification.obstacle);
}

void fields(ApplyStatus& apply, auto&& field) {
    field("condition", apply.condition)("enabled", apply.enabled)("backlog", apply.backlog)("messages", apply.messages);
    field("errors", apply.errors)("origins", apply.origins, Holds::Name)("copy", apply.copy);
    field("conflicts", apply.conflicts)("pace", apply.pace)("verification", apply.verification);
}

void fields(ClientStatus& client, auto&& field) {
    field("condition", client.condition)("enabled", client.enabled)("backlog", client.backlog);
    field("messages", client.messages)("errors", client.errors);
}

void fields(SiteStatus& site, auto&& field) {
    field("local", site.local)("reachable", site.reachable)("since", site.since)("revision", site.revision);
    field("trouble", site.trouble)("events", site.events);
}

void fields(Event& event, auto&& field) {
    field("number", event.number)("time", event.time)("element", event.element, Holds::Name)("state", event.state);
    field("notice", event.notice);
}

void fields(Snapshot& snapshot, auto&& field) {
    field("time", snapshot.time)("running", snapshot.running)("captures", snapshot.captures, Holds::Name);
    field("queues", snapshot.queues, Holds::QueueName)("propagations", snapshot.propagations, Holds::Name);
    field("applies", snapshot.applies, Holds::Name)("events", snapshot.events);
    field("schedules", snapshot.schedules, Holds::Name)("clients", snapshot.clients, Holds::Name);
    field("sites", snapshot.sites)("alerts", snapshot.alerts);
}

void fields(QueuedError& error, auto&& field) {
    field("id", error.id, Holds::ErrorId)("apply", error.apply, Holds::Name)("origin", error.origin, Holds::Name);
    field("scn", error.scn)("table", error.table)("notice", error.notice);
}

void fields(Position& position, auto&& field) {
    field("scn", position.scn)("part", position.part);
}

void fields(LoggedValue& value, auto&& field) {
    field("column", value.column)("form", value.form)("text", value.text);
}

void fields(LogEntry& entry, auto&& field) {
    field("scn", entry.scn)("time", entry.time)("table", entry.table)("operation", entry.operation);
    field("where", entry.where)("redo", entry.redo)("undo", entry.undo)("key", entry.key);
}

void fields(LogPage& page, auto&& field) {
    field("entries", page.entries)("next", page.next)("end", page.end);
}

void fields(RowQuery& row, auto&& field) {
    field("table", row.table)("key", row.key)("by", row.by);
}

void fields(RuleEra& era, auto&& field) {
    field("after", era.after)("rules", era.rules);
}

void fields(StreamProgress& standing, auto&& field) {
    field("stream", standing.stream)("position", standing.position)("instantiated", standing.instantiated);
    field("errors", standing.errors)("deleted", standing.deleted)("eras", standing.eras);
}

void fields(ChangeDetail& change, auto&& field) {
    field("index", change.index)("table", change.table)("operation", change.operation)("sql", change.sql);
    field("columns", change.columns)("key", change.key)("old", change.old)("incoming", change.incoming);
    field("current", change.current)("fails", change.fails);
}

void fields(ErrorDetail& detail, auto&& field) {
    field("changes", detail.changes)("total", detail.total);
}

void fields(ValueEdit& edit, auto&& field) {
    field("index", edit.index)("old", edit.old)("value", edit.value);
}

void fields(ResolvedConflict& conflict, auto&& field) {
    field("apply", conflict.apply, Holds::Name)("number", conflict.number)("time", conflict.time);
    field("origin", conflict.origin, Holds::Name)("scn", conflict.scn)("kind", conflict.kind);
    field("method", conflict.method)("change", conflict.change)("winner", conflict.winner)("lost", conflict.lost);
}

void fields(Receipt& receipt, auto&& field) {
    field("batch", receipt.batch)("count", receipt.count);
}

void fields(MailboxPage& mail, auto&& field) {
    field("lines", mail.lines)("receipt", mail.receipt)("waiting", mail.waiting);
}

void fields(QueuedMessage& message, auto&& field) {
    field("stream", message.stream, Holds::Name)("origin", message.origin, Holds::Name)("scn", message.scn);
    field("time", message.time)("captured", message.captured)("kind", message.kind)("table", message.table);
    field("line", message.line)("cut", message.cut)("held_for", message.heldFor, Holds::Name);
}

void fields(QueuePage& page, auto&& field) {
    field("messages", page.messages)("more", page.more);
}

} // namespace redoweave
