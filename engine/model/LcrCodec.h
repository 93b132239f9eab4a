#pragma once

#include "engine/base/Bytes.h"
#include "engine/model/Lcr.h"

/// Encodes and decodes a chunk's records (docs/formats.md). Decoded values point into the reader's bytes.
namespace redoweave {

/// The first byte of each record. The first three are the values of Operation.
enum class RecordType : std::uint8_t {
    Insert,
    Update,
    Delete,
    Schema,
    Counter,
    Begin,
    Message,
    Rule,
    Truncate,
    OldRowid
};

void encode(ByteWriter& out, const Value& value);
void encode(ByteWriter& out, const TableShape& shape);
void encode(ByteWriter& out, const SchemaChange& change);
void encode(ByteWriter& out, const CounterChange& change);
void encode(ByteWriter& out, const Message& message);
void encode(ByteWriter& out, const TransactionHeader& header);

/// Whether two objects have the same definition as a target sees it. Ancestries are ignored.
bool sameDefinition(const SchemaObject& left, const SchemaObject& right);

/// Encodes `count` values, making room for them all at once.
template <typename ValueAt>
void encodeValues(ByteWriter& out, std::size_t count, const ValueAt& valueAt) {
    std::size_t most = count * (1 + longestNumber);
    for (std::size_t i = 0; i < count; ++i) {
        most += valueAt(i).bytes.size();
    }
    std::string& bytes = out.bytes();
    bytes.resize(bytes.size() + most);
    char* to = bytes.data() + bytes.size() - most;
    for (std::size_t i = 0; i < count; ++i) {
        const Value& value = valueAt(i);
        *to++ = static_cast<char>(value.type);
        if (value.type == ValueType::Integer) {
            to = putNumber(to, zigzag(value.integer));
        } else if (value.type == ValueType::Real) {
            to = putFixed(to, std::bit_cast<std::uint64_t>(value.real));
        } else if (value.type != ValueType::Null && value.known()) {
            to = std::copy(value.bytes.begin(), value.bytes.end(), putNumber(to, value.bytes.size()));
        }
    }
    bytes.resize(static_cast<std::size_t>(to - bytes.data()));
}

inline void decodeValue(ByteReader& in, Value& value) {
    value = {static_cast<ValueType>(in.byte())};
    if (value.type == ValueType::Integer) {
        value.integer = in.signedNumber();
    } else if (value.type == ValueType::Real) {
        value.real = std::bit_cast<double>(in.fixed());
    } else if (value.type > ValueType::NotLogged) {
        ByteReader::fail();
    } else if (value.type != ValueType::Null && value.known()) {
        value.bytes = in.text();
    }
}

inline Value decodeValue(ByteReader& in) {
    Value value;
    decodeValue(in, value);
    return value;
}

TableShape decodeShape(ByteReader& in);
SchemaChange decodeSchemaChange(ByteReader& in);
CounterChange decodeCounterChange(ByteReader& in);
Message decodeMessage(ByteReader& in);
TransactionHeader decodeTransactionHeader(ByteReader& in);

} // namespace redoweave
