#include "engine/model/LcrCodec.h"

#include "engine/base/MemberCoding.h"

namespace redoweave {

void members(auto& io, Prerequisite& need) {
    code(io, UpTo{need.kind, Prerequisite::Kind::Sequence}, need.schema, need.name, need.sql, need.labels);
}

void members(auto& io, NativeColumn& column) {
    code(io, column.type, column.collation, column.defaultSql, column.identity, column.sequence, column.fill,
         column.needs);
}

void members(auto& io, GeneratedColumn& column) {
    code(io, column.name, column.position, column.native, column.stored);
}

void members(auto& io, Partition& partition) {
    code(io, partition.id, partition.parent, partition.schema, partition.name, partition.bound, partition.partitioning);
}

void members(auto& io, NativeObject& object) {
    code(io, UpTo{object.kind, NativeObject::Kind::Constraint}, object.definition, object.keyName, object.keyTiming,
         object.generated, object.partitions);
}

namespace {

enum ShapeFlag : std::uint8_t {
    HasRowids = 1,
    Partial = 2,
    HasSchema = 4,
    HasForms = 8,
    HasVersion = 16,
    HasAncestry = 32
};
enum ChangeFlag : std::uint16_t {
    NeedsCopy = 1,
    Emptied = 2,
    Unfollowed = 4,
    Rebuilt = 8,
    Superseded = 16,
    KeepsRows = 32,
    Restamped = 64,
    Withheld = 128,
    Relabelled = 256,
    WithAncestries = 512
};
constexpr unsigned hasFormerNames = 64; // Added to a counter's kind.
enum class Presence : std::uint8_t { Absent, Plain, WithNative, WithVersion };

std::vector<std::size_t> decodeColumns(ByteReader& in, std::size_t limit) {
    std::vector<std::size_t> columns(in.count());
    for (std::size_t& column : columns) {
        column = in.index(limit);
    }
    return columns;
}

void codeObject(auto& io, Presence presence, SchemaObject& object) {
    code(io, UpTo{object.type, ObjectType::Trigger}, object.name, object.table, object.sql, object.columns, object.key,
         object.uses, object.owner, object.originName);
    if (presence == Presence::WithVersion) {
        code(io, object.schema, object.sqliteVersion);
    } else if (presence == Presence::WithNative) {
        code(io, object.schema, object.native);
        for (Column& column : object.columns) {
            code(io, column.native);
        }
    }
}

} // namespace

void members(auto& io, Column& column) {
    code(io, column.name, column.type, column.notNull, column.generated, column.defaultSql, column.sql);
}

void members(auto& io, LabelRename& label) {
    code(io, label.type, label.from, label.to);
}

void members(auto& io, std::optional<SchemaObject>& object) {
    Presence presence = Presence::Absent;
    if (object) {
        const bool native = object->native || !object->schema.empty();
        presence = object->sqliteVersion != 0 ? Presence::WithVersion : native ? Presence::WithNative : Presence::Plain;
    }
    code(io, UpTo{presence, Presence::WithVersion});
    if (presence != Presence::Absent) {
        codeObject(io, presence, object ? *object : object.emplace());
    }
}

void encode(ByteWriter& out, const Value& value) {
    encodeValues(out, 1, [&](std::size_t /*index*/) -> const Value& { return value; });
}

void encode(ByteWriter& out, const TableShape& shape) {
    const TableTraits& traits = shape.traits();
    code(out, shape.name(), shape.columns(), shape.key(), shape.uniques());
    out.byte(static_cast<std::uint8_t>((shape.hasRowids() ? HasRowids : 0) | (traits.partial ? Partial : 0) |
                                       (traits.schema.empty() ? 0 : HasSchema) | (traits.forms.empty() ? 0 : HasForms) |
                                       (traits.sqliteVersion == 0 ? 0 : HasVersion) |
                                       (traits.ancestry.empty() ? 0 : HasAncestry)));
    if (traits.partial) {
        out.number(traits.oldOnly);
    }
    for (const ColumnComparison& comparison : traits.comparisons) {
        out.byte(static_cast<std::uint8_t>(comparison.affinity));
        out.byte(static_cast<std::uint8_t>(comparison.collation));
    }
    code(out, traits.owner, traits.originName);
    if (!traits.schema.empty()) {
        out.text(traits.schema);
    }
    for (const ValueForm form : traits.forms) {
        out.byte(static_cast<std::uint8_t>(form));
    }
    if (traits.sqliteVersion != 0) {
        out.number(traits.sqliteVersion);
    }
    if (!traits.ancestry.empty()) {
        encode(out, traits.ancestry);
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
    TableTraits traits{std::vector<ColumnComparison>(columns.size())};
    traits.partial = (flags & Partial) != 0;
    traits.oldOnly = traits.partial ? in.index(columns.size() + 1) : 0;
    for (ColumnComparison& comparison : traits.comparisons) {
        comparison = {in.choice(Affinity::Numeric), in.choice(Collation::RightTrim)};
    }
    code(in, traits.owner, traits.originName);
    traits.schema = (flags & HasSchema) != 0 ? in.text() : "";
    traits.forms.resize((flags & HasForms) != 0 ? columns.size() : 0);
    for (ValueForm& form : traits.forms) {
        form = in.choice(ValueForm::Opaque);
    }
    traits.sqliteVersion = (flags & HasVersion) != 0 ? static_cast<std::uint32_t>(in.number()) : 0;
    traits.ancestry = (flags & HasAncestry) != 0 ? decodeAncestry(in) : Ancestry();
    return {std::move(name), std::move(columns), std::move(key), std::move(uniques), hasRowids, std::move(traits)};
}

bool sameDefinition(const SchemaObject& left, const SchemaObject& right) {
    ByteWriter one;
    ByteWriter other;
    code(one, std::optional(left));
    code(other, std::optional(right));
    return one.view() == other.view();
}

void encode(ByteWriter& out, const SchemaChange& change) {
    code(out, change.before, change.after);
    const bool ancestries =
        (change.before && !change.before->ancestry.empty()) || (change.after && !change.after->ancestry.empty());
    const auto flag = [](bool set, ChangeFlag which) { return set ? unsigned{which} : 0U; };
    out.number(flag(change.needsCopy, NeedsCopy) | flag(change.emptied, Emptied) |
               flag(change.unfollowed.has_value(), Unfollowed) | flag(change.rebuilt, Rebuilt) |
               flag(change.superseded, Superseded) | flag(change.keepsRows, KeepsRows) |
               flag(change.restamped, Restamped) | flag(change.withheld.has_value(), Withheld) |
               flag(!change.relabelled.empty(), Relabelled) | flag(ancestries, WithAncestries));
    for (const std::optional<Notice>* notice : {&change.unfollowed, &change.withheld}) {
        if (*notice) {
            code(out, **notice);
        }
    }
    if (!change.relabelled.empty()) {
        code(out, change.relabelled);
    }
    for (const std::optional<SchemaObject>* object : {&change.before, &change.after}) {
        if (ancestries && *object) {
            encode(out, (*object)->ancestry);
        }
    }
    for (const std::optional<std::size_t>& source : change.columnSources) {
        out.number(source ? *source + 1 : 0);
    }
}

SchemaChange decodeSchemaChange(ByteReader& in) {
    SchemaChange change;
    code(in, change.before, change.after);
    const auto has = [flags = in.number()](ChangeFlag flag) { return (flags & flag) != 0; };
    change.needsCopy = has(NeedsCopy);
    change.emptied = has(Emptied) && change.before;
    change.rebuilt = has(Rebuilt);
    change.superseded = has(Superseded);
    change.keepsRows = has(KeepsRows);
    change.restamped = has(Restamped) && change.before && change.after;
    if (has(Unfollowed)) {
        change.unfollowed = Notice{std::string(in.text()), in.texts()};
    }
    if (has(Withheld)) {
        change.withheld = Notice{std::string(in.text()), in.texts()};
    }
    if (has(Relabelled)) {
        code(in, change.relabelled);
    }
    for (std::optional<SchemaObject>* object : {&change.before, &change.after}) {
        if (has(WithAncestries) && *object) {
            (*object)->ancestry = decodeAncestry(in);
        }
    }
    ByteReader::failIf(!change.before && !change.after);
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
    out.byte(static_cast<std::uint8_t>(static_cast<unsigned>(change.type) |
                                       (change.formerNames.empty() ? 0 : hasFormerNames)));
    out.text(change.table);
    out.signedNumber(change.before);
    out.signedNumber(change.after);
    if (!change.formerNames.empty()) {
        out.texts(change.formerNames);
    }
}

CounterChange decodeCounterChange(ByteReader& in) {
    const unsigned kind = in.byte();
    ByteReader::failIf((kind & ~hasFormerNames) > static_cast<unsigned>(CounterType::Gap));
    return {static_cast<CounterType>(kind & ~hasFormerNames), std::string(in.text()), in.signedNumber(),
            in.signedNumber(), (kind & hasFormerNames) != 0 ? in.texts() : std::vector<std::string>()};
}

void encode(ByteWriter& out, const Message& message) {
    out.byte(static_cast<std::uint8_t>(message.kind));
    out.text(message.body);
    if (message.kind == PayloadKind::File) {
        code(out, message.file.directory, message.file.name, message.file.size, message.file.offset);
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
    code(out, header.scn, header.time, header.tag, header.path, header.copied, header.applied.size());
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
