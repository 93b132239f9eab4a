#pragma once

#include "engine/base/MemberCoding.h"
#include "engine/model/Native.h"

/// The stored members of native definitions, for code().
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

} // namespace redoweave
