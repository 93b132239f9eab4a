#include "tests/engine/backends/sqlite/Text.h"

#include "engine/base/Bytes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace redoweave::test {
namespace {

const std::string applicationObjects =
    " FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' AND name NOT GLOB '_redoweave*'";

std::string bytesText(const char* prefix, std::string_view bytes) {
    if (bytes.size() > 40) {
        return fmt::format("{}[{} bytes #{:x}]", prefix, bytes.size(), hashOf(bytes));
    }
    std::string text = std::string(prefix) + "'";
    for (const char c : bytes) {
        if (c < ' ' || c > '~' || c == '\\' || c == '\'') {
            text += fmt::format("\\{:02x}", static_cast<std::uint8_t>(c));
        } else {
            text += c;
        }
    }
    return text + "'";
}

std::string rowText(const RowChange& change) {
    constexpr std::array verbs{"insert ", "update ", "delete "};
    return verbs.at(static_cast<std::size_t>(change.operation)) + change.table->name() + textOf(change.before) +
           (change.operation == Operation::Update ? " to " : "") + textOf(change.after);
}

/// An altered table's columns are shown as "kept", "old>new" or "+added".
std::string schemaText(const SchemaChange& change) {
    if (!change.before || !change.after) {
        constexpr std::array types{"table ", "virtual table ", "index ", "view ", "trigger "};
        const SchemaObject& object = change.after ? *change.after : *change.before;
        return std::string(change.after ? "create " : "drop ") + types.at(static_cast<std::size_t>(object.type)) +
               object.name;
    }
    Lines columns;
    for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
        const std::string& name = change.after->columns[i].name;
        const std::string old = change.columnSources[i] ? change.before->columns[*change.columnSources[i]].name : "";
        columns.push_back(old == name ? name : fmt::format("{}{}{}", old, old.empty() ? '+' : '>', name));
    }
    return fmt::format("alter {} to {}({})", change.before->name, change.after->name, joined(columns, ","));
}

} // namespace

std::string textOf(const Value& value) {
    switch (value.type) {
    case ValueType::Null:
        return "NULL";
    case ValueType::Integer:
        return std::to_string(value.integer);
    case ValueType::Real:
        return fmt::format("{}r", value.real);
    case ValueType::Text:
        return bytesText("", value.bytes);
    case ValueType::Blob:
        return bytesText("b", value.bytes);
    case ValueType::Text16:
        return bytesText("u", value.bytes);
    default:
        return value.type == ValueType::Unchanged ? "same" : "unlogged";
    }
}

std::string textOf(const Row& row) {
    std::string text;
    for (const Value& value : row) {
        text += text.empty() ? '(' : ',';
        text += textOf(value);
    }
    return text.empty() ? text : text + ")";
}

std::string textOf(const Lcr& lcr) {
    if (const auto* counter = std::get_if<CounterChange>(&lcr)) {
        constexpr std::array types{"sequence of ", "user version", "application id"};
        return fmt::format("{}{} {} to {}", types.at(static_cast<std::size_t>(counter->type)), counter->table,
                           counter->before, counter->after);
    }
    if (const auto* message = std::get_if<Message>(&lcr)) {
        const FilePart& file = message->file;
        return fmt::format("message {} {} {} {} {} {} {}", static_cast<int>(message->kind),
                           bytesText("", message->body), file.directory, file.name, file.size, file.offset,
                           file.checksum);
    }
    const auto* row = std::get_if<RowChange>(&lcr);
    return row != nullptr ? rowText(*row) : schemaText(std::get<SchemaChange>(lcr));
}

std::string joined(const Lines& lines, std::string_view separator) {
    std::string text;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        text.append(i > 0 ? separator : "").append(lines[i]);
    }
    return text;
}

Lines listOf(sql::Database& database, const std::string& query) {
    Lines lines;
    for (sql::Statement rows = database.prepare(query); rows.step();) {
        lines.emplace_back(rows.text(0));
    }
    return lines;
}

Lines rowsIn(sql::Database& database) {
    Lines lines;
    sql::Statement columns = database.prepare("SELECT name FROM pragma_table_xinfo(?) WHERE hidden = 0");
    for (const std::string& table :
         listOf(database, "SELECT name" + applicationObjects + " AND type = 'table' AND rootpage > 0")) {
        Lines names;
        for (columns.with(table); columns.step();) {
            names.push_back(sql::quoted(columns.text(0)));
        }
        lines.push_back(table + " has " + joined(names, ","));
        Row row(names.size());
        for (auto rows =
                 database.prepare(fmt::format("SELECT {} FROM {} NOT INDEXED", joined(names, ","), sql::quoted(table)));
             rows.step();) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                row[i] = rows.value(static_cast<int>(i));
            }
            lines.push_back(table + textOf(row));
        }
    }
    return lines;
}

Lines objectsIn(sql::Database& database) {
    Lines lines = listOf(database, "SELECT printf('%s/%s/%s/%s', type, name, tbl_name, sql)" + applicationObjects);
    for (std::string& line : lines) {
        std::erase_if(line, [](char c) { return std::string_view(" \n\"`[]").find(c) != std::string_view::npos; });
    }
    lines.push_back("user version " + database.text("PRAGMA user_version"));
    lines.push_back("application id " + database.text("PRAGMA application_id"));
    return lines;
}

std::map<std::string, std::int64_t> sequencesIn(sql::Database& database) {
    std::map<std::string, std::int64_t> sequences;
    if (database.integer("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'") != 0) {
        for (auto rows = database.prepare(
                 "SELECT name, seq FROM sqlite_sequence WHERE seq != 0 AND name NOT GLOB '_redoweave*'");
             rows.step();) {
            sequences[std::string(rows.text(0))] = rows.integer(1);
        }
    }
    return sequences;
}

std::string difference(Lines found, Lines expected) {
    std::sort(found.begin(), found.end());
    std::sort(expected.begin(), expected.end());
    const auto onlyIn = [](const Lines& these, const Lines& others, const std::string& label) {
        Lines lines;
        std::set_difference(these.begin(), these.end(), others.begin(), others.end(), std::back_inserter(lines));
        lines.resize(std::min<std::size_t>(lines.size(), 3));
        return lines.empty() ? "" : label + joined(lines, label);
    };
    return onlyIn(found, expected, "\nextra: ") + onlyIn(expected, found, "\nmissing: ");
}

} // namespace redoweave::test
