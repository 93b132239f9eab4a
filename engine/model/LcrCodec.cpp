#include "engine/model/LcrCodec.h"

#include "engine/model/NativeCodec.h"

namespace redoweave {
namespace {

enum ShapeFlag : std::uint8_t { HasRowids = 1, Partial = 2, HasSchema = 4, HasForms = 8, HasVersion = 16 };
enum ChangeFlag : std::uint8_t { NeedsCopy = 1, Emptied = 2, Unfollowed = 4 };
enum class Presence : std::uint8_t { Absent, Plain, WithNative, WithVersion };

void encodeColumns(ByteWriter& out, const std::vector<std::size_t>& columns) {
    out.number(columns.size());
    for (const std::size_t column : columns) {
        out.number(column);
    }
}

std::vector<std::size_t> decodeColumns(ByteReader& in, std::size_t limit) {
    std::vector<std::size_t> columns(in.count());
    for (std::size_t& column : columns) {
        column = in.index(limit);
    }
    return columns;
}

void encodeObject(ByteWriter& out, const std::optional<SchemaObject>& object) {
    if (!object) {
        out.byte(static_cast<std::uint8_t>(Presence::Absent));
        return;
    }
    const bool native = object->native || !object->schema.empty();
    const Presence plain = object->sqliteVersion != 0 ? Presence::WithVersion : Presence::Plain;
    out.byte(static_cast<std::uint8_t>(native && plain == Presence::Plain ? Presence::WithNative : plain));
    out.byte(static_cast<std::uint8_t>(object->type));
    out.text(object->name);
    out.text(object->table);
    out.text(object->sql);
    out.number(object->columns.size());
    for (const Column& column : object->columns) {
        out.text(column.name);
        out.text(column.type);
        out.byte(column.notNull ? 1 : 0);
        out.byte(column.generated ? 1 : 0);
        out.text(column.defaultSql);
        out.text(column.sql);
    }
    out.texts(object->key);
    out.texts(object->uses);
    out.text(object->owner);
    out.text(object->originName);
    if (object->sqliteVersion != 0) {
        out.text(object->schema);
        out.number(object->sqliteVersion);
    } else if (native) {
        out.text(object->schema);
        encode(out, object->native);
        for (const Column& column : object->columns) {
            encode(out, column.native);
        }
    }
}

std::optional<SchemaObject> decodeObject(ByteReader& in) {
    const Presence presence = in.choice(Presence::WithVersion);
    if (presence == Presence::Absent) {
        return std::nullopt;
    }
    SchemaObject object;
    object.type = in.choice(ObjectType::Trigger);
    object.name = in.text();
    object.table = in.text();
    object.sql = in.text();
    object.columns.resize(in.count());
    for (Column& column : object.columns) {
        column.name = in.text();
        column.type = in.text();
        column.notNull = in.flag();
        column.generated = in.flag();
        column.defaultSql = in.text();
        column.sql = in.text();
    }
    object.key = in.texts();
    object.uses = in.texts();
    object.owner = in.text();
    object.originName = in.text();
    if (presence == Presence::WithVersion) {
        object.schema = in.text();
        object.sqliteVersion = static_cast<std::uint32_t>(in.number());
    } else if (presence == Presence::WithNative) {
        object.schema = in.text();
        object.native = decodeNativeObject(in);
        for (Column& column : object.columns) {
            column.native = decodeNativeColumn(in);
        }
    }
    return object;
}

} // namespace

void encode(ByteWriter& out, const Value& value) {
    encodeValues(out, 1, [&](std::size_t /*index*/) -> const Value& { return value; });
}

void encode(ByteWriter& out, const TableShape& shape) {
    out.text(shape.name());
    out.texts(shape.columns());
    encodeColumns(out, shape.key());
    out.number(shape.uniques().size());
    for (const std::vector<std::size_t>& unique : shape.uniques()) {
        encodeColumns(out, unique);
    }
    out.byte(static_cast<std::uint8_t>((shape.hasRowids() ? HasRowids : 0) | (shape.traits().partial ? Partial : 0) |
                                       (shape.traits().schema.empty() ? 0 : HasSchema) |
                                       (shape.traits().forms.empty() ? 0 : HasForms) |
                                       (shape.traits().sqliteVersion == 0 ? 0 : HasVersion)));
    if (shape.traits().partial) {
        out.number(shape.traits().oldOnly);
    }
    for (const Comparison& comparison : shape.traits().comparisons) {
        out.byte(static_cast<std::uint8_t>(comparison.affinity));
        out.byte(static_cast<std::uint8_t>(comparison.collation));
    }
    out.text(shape.traits().owner);
    out.text(shape.traits().originName);
    if (!shape.traits().schema.empty()) {
        out.text(shape.traits().schema);
    }
    for (const ValueForm form : shape.traits().forms) {
        out.byte(static_cast<std::uint8_t>(form));
    }
    if (shape.traits().sqliteVersion != 0) {
        out.number(shape.traits().sqliteVersion);
    }
}

TableShape decodeShape(ByteReader& in) {
    std::string name(in.text());
    std::vector<std::string> columns = in.texts();
    std::vector<std::size_t> key = decodeColumns(in, columns.size());
    std::vector<std::vector<std::size_t>> uniques(in.count());
    for (std::vector<std::size_t>& unique : uniques) {
        unique = decodeColumns(in, columns.size());
    }
    const std::uint8_t flags = in.byte();
    const bool hasRowids = (flags & HasRowids) != 0;
    TableTraits traits{std::vector<Comparison>(columns.size())};
    traits.partial = (flags & Partial) != 0;
    traits.oldOnly = traits.partial ? in.index(columns.size() + 1) : 0;
    for (Comparison& comparison : traits.comparisons) {
        comparison = {in.choice(Affinity::Numeric), in.choice(Collation::RightTrim)};
    }
    traits.owner = in.text();
    traits.originName = in.text();
    traits.schema = (flags & HasSchema) != 0 ? in.text() : "";
    traits.forms.resize((flags & HasForms) != 0 ? columns.size() : 0);
    for (ValueForm& form : traits.forms) {
        form = in.choice(ValueForm::Opaque);
    }
    traits.sqliteVersion = (flags & HasVersion) != 0 ? static_cast<std::uint32_t>(in.number()) : 0;
    return {std::move(name), std::move(columns), std::move(key), std::move(uniques), hasRowids, std::move(traits)};
}

bool sameDefinition(const SchemaObject& left, const SchemaObject& right) {
    ByteWriter one;
    ByteWriter other;
    encodeObject(one, left);
    encodeObject(other, right);
    return one.view() == other.view();
}

void encode(ByteWriter& out, const SchemaChange& change) {
    encodeObject(out, change.before);
    encodeObject(out, change.after);
    out.byte(static_cast<std::uint8_t>((change.needsCopy ? NeedsCopy : 0) | (change.emptied ? Emptied : 0) |
                                       (change.unfollowed ? Unfollowed : 0)));
    if (change.unfollowed) {
        out.text(change.unfollowed->code);
        out.texts(change.unfollowed->arguments);
    }
    for (const std::optional<std::size_t>& source : change.columnSources) {
        out.number(source ? *source + 1 : 0);
    }
}

SchemaChange decodeSchemaChange(ByteReader& in) {
    SchemaChange change;
    change.before = decodeObject(in);
    change.after = decodeObject(in);
    const std::uint8_t flags = in.byte();
    change.needsCopy = (flags & NeedsCopy) != 0;
    change.emptied = (flags & Emptied) != 0 && change.before;
    if ((flags & Unfollowed) != 0) {
        change.unfollowed = Notice{std::string(in.text()), in.texts()};
    }
    if (!change.before && !change.after) {
        ByteReader::fail();
    }
    if (change.before && change.after) {
        change.columnSources.resize(change.after->columns.size());
        for (std::optional<std::size_t>& source : change.columnSources) {
            if (const std::size_t number = in.index(change.before->columns.size() + 1); number > 0) {
                source = number - 1;
            }
        }
    }
    return change;
}

void encode(ByteWriter& out, const CounterChange& change) {
    out.byte(static_cast<std::uint8_t>(change.type));
    out.text(change.table);
    out.signedNumber(change.before);
    out.signedNumber(change.after);
}

CounterChange decodeCounterChange(ByteReader& in) {
    return {in.choice(CounterType::Gap), std::string(in.text()), in.signedNumber(), in.signedNumber()};
}

void encode(ByteWriter& out, const Message& message) {
    out.byte(static_cast<std::uint8_t>(message.kind));
    out.text(message.body);
    if (message.kind == PayloadKind::File) {
        out.text(message.file.directory);
        out.text(message.file.name);
        out.number(message.file.size);
        out.number(message.file.offset);
        out.fixed(message.file.checksum);
    }
}

Message decodeMessage(ByteReader& in) {
    Message message{in.choice(PayloadKind::File), in.text()};
    if (message.kind == PayloadKind::File) {
        message.file = {std::string(in.text()), std::string(in.text()), in.number(), in.number(), in.fixed()};
    }
    return message;
}

void encode(ByteWriter& out, const TransactionHeader& header) {
    out.number(header.scn);
    out.time(header.time);
    out.text(header.tag);
    out.texts(header.path);
    out.byte(header.copied ? 1 : 0);
    out.number(header.applied.size());
    for (const auto& [stream, scn] : header.applied) {
        out.fixed(stream);
        out.number(scn);
    }
}

TransactionHeader decodeTransactionHeader(ByteReader& in) {
    TransactionHeader header{in.number(), in.time(), std::string(in.text()), in.texts(), in.flag()};
    for (std::size_t left = in.count(); left > 0; --left) {
        const StreamId stream = in.fixed();
        header.applied[stream] = in.number();
    }
    return header;
}

} // namespace redoweave
