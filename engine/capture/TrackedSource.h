#pragma once

#include "engine/capture/SchemaTracker.h"

namespace redoweave {

/// Wraps any Source in a SchemaTracker, so that all its LCRs carry their tables' ancestries. It prefixes the inner
/// checkpoint with the TableIdentities, so that one commit of the lane stores both. Used by one thread at a time.
class TrackedSource final : public Source {
public:
    /// `protection` gives the rules as they are now. They may change while the capture runs.
    TrackedSource(const SourceFactory& open, SourceContext context,
                  std::function<std::shared_ptr<const DownstreamRules>()> downstream);

    [[nodiscard]] SchemaTracker& tracker() { return m_tracker; }

    Mined mine(ChangeSink& sink) override;
    std::string checkpoint() override;
    void committed() override;
    bool beginSnapshot() override { return m_source->beginSnapshot(); }
    /// The copier's LCRs have no ancestries yet. Pass it to stamping() once the log has been mined up to its snapshot.
    Copier exportSnapshot(const std::function<void()>& checkInterrupt) override {
        return m_source->exportSnapshot(checkInterrupt);
    }
    [[nodiscard]] Copier stamping(Copier copier) const;
    Copier minedSnapshot() override { return stamping(m_source->minedSnapshot()); }
    std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                  const CopyObserver& observer) override;
    [[nodiscard]] std::vector<SchemaObject> definitions() const override { return m_source->definitions(); }
    bool peek(const std::string& table, const RowVisitor& visit) override { return m_source->peek(table, visit); }
    [[nodiscard]] std::string encoding() const override { return m_source->encoding(); }
    [[nodiscard]] std::uint64_t mark() const override { return m_source->mark(); }
    [[nodiscard]] std::map<StreamId, Scn> applied() const override { return m_source->applied(); }

private:
    void publish();

    SourceContext m_context;
    std::function<std::shared_ptr<const DownstreamRules>()> m_downstream;
    bool m_isNew; ///< There was no checkpoint, and mine() has yet to run.
    TableIdentities m_identities;
    std::unique_ptr<Source> m_source;
    SchemaTracker m_tracker;
    std::shared_ptr<const DownstreamRules> m_adopted;

    std::optional<std::uint64_t> m_encodedGeneration;
    std::string m_encoded;
    std::uint64_t m_storedGeneration = 0;
    std::uint64_t m_publishedGeneration = 0;
    KnownTables m_published;
};

} // namespace redoweave
