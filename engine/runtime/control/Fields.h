#pragma once

#include "engine/runtime/control/ControlProtocol.h"

/// Lists the members of each struct that crosses the control socket or a bus. Encoding and decoding both walk these.
///
/// A missing member keeps its default and an unknown one is skipped, so adding one needs no new format. Variants and
/// enumerations travel as their index: extend those only at the end. NameTranslator knows by a member's name here that
/// the member holds the name of an element.
namespace redoweave::control {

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
    field("held_log", capture.heldLogBytes);
    field("rate", capture.rate)("alerts", capture.alerts);
}

void fields(QueueStatus& queue, auto&& field) {
    field("messages", queue.messages)("bytes", queue.bytes)("spilled", queue.spilled);
    field("max_size", queue.maxSize)("held_by", queue.heldBy)("memory", queue.memory);
    field("rate", queue.rate)("disk_free", queue.diskFree);
}

void fields(PropagationStatus& propagation, auto&& field) {
    field("condition", propagation.condition)("enabled", propagation.enabled);
    field("backlog", propagation.backlog)("messages", propagation.messages)("window", propagation.window);
    field("split", propagation.split);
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
    field("condition", apply.condition)("enabled", apply.enabled)("backlog", apply.backlog);
    field("messages", apply.messages)("errors", apply.errors)("origins", apply.origins)("copy", apply.copy);
    field("conflicts", apply.conflicts);
    field("pace", apply.pace)("verification", apply.verification);
}

void fields(ClientStatus& client, auto&& field) {
    field("condition", client.condition)("enabled", client.enabled)("backlog", client.backlog);
    field("messages", client.messages)("errors", client.errors);
}

void fields(SiteStatus& site, auto&& field) {
    field("local", site.local)("reachable", site.reachable)("since", site.since);
    field("revision", site.revision)("trouble", site.trouble)("events", site.events);
}

void fields(Event& event, auto&& field) {
    field("number", event.number)("time", event.time)("element", event.element);
    field("state", event.state)("notice", event.notice);
}

void fields(Snapshot& snapshot, auto&& field) {
    field("time", snapshot.time)("running", snapshot.running)("captures", snapshot.captures);
    field("queues", snapshot.queues)("propagations", snapshot.propagations)("applies", snapshot.applies);
    field("events", snapshot.events)("schedules", snapshot.schedules)("clients", snapshot.clients);
    field("sites", snapshot.sites)("alerts", snapshot.alerts);
}

void fields(QueuedError& error, auto&& field) {
    field("id", error.id)("apply", error.apply)("origin", error.origin)("scn", error.scn);
    field("table", error.table)("notice", error.notice);
}

void fields(BarrierState& state, auto&& field) {
    field("passage", state.passage)("waiting_for", state.waitingFor);
}

void fields(Greeting& greeting, auto&& field) {
    field("run", greeting.run);
}

void fields(command::SetEnabled& command, auto&& field) {
    field("element", command.element)("enabled", command.enabled);
}

void fields(command::CheckBarrier& command, auto&& field) {
    field("barrier", command.barrier);
}

void fields(command::SettleErrors& command, auto&& field) {
    field("id", command.id)("retry", command.retry)("edits", command.edits)("method", command.method);
}

void fields(command::RequestCopy& command, auto&& field) {
    field("apply", command.apply)("tables", command.tables);
}

