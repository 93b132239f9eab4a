#include "engine/capture/TrackedSource.h"

namespace redoweave {
namespace {

/// Marks a checkpoint that begins with identities. A source's own checkpoint begins with a small format number.
constexpr std::uint8_t identitiesFollow = 0xfe;

/// Removes the identities from the front of `checkpoint`, which leaves the inner source's.
TableIdentities takeIdentities(std::string& checkpoint) {
    if (checkpoint.empty() || static_cast<std::uint8_t>(checkpoint.front()) != identitiesFollow) {
        return {};
    }
    ByteReader in(std::string_view(checkpoint).substr(1));
    TableIdentities identities(in);
    checkpoint = std::string(in.rest());
    return identities;
}

/// A server's catalog can show a column's new name before the log has the rename. Until then the old name counts as a
/// dropped column's, so that a rule which names it does not keep the engine from starting.
KnownTables withColumnsSeenBefore(KnownTables known, const KnownTables& before) {
    for (const auto& [table, columns] : known.columns) {
        Ancestry ancestry = entryOrDefault(known.ancestries, table);
        for (const std::string& name : concatenated(ancestry.formerNames, {table})) {
            for (const std::string& column : concatenated(entryOrDefault(before.ancestries, name).formerNamesOf(""),
                                                          entryOrDefault(before.columns, name))) {
                if (!sql::isAmong(column, columns) && !sql::isAmong(column, ancestry.formerNamesOf(""))) {
                    ancestry.formerColumns[""].push_back(column);
                }
            }
        }
        if (!ancestry.empty()) {
            known.ancestries[table] = std::move(ancestry);
        }
    }
    return known;
}

} // namespace

TrackedSource::TrackedSource(const SourceFactory& open, SourceContext context,
                             std::function<std::shared_ptr<const DownstreamRules>()> downstream)
    : m_context(std::move(context)), m_downstream(std::move(downstream)), m_isNew(m_context.checkpoint.empty()),
      m_identities(takeIdentities(m_context.checkpoint)), m_source(open(m_context)),
      m_history(m_context.folder, m_context.clock), m_tracker(*m_source, m_identities, m_history, m_context.clock),
      m_published(KnownTables::read(m_context.folder)) {}

Source::Mined TrackedSource::mine(ChangeSink& sink) {
    if (const auto downstream = m_downstream(); !m_isNew && downstream != m_adopted) {
        m_adopted = downstream;
        if (const std::vector<SchemaChange> changes = m_tracker.adopt(downstream); !changes.empty()) {
            sink.begin({.time = m_context.clock.now(), .applied = m_source->applied()});
            for (const SchemaChange& change : changes) {
                sink.add(change);
            }
            sink.end();
        }
    }
    Source::Mined mined = m_source->mine(m_tracker.before(sink, SchemaTracker::Input::Changes));
    if (std::exchange(m_isNew, false)) { // Only now does the source know its tables, and no target has any yet.
        m_tracker.adopt(m_adopted = m_downstream());
        m_tracker.noteScratchTables();
    }
    if (!mined.more && !mined.holdsBack) {
        m_tracker.caughtUp();
    }
    mined.advanced = mined.advanced || m_identities.generation() != m_storedGeneration;
    if (!mined.advanced) {
        publish();
    }
    return mined;
}

std::string TrackedSource::checkpoint() {
    m_history.flush();
    m_storedGeneration = m_identities.generation();
    if (std::exchange(m_encodedGeneration, m_storedGeneration) != m_storedGeneration) {
        ByteWriter out;
        if (!m_identities.empty()) {
            out.byte(identitiesFollow);
            m_identities.write(out);
        }
        m_encoded = out.view();
    }
    return m_encoded + m_source->checkpoint();
}

void TrackedSource::committed() {
    m_source->committed();
    publish();
}

void TrackedSource::publish() {
    if (std::exchange(m_publishedGeneration, m_tracker.generation()) == m_tracker.generation()) {
        return;
    }
    if (KnownTables known = withColumnsSeenBefore(m_tracker.knownTables(), m_published); known != m_published) {
        known.write(m_context.folder);
        m_published = std::move(known);
    }
}

Source::Copier TrackedSource::stamping(Source::Copier copier) const {
    if (!copier || m_identities.ancestries().empty()) {
        return copier;
    }
    return [copier = std::move(copier), identities = m_identities](
               const std::vector<std::string>& tables, ChangeSink& sink, const Source::CopyObserver& observer,
               const KeyRanges& ranges) { copier(tables, AncestryStamper(identities).before(sink), observer, ranges); };
}

std::vector<std::string> TrackedSource::copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                             const Source::CopyObserver& observer) {
    if (!m_adopted) {
        m_tracker.adopt(m_adopted = m_downstream());
    }
    ChangeSink& tracker = m_tracker.before(sink, SchemaTracker::Input::Copy);
    std::vector<std::string> unknown = m_source->copy(tables, tracker, observer);
    tracker.end();
    return unknown;
}

} // namespace redoweave
