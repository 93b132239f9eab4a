#include "engine/base/Sqlite.h"
#include "engine/messages/MessageLines.h"
#include "engine/model/ValueText.h"

#include <array>
#include <cmath>

namespace redoweave {
namespace {

/// Formats an LCR as a line of JSON. Each value is cut to `longest` bytes, since a line that long can show no more.
class LineWriter {
public:
    explicit LineWriter(std::size_t longest) : m_longest(longest) {}

    [[nodiscard]] std::string of(const RowChange& change) const {
        const std::size_t given = change.after.size() - std::min(change.after.size(), change.table->traits().oldOnly);
        return heading(change.table->name(), nameOf(change.operation)) +
               row(",\"old\":", change, change.before, change.before.size()) +
               row(",\"new\":", change, change.after, given) + "}}";
    }

    [[nodiscard]] std::string of(const SchemaChange& change) const {
        constexpr std::array drops{"DROP TABLE ", "DROP TABLE ", "DROP INDEX ", "DROP VIEW ", "DROP TRIGGER "};
        const std::string sql =
            change.after ? change.after->sql
                         : drops.at(static_cast<std::size_t>(change.before->type)) + sql::quoted(change.before->name);
        return heading(tableOf(change), "ddl") + ",\"sql\":" + text(sql) + "}}";
    }

    [[nodiscard]] std::string of(const CounterChange& change) const { return heading(change.table, "counter") + "}}"; }

    [[nodiscard]] std::string of(const Message& message) const {
        switch (message.kind) {
        case PayloadKind::File:
            return R"({"file":{"directory":)" + text(message.file.directory) + ",\"name\":" + text(message.file.name) +
                   "}}";
        case PayloadKind::Bytes:
            return spelledOut("bytes", message.body);
        default:
            return "{\"payload\":" +
                   (message.kind == PayloadKind::Text ? text(message.body)
                                                      : std::string(message.body.substr(0, m_longest))) +
                   "}";
        }
    }

private:
    [[nodiscard]] std::string text(std::string_view bytes) const { return jsonString(bytes.substr(0, m_longest)); }

    [[nodiscard]] std::string spelledOut(const std::string& kind, std::string_view bytes) const {
        return "{\"" + kind + "\":\"" + hexOf(bytes.substr(0, m_longest)) + "\"}";
    }

    [[nodiscard]] std::string heading(const std::string& table, const std::string& operation) const {
        return R"({"lcr":{"table":)" + text(table) + R"(,"operation":")" + operation + "\"";
    }

    [[nodiscard]] std::string value(const Value& value) const {
        switch (value.type) {
        case ValueType::Integer:
            return std::to_string(value.integer);
        case ValueType::Real:
            return std::isfinite(value.real) ? digitsOf(value.real) : R"({"real":")" + digitsOf(value.real) + "\"}";
        case ValueType::Text:
            return isUtf8(value.bytes) ? text(value.bytes) : spelledOut("text", value.bytes);
        case ValueType::Text16:
            return spelledOut("text16", value.bytes);
        case ValueType::Blob:
            return spelledOut("blob", value.bytes);
        default:
            return "null";
        }
    }

    [[nodiscard]] std::string row(const char* key, const RowChange& change, const Row& values,
                                  std::size_t count) const {
        std::string members;
        for (std::size_t i = 0; i < count; ++i) {
            if (values[i].known()) {
                members.append(members.empty() ? "" : ",")
                    .append(text(change.table->columns()[i]))
                    .append(":")
                    .append(value(values[i]));
            }
        }
        return values.empty() ? "" : key + ("{" + members + "}");
    }

    std::size_t m_longest;
};

std::string written(const Lcr& lcr, std::size_t longest) {
    return std::visit([&](const auto& one) { return LineWriter(longest).of(one); }, lcr);
}

} // namespace

std::string lineOf(const Lcr& lcr) {
    return written(lcr, std::string::npos);
}

std::string beginningOfLine(const Lcr& lcr, std::size_t longest) {
    const std::string line = written(lcr, longest).substr(0, longest);
    return line.substr(0, validUtf8Length(line));
}

} // namespace redoweave
