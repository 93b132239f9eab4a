#pragma once

#include "engine/capture/SchemaTracker.h"

namespace redoweave {

/// Wraps any Source in a SchemaTracker, so that all its LCRs carry their tables' ancestries. It prefixes the inner
/// checkpoint with the TableIdentities, so that one commit of the lane stores both. Used by one thread at a time.
class TrackedSource {
public:
    /// `downstream` gives the rules as they are now. They may change while the capture runs.
    TrackedSource(const SourceFactory& open, SourceContext context,
                  std::function<std::shared_ptr<const DownstreamRules>()> downstream);

    [[nodiscard]] SchemaTracker& tracker() { return m_tracker; }
    /// The wrapped source. Mine, copy and checkpoint only through the functions below, which act as Source's do.
    [[nodiscard]] Source& inner() { return *m_source; }

    Source::Mined mine(ChangeSink& sink);
    std::string checkpoint();
    void committed();
    /// The LCRs of an inner copier have no ancestries yet. Pass it here once the log has been mined up to its snapshot.
    [[nodiscard]] Source::Copier stamping(Source::Copier copier) const;
    std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                  const Source::CopyObserver& observer);

private:
    void publish();

    SourceContext m_context;
    std::function<std::shared_ptr<const DownstreamRules>()> m_downstream;
    bool m_isNew; ///< There was no checkpoint, and mine() has yet to run.
    TableIdentities m_identities;
    std::unique_ptr<Source> m_source;
    HiddenValueHistory m_history;
    SchemaTracker m_tracker;
    std::shared_ptr<const DownstreamRules> m_adopted;

    std::optional<std::uint64_t> m_encodedGeneration;
    std::string m_encoded;
    std::uint64_t m_storedGeneration = 0;
    std::uint64_t m_publishedGeneration = 0;
    KnownTables m_published;
};

} // namespace redoweave
