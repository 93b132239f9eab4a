#pragma once

#include "engine/backends/postgres/CodePage.h"
#include "engine/backends/postgres/source/NetChanges.h"
#include "engine/backends/postgres/source/SchemaFollower.h"
#include "engine/spi/ApplyStateCodec.h"
#include "engine/spi/LcrSpool.h"
#include "engine/spi/Source.h"

namespace redoweave::postgres {

/// Turns pgoutput's messages into LCRs. It recognises a transaction of this node's applies by its first change, which
/// is to the table `_redoweave`. The follower and the context must outlive it. Used by the capture's thread.
class LogDecoder {
public:
    /// How far this node's applies had come with one stream.
    struct AppliedScn {
        std::string capture;
        Scn scn = 0;
    };
    using AppliedScns = std::map<StreamId, AppliedScn>;

    LogDecoder(SchemaFollower& follower, const SourceContext& context, AppliedScns appliedScns,
               const CodePage& codePage);

    /// An application may tag a transaction at any point. So while tags are expected, each is spooled until its commit.
    void expectTags(bool expected) { m_expectsTags = expected; }
    /// Decodes one message. Messages must come in the slot's order, in whole transactions.
    void take(std::string_view message, ChangeSink& sink);
    /// Sends schema changes that belong to no transaction of the log, each in a transaction of its own.
    void send(const SchemaFollower::Changes& changes, ChangeSink& sink);

    [[nodiscard]] const AppliedScns& appliedScns() const { return m_appliedScns; }
    [[nodiscard]] TransactionHeader headerAt(Time time) const;
    /// How many transactions have been given to a sink.
    [[nodiscard]] std::uint64_t sent() const { return m_sent; }

private:
    struct Relation {
        RelationMessage message;
        std::uint64_t generation = 0; ///< SchemaFollower::generation() when the members below were worked out.
        const CatalogTable* table = nullptr;
        std::optional<TableShape> shape;
        std::vector<std::size_t> fields; ///< The message's field for each of the shape's columns.
        bool netted = false;             ///< Its changes go through NetChanges.
        std::map<std::size_t, std::set<std::string, std::less<>>> labels; ///< The known labels, by enumeration column.
    };

    [[nodiscard]] bool discards() const {
        return m_ours && m_context.appliedChanges.fate == AppliedChanges::Fate::Discarded;
    }
    Relation& relationOf(Oid oid);
    /// Brings `relation` up to date with the follower. Returns whether its changes in this transaction are to be sent.
    bool resolve(Relation& relation, ChangeSink& sink);
    void takeRelation(WireReader& in);
    static void describe(Relation& relation);
    void takeTuple(WireReader& in, Tuple& tuple, std::vector<std::string>& texts) const;
    [[nodiscard]] bool labelsAreKnown(const Relation& relation) const;
    void takeRow(char letter, WireReader& in, ChangeSink& sink);
    void fillRows(const Relation& relation, char oldForm);
    void takeOwn(const RelationMessage& relation, bool deleted, ChangeSink& sink);
    void takeTruncate(WireReader& in, ChangeSink& sink);
    void follow(Oid table, const SchemaFollower::Changes& changes, ChangeSink& sink);
    /// Sends the net changes that are held for one table, or for all with 0.
    void release(Oid table, ChangeSink& sink);
    template <typename Change>
    void add(const Change& change, ChangeSink& sink);
    void commit(ChangeSink& sink);

    SchemaFollower& m_follower;
    const SourceContext& m_context;
    AppliedScns m_appliedScns;
    const CodePage& m_codePage;
    std::map<Oid, Relation> m_relations;
    bool m_expectsTags = false;
    LcrSpool m_spool;
    NetChanges m_net;
    std::uint64_t m_sent = 0;

    TransactionHeader m_header;
    Lsn m_commit = 0;
    bool m_ours = false;          ///< The transaction is one of this node's applies'.
    bool m_noMoreChanges = false; ///< See Announcement::noMoreChanges.
    bool m_open = false;          ///< The sink has been given the transaction's begin().

    Tuple m_old;
    Tuple m_new;
    std::vector<std::string> m_oldTexts; ///< The bytes of m_old and m_new, where the code page has converted them.
    std::vector<std::string> m_newTexts;
    RowChange m_change;
    std::vector<std::string> m_bytes;
};

} // namespace redoweave::postgres
