#pragma once

#include "engine/model/Lcr.h"
#include "engine/support/Bytes.h"

/// The pieces of a chunk's payload: see docs/formats.md.
namespace redoweave {

/// The first byte of each record. The first three are the values of Operation.
enum class RecordType : std::uint8_t { Insert, Update, Delete, Schema, Counter, Begin, Message, Rule, Truncate };

void encode(ByteWriter& out, const Value& value);
void encode(ByteWriter& out, const TableShape& shape);
void encode(ByteWriter& out, const SchemaChange& change);
void encode(ByteWriter& out, const CounterChange& change);
void encode(ByteWriter& out, const Message& message);
void encode(ByteWriter& out, const TransactionHeader& header);

/// Whether a target would get the same from both.
bool sameDefinition(const SchemaObject& left, const SchemaObject& right);

Value decodeValue(ByteReader& in);
TableShape decodeShape(ByteReader& in);
SchemaChange decodeSchemaChange(ByteReader& in);
CounterChange decodeCounterChange(ByteReader& in);
Message decodeMessage(ByteReader& in);
TransactionHeader decodeTransactionHeader(ByteReader& in);

} // namespace redoweave