void fields(command::Resume& command, auto&& field) {
    field("capture", command.capture)("without_deletes", command.withoutDeletes);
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

void fields(command::ReadLog& command, auto&& field) {
    field("capture", command.capture)("from", command.from)("table", command.table)("level", command.level);
}

void fields(RowQuery& row, auto&& field) {
    field("table", row.table)("key", row.key)("by", row.by);
}

void fields(RowPage& page, auto&& field) {
    field("chunks", page.chunks)("omitted", page.omitted)("has_table", page.hasTable)("copied", page.copied);
    field("stream", page.stream)("earliest", page.earliest)("next", page.next);
}

void fields(RuleEra& era, auto&& field) {
    field("after", era.after)("rules", era.rules);
}

void fields(StreamProgress& standing, auto&& field) {
    field("stream", standing.stream)("position", standing.position)("instantiated", standing.instantiated);
    field("errors", standing.errors)("deleted", standing.deleted)("eras", standing.eras);
}

void fields(command::FindRow& command, auto&& field) {
    field("capture", command.capture)("row", command.row)("from", command.from)("most", command.most);
}

void fields(command::LookUpRow& command, auto&& field) {
    field("element", command.element)("row", command.row);
}

void fields(command::ReadStreamProgress& command, auto&& field) {
    field("element", command.element)("source", command.source);
}

void fields(ChangeDetail& change, auto&& field) {
    field("index", change.index)("table", change.table)("operation", change.operation)("sql", change.sql);
    field("columns", change.columns)("key", change.key)("old", change.old);
    field("incoming", change.incoming)("current", change.current)("fails", change.fails);
}

void fields(ErrorDetail& detail, auto&& field) {
    field("changes", detail.changes)("total", detail.total);
}

void fields(ValueEdit& edit, auto&& field) {
    field("index", edit.index)("old", edit.old)("value", edit.value);
}

void fields(ResolvedConflict& conflict, auto&& field) {
    field("apply", conflict.apply)("number", conflict.number)("time", conflict.time);
    field("origin", conflict.origin)("scn", conflict.scn)("kind", conflict.kind)("method", conflict.method);
    field("change", conflict.change)("winner", conflict.winner)("lost", conflict.lost);
}

void fields(Series& series, auto&& field) {
    field("metric", series.metric)("element", series.element)("origin", series.origin);
    field("times", series.times)("values", series.values)("seconds", series.seconds);
}

void fields(command::DescribeError& command, auto&& field) {
    field("id", command.id)("from", command.from)("count", command.count);
}

void fields(command::ListConflicts& command, auto&& field) {
    field("apply", command.apply)("before", command.before);
}

void fields(command::ClearConflicts& command, auto&& field) {
    field("apply", command.apply)("through", command.through);
}

void fields(command::ReadHistory& command, auto&& field) {
    field("from", command.from)("to", command.to)("points", command.points);
}

void fields(Receipt& receipt, auto&& field) {
    field("batch", receipt.batch)("count", receipt.count);
}

void fields(MailboxPage& mail, auto&& field) {
    field("lines", mail.lines)("receipt", mail.receipt)("waiting", mail.waiting);
}

void fields(QueuedMessage& message, auto&& field) {
    field("stream", message.stream)("origin", message.origin)("scn", message.scn)("time", message.time);
    field("captured", message.captured)("kind", message.kind)("table", message.table);
    field("line", message.line)("cut", message.cut)("held_for", message.heldFor);
}

void fields(QueuePage& page, auto&& field) {
    field("messages", page.messages)("more", page.more);
}

void fields(command::Enqueue& command, auto&& field) {
    field("queue", command.queue)("batch", command.batch)("tag", command.tag);
}

void fields(command::Dequeue& command, auto&& field) {
    field("client", command.client)("most", command.most);
}

void fields(command::Acknowledge& command, auto&& field) {
    field("client", command.client)("receipt", command.receipt);
}

void fields(command::BrowseQueue& command, auto&& field) {
    field("queue", command.queue)("skip", command.skip)("count", command.count);
}

void fields(RowDifference& row, auto&& field) {
    field("table", row.table)("kind", row.kind)("key", row.key)("expected", row.expected)("found", row.found);
    field("differing", row.differing)("repaired", row.repaired);
}

void fields(ComparisonReport& report, auto&& field) {
    field("phase", report.phase)("fraction", report.fraction)("tables", report.tables)("rows", report.rows);
    field("unsettled", report.unsettled)("total", report.total)("repaired", report.repaired);
    field("notices", report.notices)("differences", report.differences);
}

void fields(CaptureAnswer& answer, auto&& field) {
    field("ready", answer.ready)("piece", answer.piece)("size", answer.size);
}

void fields(command::Compare& command, auto&& field) {
    field("apply", command.apply)("job", command.job)("action", command.action)("repair", command.repair);
    field("tables", command.tables)("from", command.from);
}

void fields(command::ConsultCapture& command, auto&& field) {
    field("capture", command.capture)("job", command.job)("step", command.step);
    field("question", command.question)("offset", command.offset);
}

void fields(command::Rewind& command, auto&& field) {
    field("stream", command.stream)("scn", command.scn);
}

void fields(command::SetSplit& command, auto&& field) {
    field("propagation", command.propagation)("split", command.split);
}

void fields(command::Deploy& command, auto&& field) {
    field("site", command.site)("text", command.text)("discard", command.discard);
}

void fields(command::Reload& command, auto&& field) {
    field("discard", command.discard);
}

void fields(Undelivered& held, auto&& field) {
    field("from", held.from)("to", held.to)("messages", held.messages)("errors", held.errors);
    field("at_origin", held.atOrigin)("current", held.current)("latest", held.latest)("delivered", held.delivered);
}

void fields(command::Drain& command, auto&& field) {
    field("site", command.site)("node", command.node);
}

void fields(command::Release& command, auto&& field) {
    field("site", command.site)("node", command.node);
}

void fields(command::ListTables& command, auto&& field) {
    field("element", command.element);
}

} // namespace redoweave::control
