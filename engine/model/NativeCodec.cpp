#include "engine/model/NativeCodec.h"

namespace redoweave {
namespace {

std::string textOf(ByteReader& in) {
    return std::string(in.text());
}

void encodeColumn(ByteWriter& out, const NativeColumn& column) {
    for (const std::string* text :
         {&column.type, &column.collation, &column.defaultSql, &column.identity, &column.sequence}) {
        out.text(*text);
    }
    out.byte(column.fill ? 1 : 0);
    if (column.fill) {
        out.text(*column.fill);
    }
    out.number(column.needs.size());
    for (const Prerequisite& need : column.needs) {
        out.byte(static_cast<std::uint8_t>(need.kind));
        out.text(need.schema);
        out.text(need.name);
        out.text(need.sql);
        out.texts(need.labels);
    }
}

NativeColumn decodeColumn(ByteReader& in) {
    NativeColumn column{textOf(in), textOf(in), textOf(in), textOf(in), textOf(in)};
    if (in.flag()) {
        column.fill = in.text();
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        column.needs.push_back(
            {in.choice(Prerequisite::Kind::Sequence), textOf(in), textOf(in), textOf(in), in.texts()});
    }
    return column;
}

} // namespace

void encode(ByteWriter& out, const std::optional<NativeColumn>& column) {
    out.byte(column ? 1 : 0);
    if (column) {
        encodeColumn(out, *column);
    }
}

std::optional<NativeColumn> decodeNativeColumn(ByteReader& in) {
    return in.flag() ? std::optional(decodeColumn(in)) : std::nullopt;
}

void encode(ByteWriter& out, const std::optional<NativeObject>& object) {
    out.byte(object ? 1 : 0);
    if (!object) {
        return;
    }
    out.byte(static_cast<std::uint8_t>(object->kind));
    out.text(object->definition);
    out.text(object->keyName);
    out.text(object->keyTiming);
    out.number(object->generated.size());
    for (const GeneratedColumn& column : object->generated) {
        out.text(column.name);
        out.number(column.position);
        encodeColumn(out, column.native);
        out.byte(column.stored ? 1 : 0);
    }
    out.number(object->partitions.size());
    for (const Partition& partition : object->partitions) {
        out.number(partition.id);
        out.number(partition.parent);
        out.text(partition.schema);
        out.text(partition.name);
        out.text(partition.bound);
        out.text(partition.partitioning);
    }
}

std::optional<NativeObject> decodeNativeObject(ByteReader& in) {
    if (!in.flag()) {
        return std::nullopt;
    }
    NativeObject object{in.choice(NativeObject::Kind::Constraint), textOf(in), textOf(in), textOf(in)};
    for (std::size_t left = in.count(); left > 0; --left) {
        object.generated.push_back({textOf(in), in.number(), decodeColumn(in), in.flag()});
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        object.partitions.push_back({in.number(), in.number(), textOf(in), textOf(in), textOf(in), textOf(in)});
    }
    return object;
}

} // namespace redoweave
