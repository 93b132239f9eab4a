#include "engine/database/postgres/source/Decoder.h"

#include "engine/database/postgres/target/Bookkeeping.h"

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

using Fate = AppliedChanges::Fate;

std::optional<std::size_t> fieldNamed(const RelationMessage& relation, std::string_view name) {
    const auto found = std::find_if(relation.fields.begin(), relation.fields.end(),
                                    [&](const RelationMessage::Field& field) { return field.name == name; });
    return found != relation.fields.end() ? std::optional<std::size_t>(found - relation.fields.begin()) : std::nullopt;
}

} // namespace

Decoder::Decoder(Follower& follower, const SourceContext& context, Reach reach)
    : m_follower(follower), m_context(context), m_reach(std::move(reach)), m_spool(context.folder) {}

TransactionHeader Decoder::headerAt(Time time) const {
    TransactionHeader header{.time = time};
    for (const auto& [stream, reached] : m_reach) {
        if (m_context.appliedChanges.watched.contains(reached.capture)) {
            header.applied[stream] = reached.scn;
        }
    }
    return header;
}

void Decoder::take(std::string_view message, ChangeSink& sink) {
    WireReader in(message);
    switch (const char letter = in.letter()) {
    case 'B':
        m_commit = in.number<Lsn>();
        m_header = headerAt(in.time());
        m_ours = false;
        break;
    case 'C':
        commit(sink);
        break;
    case 'R': {
        RelationMessage relation = readRelation(in);
        const Oid oid = relation.oid;
        m_relations[oid] = {std::move(relation)};
        break;
    }
    case 'I':
    case 'U':
    case 'D':
        takeRow(letter, in, sink);
        break;
    case 'T':
        takeTruncate(in, sink);
        break;
    default: // The names of types and origins.
        break;
    }
}

template <typename Change>
void Decoder::add(const Change& change, ChangeSink& sink) {
    if (m_ours && m_context.appliedChanges.fate == Fate::Discarded) {
        return;
    }
    if (m_expectsTags && !m_ours) {
        m_spool.add(change);
        return;
    }
    if (!std::exchange(m_open, true)) {
        sink.begin(m_header);
    }
    sink.add(change);
}

void Decoder::commit(ChangeSink& sink) {
    if (!m_spool.empty()) {
        if (!std::exchange(m_open, true)) {
            sink.begin(m_header);
        }
        m_spool.drain(sink);
    }
    if (std::exchange(m_open, false)) {
        sink.end();
        ++m_sent;
    }
}

void Decoder::send(const Follower::Changes& changes, ChangeSink& sink) {
    for (const SchemaChange& change : changes) {
        sink.begin(headerAt(m_context.clock.now()));
        sink.add(change);
        sink.end();
        ++m_sent;
    }
}

/// Apart from the rows where possible, so that passing over one at a target passes over nothing else.
void Decoder::follow(const Follower::Changes& changes, ChangeSink& sink) {
    const bool discarded = m_ours && m_context.appliedChanges.fate == Fate::Discarded;
    if (discarded || (!m_open && m_spool.empty())) {
        send(changes, sink);
        return;
    }
    for (const SchemaChange& change : changes) {
        add(change, sink);
    }
}

Decoder::Relation& Decoder::relationOf(Oid oid) {
    const auto found = m_relations.find(oid);
    if (found == m_relations.end()) {
        ByteReader::fail();
    }
    return found->second;
}

bool Decoder::resolve(Relation& relation, ChangeSink& sink) {
    const RelationMessage& message = relation.message;
    if (relation.generation != m_follower.generation()) {
        relation.table = m_follower.tableOf(message.oid);
        relation.shape.reset();
    }
    const auto heard = [&] { return relation.table != nullptr && m_commit >= relation.table->mutedUntil; };
    if (!relation.shape && heard()) {
        follow(m_follower.fit(relation.table->oid, message), sink);
    }
    if (!relation.shape && heard()) {
        std::vector<std::string> key;
        relation.fields.clear();
        for (const Column& column : relation.table->object.columns) {
            relation.fields.push_back(fieldNamed(message, column.name).value());
            if (message.fields[relation.fields.back()].key) {
                key.push_back(column.name);
            }
        }
        // A full identity flags every column.
        relation.shape = shapeOf(*relation.table, message.identity == 'f' ? relation.table->object.key : key);
    }
    relation.generation = m_follower.generation();
    return heard();
}

