#include "engine/backends/postgres/source/LogDecoder.h"

#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

using Fate = AppliedChanges::Fate;

std::optional<std::size_t> fieldNamed(const RelationMessage& relation, std::string_view name) {
    return indexWhere(relation.fields, [&](const RelationMessage::Field& field) { return field.name == name; });
}

/// Whether the log's key may be only a part of the replica identity, whose other columns are generated.
bool keyMayBePartial(const CatalogTable& table, const TableShape& shape) {
    const auto isCovered = [&](const std::vector<std::string>& unique) {
        return !unique.empty() && std::ranges::all_of(unique, [&](const std::string& name) {
            return std::count(shape.key().begin(), shape.key().end(), table.columnNamed(name)) > 0;
        });
    };
    bool generated = false;
    for (const auto& [oid, index] : table.indexes) {
        if (index.native->kind == NativeObject::Kind::Index || index.native->definition.starts_with("CHECK")) {
            continue;
        }
        if (isCovered(index.key)) {
            return false;
        }
        for (const GeneratedColumn& column : table.object.native->generated) {
            generated = generated || sql::mentions(index.native->definition, column.name);
        }
    }
    return generated && !isCovered(table.object.key);
}

} // namespace

LogDecoder::LogDecoder(SchemaFollower& follower, const SourceContext& context, AppliedScns appliedScns,
                       const CodePage& codePage)
    : m_follower(follower), m_context(context), m_appliedScns(std::move(appliedScns)), m_codePage(codePage),
      m_spool(context.folder) {}

TransactionHeader LogDecoder::headerAt(Time time) const {
    TransactionHeader header{.time = time};
    for (const auto& [stream, reached] : m_appliedScns) {
        if (m_context.appliedChanges.watched.contains(reached.capture)) {
            header.applied[stream] = reached.scn;
        }
    }
    return header;
}

