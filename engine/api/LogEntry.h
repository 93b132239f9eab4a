#pragma once

#include "engine/model/Stream.h"

namespace redoweave {

/// Which old values the log browser shows. It can show no more than the capture kept.
enum class LogLevel { None, Key, All };

/// One column's value as text, for display and editing: a number's digits, valid UTF-8, or else bytes in hexadecimal.
struct LoggedValue {
    enum class Form { Null, Integer, Real, Text, Blob, RawText };

    std::string column;
    Form form = Form::Null;
    std::string text;

    void fields(auto& field) { field("column", column)("form", form)("text", text); }
};

/// One captured change as the log browser shows it, with SQL to redo and undo it.
struct LogEntry {
    Scn scn = 0;
    Time time;
    std::string table;
    std::string operation; ///< "insert", "update", "delete" or "ddl".
    std::vector<LoggedValue> where;
    std::string redo;                ///< One or more statements, without the last semicolon.
    std::optional<std::string> undo; ///< Absent where the old values that it needs were not logged.
    std::vector<LoggedValue> key;    ///< The resulting row's key, or all its values if the table has no key.

    void fields(auto& field) {
        field("scn", scn)("time", time)("table", table)("operation", operation)("where", where)("redo", redo);
        field("undo", undo)("key", key);
    }
};

struct LogPage {
    std::vector<LogEntry> entries; ///< May be empty although more follow.
    Position next;                 ///< Where the next read starts, now or when more has been captured.
    Scn end = 0;                   ///< The capture's latest SCN. There is more while `next.scn` is less.

    void fields(auto& field) { field("entries", entries)("next", next)("end", end); }
};

} // namespace redoweave