void Decoder::takeRow(char letter, WireReader& in, ChangeSink& sink) {
    Relation& relation = relationOf(in.number<Oid>());
    const char first = in.letter();
    const char oldForm = first == 'N' ? ' ' : first;
    if (first != 'N') {
        readTuple(in, m_old);
    }
    if (letter != 'D') {
        in.raw(first != 'N' ? 1 : 0);
        readTuple(in, m_new);
    }
    const std::size_t width = relation.message.fields.size();
    if ((first != 'N' && m_old.size() != width) || (letter != 'D' && m_new.size() != width)) {
        ByteReader::fail();
    }
    if (relation.message.name.starts_with("_redoweave")) {
        takeOwn(relation.message, letter == 'D', sink);
        return;
    }
    if (!resolve(relation, sink)) {
        return;
    }
    m_change.operation = letter == 'I' ? Operation::Insert : letter == 'U' ? Operation::Update : Operation::Delete;
    fillRows(relation, oldForm);
    const auto same = [](const Value& before, const Value& after) { return !after.known() || before == after; };
    if (letter != 'U' || !std::equal(m_change.before.begin(), m_change.before.end(), m_change.after.begin(), same)) {
        add(m_change, sink);
    }
}

/// `oldForm` is O where the log has the whole old row, K where it has its key, and a space where the key is unchanged.
void Decoder::fillRows(const Relation& relation, char oldForm) {
    const std::size_t count = relation.fields.size();
    m_change.table = &*relation.shape;
    m_change.before.resize(m_change.operation == Operation::Insert ? 0 : count);
    m_change.after.resize(m_change.operation == Operation::Delete ? 0 : count);
    m_bytes.resize(std::max(m_bytes.size(), 2 * count));
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t field = relation.fields[i];
        const auto valueIn = [&](const Tuple& tuple, std::string& bytes, const Value& ifUnchanged) {
            const Datum& datum = tuple[field];
            return datum.state == Datum::State::Text   ? valueOf(relation.table->attributes[i].kind, datum.text, bytes)
                   : datum.state == Datum::State::Null ? Value()
                                                       : ifUnchanged;
        };
        Value old{ValueType::NotLogged};
        if (!m_change.before.empty()) {
            const bool logged = oldForm == 'O' || relation.message.fields[field].key;
            old = logged ? valueIn(oldForm == ' ' ? m_new : m_old, m_bytes[i], old) : old;
            m_change.before[i] = old;
        }
        if (!m_change.after.empty()) {
            m_change.after[i] = valueIn(m_new, m_bytes[count + i], old.known() ? old : Value{ValueType::Unchanged});
        }
    }
}

void Decoder::takeOwn(const RelationMessage& relation, bool deleted, ChangeSink& sink) {
    const auto textOf = [&](const char* name) {
        const std::optional<std::size_t> field = fieldNamed(relation, name);
        return field ? (deleted ? m_old : m_new)[*field].text : std::string_view();
    };
    if (relation.name == "_redoweave_tag") {
        m_header.tag = textOf("tag");
        return;
    }
    if (m_context.appliedChanges.fate == Fate::NoApply || relation.schema != "public") {
        return;
    }
    std::string record;
    std::string unused;
    valueOf(Kind::Bytes, textOf("record"), record);
    if (relation.name == "_redoweave" && !record.empty()) {
        const TransactionHeader provenance = decodeStamp(record, relation.name).provenance;
        m_header = {0, m_header.time, provenance.tag, provenance.path, provenance.copied, m_header.applied};
        m_ours = true;
    } else if (relation.name == "_redoweave_progress" && deleted) {
        m_reach.erase(static_cast<StreamId>(valueOf(Kind::Integer, textOf("stream"), unused).integer));
    } else if (relation.name == "_redoweave_progress" && !record.empty()) {
        if (const Progress progress = decodeProgress(record, relation.name); progress.instantiated) {
            m_reach[progress.stream.id] = {progress.stream.capture, progress.position.scn};
        }
    } else if (relation.name == "_redoweave_schema" && !record.empty()) {
        Announcement announcement = decodeAnnouncement(record);
        for (const SchemaChange& change :
             m_follower.adopt(announcement.oid, std::move(announcement.table), announcement.created)) {
            add(change, sink);
        }
    }
}

void Decoder::takeTruncate(WireReader& in, ChangeSink& sink) {
    std::map<Oid, std::vector<Relation*>> leaves;
    auto left = in.number<std::uint32_t>();
    for (in.letter(); left > 0; --left) {
        if (Relation& relation = relationOf(in.number<Oid>()); resolve(relation, sink)) {
            leaves[relation.table->oid].push_back(&relation);
        }
    }
    for (const auto& [oid, some] : leaves) {
        if (some.size() < m_follower.known().at(oid).leaves.size()) {
            follow(m_follower.leap(oid), sink);
        } else {
            add(RowChange{Operation::Truncate, &*some.front()->shape}, sink);
        }
    }
}

} // namespace redoweave::postgres
