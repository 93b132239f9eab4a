#pragma once

#include "engine/database/LcrSpool.h"
#include "engine/database/Ledger.h"
#include "engine/database/Source.h"
#include "engine/database/postgres/CodePage.h"
#include "engine/database/postgres/source/Follower.h"
#include "engine/database/postgres/source/NetChanges.h"

namespace redoweave::postgres {

/// Turns pgoutput's messages into LCRs. It knows the transactions of this node's applies by their first change, which
/// is to the table `_redoweave`.
class Decoder {
public:
    /// How far this node's applies had come with one stream.
    struct Reached {
        std::string capture;
        Scn scn = 0;
    };
    using Reach = std::map<StreamId, Reached>;

    Decoder(Follower& follower, const SourceContext& context, Reach reach, const CodePage& codePage);

    /// An application may tag a transaction at any point, so each then has to be held back until its end.
    void expectTags(bool expected) { m_expectsTags = expected; }
    void take(std::string_view message, ChangeSink& sink);
    /// Sends schema changes that belong to no transaction of the log, each as one of its own.
    void send(const Follower::Changes& changes, ChangeSink& sink);

    [[nodiscard]] const Reach& reach() const { return m_reach; }
    [[nodiscard]] TransactionHeader headerAt(Time time) const;
    /// How many transactions it has sent.
    [[nodiscard]] std::uint64_t sent() const { return m_sent; }

private:
    struct Relation {
        RelationMessage message;
        std::uint64_t generation = 0; ///< The follower's, when the rest was worked out.
        const Table* table = nullptr;
        std::optional<TableShape> shape;
        std::vector<std::size_t> fields;                                  ///< For each of the shape's columns.
        bool netted = false;                                              ///< Its changes go through NetChanges.
        std::map<std::size_t, std::set<std::string, std::less<>>> labels; ///< Of each column that is an enumeration.
    };

    Relation& relationOf(Oid oid);
    /// Returns whether its changes in this transaction are to be sent.
    bool resolve(Relation& relation, ChangeSink& sink);
    void takeRelation(WireReader& in);
    static void describe(Relation& relation);
    void takeTuple(WireReader& in, Tuple& tuple, std::vector<std::string>& texts) const;
    [[nodiscard]] bool labelsAreKnown(const Relation& relation) const;
    void takeRow(char letter, WireReader& in, ChangeSink& sink);
    void fillRows(const Relation& relation, char oldForm);
    void takeOwn(const RelationMessage& relation, bool deleted, ChangeSink& sink);
    void takeTruncate(WireReader& in, ChangeSink& sink);
    void follow(Oid table, const Follower::Changes& changes, ChangeSink& sink);
    /// Adds what is held back of one table, or of all for 0.
    void release(Oid table, ChangeSink& sink);
    template <typename Change>
    void add(const Change& change, ChangeSink& sink);
    void commit(ChangeSink& sink);

    Follower& m_follower;
    const SourceContext& m_context;
    Reach m_reach;
    const CodePage& m_codePage;
    std::map<Oid, Relation> m_relations;
    bool m_expectsTags = false;
    LcrSpool m_spool;
    NetChanges m_net;
    std::uint64_t m_sent = 0;

    TransactionHeader m_header;
    Lsn m_commit = 0;
    bool m_ours = false;
    bool m_open = false; ///< The sink has been given its beginning.

    Tuple m_old;
    Tuple m_new;
    std::vector<std::string> m_oldTexts; ///< Of those two, where the code page has converted them.
    std::vector<std::string> m_newTexts;
    RowChange m_change;
    std::vector<std::string> m_bytes;
};

} // namespace redoweave::postgres
