#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/base/Bytes.h"

/// Parses the messages of pgoutput's protocol version 1, and builds the replication stream's status message.
namespace redoweave::postgres {

/// Reads numbers in network order. Throws Error rather than read past the end.
class WireReader {
public:
    explicit WireReader(std::string_view bytes) : m_in(bytes) {}

    char letter() { return static_cast<char>(m_in.byte()); }
    template <typename Number>
    Number number() {
        std::uint64_t value = 0;
        for (const char c : m_in.raw(sizeof(Number))) {
            value = value << 8U | static_cast<unsigned char>(c);
        }
        return static_cast<Number>(value);
    }
    std::string name(); ///< Reads a string that ends with a NUL.
    Time time();
    std::string_view raw(std::uint64_t size) { return m_in.raw(size); }
    [[nodiscard]] std::string_view rest() const { return m_in.rest(); }

private:
    ByteReader m_in;
};

/// Identifies a transaction. A server that was restored may repeat its position and id, but not its time.
struct CommitRecord {
    Lsn position = 0; ///< Where its commit record begins.
    Time time;
    std::uint32_t id = 0;

    bool operator==(const CommitRecord&) const = default;
};

/// Reads a whole Begin message.
CommitRecord readBegin(std::string_view message);

/// A relation's columns, as they were for the changes that follow.
struct RelationMessage {
    struct Field {
        bool key = false;
        std::string name;
        Oid type = 0;
        int modifier = -1;
    };

    Oid oid = 0;
    std::string schema;
    std::string name;
    char identity = 'd';
    std::vector<Field> fields;
};

struct Datum {
    enum class State { Null, Unchanged, Text };

    State state = State::Null;
    std::string_view text;
};

using Tuple = std::vector<Datum>;

/// For both, `in` must stand after the letter that introduces the relation or the tuple.
RelationMessage readRelation(WireReader& in);
void readTuple(WireReader& in, Tuple& tuple);

/// A standby status update, which can ask for a keepalive with the server's position. A `confirmed` of 0 confirms
/// nothing.
std::string statusMessage(Lsn received, Lsn confirmed, bool asksForReply);

} // namespace redoweave::postgres