void LogDecoder::take(std::string_view message, ChangeSink& sink) {
    WireReader in(message);
    switch (const char letter = in.letter()) {
    case 'B':
        m_commit = in.number<Lsn>();
        m_header = headerAt(in.time());
        m_ours = false;
        m_noMoreChanges = false;
        break;
    case 'C':
        commit(sink);
        break;
    case 'R':
        takeRelation(in);
        break;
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
void LogDecoder::add(const Change& change, ChangeSink& sink) {
    if (discards()) {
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

void LogDecoder::release(Oid table, ChangeSink& sink) {
    m_net.release(table, [&](const RowChange& change) { add(change, sink); });
}

void LogDecoder::commit(ChangeSink& sink) {
    release(0, sink);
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

void LogDecoder::send(const SchemaFollower::Changes& changes, ChangeSink& sink) {
    for (const SchemaChange& change : changes) {
        sink.begin(headerAt(m_context.clock.now()));
        sink.add(change);
        sink.end();
        ++m_sent;
    }
}

/// Sends schema changes in transactions of their own where possible, so that skipping one at a target skips no rows.
void LogDecoder::follow(Oid table, const SchemaFollower::Changes& changes, ChangeSink& sink) {
    // The server alters no table whose constraints are yet to be checked, so its rows are unique again by now.
    if (!changes.empty()) {
        release(table, sink);
    }
    if (discards() || (!m_open && m_spool.empty())) {
        send(changes, sink);
        return;
    }
    for (const SchemaChange& change : changes) {
        add(change, sink);
    }
}

void LogDecoder::takeRelation(WireReader& in) {
    RelationMessage relation = readRelation(in);
    std::string buffer;
    for (RelationMessage::Field& field : relation.fields) {
        field.name = std::string(m_codePage.decoded(field.name, buffer));
    }
    const Oid oid = relation.oid;
    m_relations[oid] = {std::move(relation)};
}

void LogDecoder::takeTuple(WireReader& in, Tuple& tuple, std::vector<std::string>& texts) const {
    readTuple(in, tuple);
    if (m_codePage.active()) {
        texts.resize(tuple.size());
        for (std::size_t i = 0; i < tuple.size(); ++i) {
            tuple[i].text = m_codePage.decoded(tuple[i].text, texts[i]);
        }
    }
}

/// Works out a relation's shape, fields and labels. Its table must already have the columns of the message.
void LogDecoder::describe(Relation& relation) {
    const RelationMessage& message = relation.message;
    const CatalogTable& table = *relation.table;
    std::vector<std::string> key;
    relation.fields.clear();
    relation.labels.clear();
    for (const Column& column : table.object.columns) {
        const std::vector<Prerequisite>& needs = column.native->needs;
        if (!needs.empty() && needs.front().name == column.native->type && !needs.front().labels.empty()) {
            relation.labels[relation.fields.size()] = {needs.front().labels.begin(), needs.front().labels.end()};
        }
        relation.fields.push_back(fieldNamed(message, column.name).value());
        if (message.fields[relation.fields.back()].key) {
            key.push_back(column.name);
        }
    }
    // A full identity flags every column.
    relation.shape = shapeOf(table, message.identity == 'f' ? table.object.key : key);
    relation.netted = table.defersUniqueness();
}

/// The log gives a label the name that it had at the time. So an unknown label is one that has been renamed since.
bool LogDecoder::labelsAreKnown(const Relation& relation) const {
    return m_ours || m_change.after.empty() || std::ranges::all_of(relation.labels, [&](const auto& column) {
               const Value& value = m_change.after[column.first];
               return value.type != ValueType::Text || column.second.contains(value.bytes);
           });
}

LogDecoder::Relation& LogDecoder::relationOf(Oid oid) {
    const auto found = m_relations.find(oid);
    ByteReader::failIf(found == m_relations.end());
    return found->second;
}

bool LogDecoder::resolve(Relation& relation, ChangeSink& sink) {
    const RelationMessage& message = relation.message;
    if (relation.generation != m_follower.generation()) {
        relation.table = m_follower.tableOf(message.oid);
        relation.shape.reset();
    }
    const auto heard = [&] { return relation.table != nullptr && m_commit >= relation.table->skipUntil; };
    if (!relation.shape && heard()) {
        follow(relation.table->oid, m_follower.matchColumns(relation.table->oid, message), sink);
    }
    if (!relation.shape && heard()) {
        describe(relation);
        if (const Oid table = relation.table->oid; message.identity != 'f' && m_follower.canResync(table, m_commit) &&
                                                   keyMayBePartial(*relation.table, *relation.shape)) {
            follow(table, m_follower.resync(table), sink);
            relation.shape.reset();
        }
    }
    relation.generation = m_follower.generation();
    return heard();
}

void LogDecoder::takeRow(char letter, WireReader& in, ChangeSink& sink) {
    Relation& relation = relationOf(in.number<Oid>());
    const char first = in.letter();
    const char oldForm = first == 'N' ? ' ' : first;
    if (first != 'N') {
        takeTuple(in, m_old, m_oldTexts);
    }
    if (letter != 'D') {
        in.raw(first != 'N' ? 1 : 0);
        takeTuple(in, m_new, m_newTexts);
    }
    const std::size_t width = relation.message.fields.size();
    ByteReader::failIf((first != 'N' && m_old.size() != width) || (letter != 'D' && m_new.size() != width));
    if (relation.message.name.starts_with("_redoweave")) {
        takeOwn(relation.message, letter == 'D', sink);
        return;
    }
    if (m_noMoreChanges || !resolve(relation, sink)) {
        return;
    }
    m_change.operation = letter == 'I' ? Operation::Insert : letter == 'U' ? Operation::Update : Operation::Delete;
    fillRows(relation, oldForm);
    const auto same = [](const Value& before, const Value& after) { return !after.known() || before == after; };
    if (letter == 'U' && std::equal(m_change.before.begin(), m_change.before.end(), m_change.after.begin(), same)) {
        return;
    }
    const Oid table = relation.table->oid;
    if (!labelsAreKnown(relation) && m_follower.canResync(table, m_commit)) {
        follow(table, m_follower.resync(table), sink);
    } else if (relation.netted && !discards()) {
        m_net.add(table, m_change, relation.message.identity == 'f');
    } else {
        add(m_change, sink);
    }
}

/// `oldForm` is O where the log has the whole old row, K where it has its key, and a space where the key is unchanged.
void LogDecoder::fillRows(const Relation& relation, char oldForm) {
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

/// Reads a change to a `_redoweave` table: a tag, or an apply's provenance, progress or schema announcement.
void LogDecoder::takeOwn(const RelationMessage& relation, bool deleted, ChangeSink& sink) {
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
    valueOf(TypeKind::Bytes, textOf("record"), record);
    if (relation.name == "_redoweave" && !record.empty()) {
        const TransactionHeader provenance = decodeStamp(record, relation.name).provenance;
        m_header = {0, m_header.time, provenance.tag, provenance.path, provenance.copied, m_header.applied};
        m_ours = true;
    } else if (relation.name == "_redoweave_progress" && deleted) {
        m_appliedScns.erase(static_cast<StreamId>(valueOf(TypeKind::Integer, textOf("stream"), unused).integer));
    } else if (relation.name == "_redoweave_progress" && !record.empty()) {
        if (const Progress progress = decodeProgress(record, relation.name); progress.instantiated) {
            m_appliedScns[progress.stream.id] = {progress.stream.capture, progress.position.scn};
        }
    } else if (relation.name == "_redoweave_schema" && !record.empty()) {
        Announcement announcement = decodeAnnouncement(record);
        if (announcement.oid == Announcement::noMoreChanges) {
            m_noMoreChanges = true;
            return;
        }
        release(announcement.oid, sink);
        for (const SchemaChange& change :
             m_follower.adopt(announcement.oid, std::move(announcement.table), announcement.created)) {
            add(change, sink);
        }
    }
}

void LogDecoder::takeTruncate(WireReader& in, ChangeSink& sink) {
    std::map<Oid, std::vector<Relation*>> leaves;
    auto left = in.number<std::uint32_t>();
    for (in.letter(); left > 0; --left) {
        if (Relation& relation = relationOf(in.number<Oid>()); !m_noMoreChanges && resolve(relation, sink)) {
            leaves[relation.table->oid].push_back(&relation);
        }
    }
    for (const auto& [oid, some] : leaves) {
        if (some.size() < m_follower.known().at(oid).leaves.size()) {
            follow(oid, m_follower.resync(oid), sink);
        } else {
            release(oid, sink);
            add(RowChange{Operation::Truncate, &*some.front()->shape}, sink);
        }
    }
}

} // namespace redoweave::postgres
