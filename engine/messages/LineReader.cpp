#include "engine/api/ChangeValues.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Messages.h"
#include "engine/messages/FileTransfer.h"
#include "engine/messages/JsonLine.h"
#include "engine/messages/MessageLines.h"
#include "engine/messages/Payloads.h"
#include "engine/topology/Spelling.h"

#include <deque>
#include <set>

namespace redoweave {
namespace {

using Type = JsonNode::Type;
using Form = LoggedValue::Form;

/// The members of a JSON object. The constructor throws Error for an unknown or repeated key.
class JsonMembers {
public:
    JsonMembers(const JsonNode& object, const std::vector<std::string>& known) : m_object(object) {
        for (const JsonNode& member : object.children) {
            if (!contains(known, member.key) || !m_members.emplace(member.key, &member).second) {
                throw Error(notices::messageKeyWrong(object.key, member.key, joined(known)));
            }
        }
    }

    /// Null if the member is absent or is JSON's null.
    [[nodiscard]] const JsonNode* find(const std::string& key) const {
        const auto found = m_members.find(key);
        return found != m_members.end() && found->second->type != Type::Null ? found->second : nullptr;
    }

    [[nodiscard]] const std::string& name(const std::string& key) const {
        const JsonNode* member = find(key);
        if (member == nullptr || member->type != Type::String || member->text.empty() ||
            member->text.find('\0') != std::string::npos) {
            throw Error(notices::messageNeedsName(m_object.key, key));
        }
        return member->text;
    }

private:
    const JsonNode& m_object;
    std::map<std::string, const JsonNode*> m_members;
};

/// Reads a value that JSON cannot express, and that is written as an object naming its kind, such as {"blob": "00ff"}.
std::optional<Value> spelledOut(const JsonNode& member, std::string& bytes) {
    if (member.type != Type::String) {
        return std::nullopt;
    }
    if (member.key == "real") {
        return valueOf({{}, Form::Real, member.text}, bytes);
    }
    std::optional<Value> value = valueOf({{}, member.key == "text" ? Form::RawText : Form::Blob, member.text}, bytes);
    if (value && member.key == "text16" && bytes.starts_with("\xff\xfe") && bytes.size() % 2 == 0) {
        return Value{ValueType::Text16, 0, 0, value->bytes};
    }
    return member.key == "text" || member.key == "blob" ? value : std::nullopt;
}

Value columnValue(const JsonNode& column, std::string& bytes) {
    std::optional<Value> value;
    switch (column.type) {
    case Type::Null:
        return {};
    case Type::Boolean:
        return Value::ofInteger(column.text == "true" ? 1 : 0);
    case Type::String:
        return Value::ofText(column.text);
    case Type::Integer:
    case Type::Real:
        value = valueOf({{}, column.type == Type::Integer ? Form::Integer : Form::Real, column.text}, bytes);
        return value ? *value : throw Error(notices::numberTooLarge(column.text.substr(0, 40)));
    default:
        value = column.children.size() == 1 ? spelledOut(column.children.front(), bytes) : std::nullopt;
        return value ? *value : throw Error(notices::lcrValueWrong(column.key));
    }
}

/// The columns of a user's LCR: those of its new row, and then those that only its old one has.
class LcrColumns {
public:
    void take(const JsonNode& row, Row& values) {
        std::set<std::size_t> seen;
        for (const JsonNode& column : row.children) {
            const auto [place, isNew] = m_places.try_emplace(sql::folded(column.key), names.size());
            if (!seen.insert(place->second).second || column.key.find('\0') != std::string::npos) {
                throw Error(notices::lcrColumnWrong(column.key));
            }
            if (isNew) {
                names.push_back(column.key);
            }
            if (names.size() > mostColumns) {
                throw Error(notices::lcrTooWide(mostColumns));
            }
            values.resize(names.size(), Value{ValueType::NotLogged});
            values[place->second] = columnValue(column, m_bytes.emplace_back());
        }
    }

    std::vector<std::string> names;

private:
    std::map<std::string, std::size_t> m_places;
    std::deque<std::string> m_bytes;
};

Operation operationNamed(const std::string& name) {
    std::vector<std::string> known;
    for (const Operation operation : {Operation::Insert, Operation::Update, Operation::Delete}) {
        if (sql::sameName(name, known.emplace_back(nameOf(operation)))) {
            return operation;
        }
    }
    throw Error(notices::lcrOperationWrong(name, joined(known)));
}

void readLcr(const JsonNode& lcr, ChangeSink& sink) {
    const JsonMembers members(lcr, {"table", "operation", "old", "new"});
    const std::string& table = members.name("table");
    if (sql::fits(table, "_redoweave*") || sql::fits(table, "sqlite_*")) {
        throw Error(notices::reservedName(table));
    }
    RowChange change{operationNamed(members.name("operation"))};
    LcrColumns columns;
    const auto take = [&](const char* key, bool wanted, Row& values) {
        const JsonNode* row = members.find(key);
        if (wanted && (row == nullptr || row->children.empty())) {
            throw Error(notices::lcrNeedsRow(nameOf(change.operation), key));
        }
        if (wanted) {
            columns.take(*row, values);
        } else if (row != nullptr && (row->type != Type::Object || !row->children.empty())) {
            throw Error(notices::messageKeyWrong(nameOf(change.operation), key,
                                                 change.operation == Operation::Insert ? "table, operation, new"
                                                                                       : "table, operation, old"));
        }
    };
    take("new", change.operation != Operation::Delete, change.after);
    take("old", change.operation != Operation::Insert, change.before);

    TableTraits traits{.partial = true};
    if (change.operation == Operation::Update) {
        traits.oldOnly = change.before.size() - change.after.size();
        change.after.insert(change.after.end(), change.before.end() - static_cast<std::ptrdiff_t>(traits.oldOnly),
                            change.before.end());
    }
    const TableShape shape(table, std::move(columns.names), {}, {}, false, std::move(traits));
    change.table = &shape;
    sink.add(change);
}

} // namespace

void readMessageLine(std::string_view line, const QueueSpec& queue, const MessageDirectories& folders,
                     ChangeSink& sink) {
    const JsonNode root = parseJsonLine(line);
    if (root.children.size() != 1) {
        throw Error(notices::notAMessage());
    }
    const JsonNode& content = root.children.front();
    const auto admit = [&](const Lcr& lcr) { requirePayload(lcr, queue.name, queue.limits.payload); };
    if (content.key == "lcr") {
        admit(RowChange());
        readLcr(content, sink);
    } else if (content.key == "file") {
        admit(Message{PayloadKind::File});
        const JsonMembers members(content, {"directory", "name"});
        sendFile(folders, members.name("directory"), members.name("name"), sink);
    } else if (content.key == "bytes") {
        std::string bytes;
        if (content.type != Type::String || !valueOf({{}, Form::Blob, content.text}, bytes)) {
            throw Error(notices::bytesExpected(content.key));
        }
        admit(Message{PayloadKind::Bytes});
        sink.addMessage({PayloadKind::Bytes, bytes});
    } else if (content.key == "payload") {
        const Message message{content.type == Type::String ? PayloadKind::Text : PayloadKind::Json, content.text};
        admit(message);
        sink.addMessage(message);
    } else {
        throw Error(notices::notAMessage());
    }
}

} // namespace redoweave
