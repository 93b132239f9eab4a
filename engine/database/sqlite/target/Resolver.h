#pragma once

#include "engine/database/sqlite/target/ConflictLog.h"
#include "engine/database/sqlite/target/TableWriter.h"

namespace redoweave::sqlite {

/// Writes one origin's changes to one table, and carries out and records what the handlers decide about those that do
/// not fit. It lasts as long as a TableWriter. Each function returns the conflict that is left, if one is.
class Resolver {
public:
    struct Context {
        sql::Database& database;
        Bookkeeping& bookkeeping;
        ConflictLog& log;
        const ApplySpec& apply;
        const Terms& terms;     ///< Of whichever transaction is being applied.
        bool entangled = false; ///< Its origins change one another's rows.
    };

    Resolver(const Context& context, const TableShape& shape, const StreamInfo& stream);

    std::optional<Notice> write(const RowChange& change, Treatment treatment);
    std::optional<Notice> placeRowsSetAside(Treatment treatment);

    [[nodiscard]] TableWriter& writer() { return m_writer; }

private:
    std::optional<Notice> resolve(const RowChange& change, const Notice& conflict);
    [[nodiscard]] bool sharesRows() const { return m_context.entangled || m_context.terms.cyclic; }
    std::optional<Verdict> judgeMissing(const RowChange& change);
    bool resolveCollision(const Row& row, bool mayAdd, const std::function<bool()>& place);
    std::optional<Notice> turn(const Row& from, const Row& to);
    void record(ConflictKind kind, const Verdict& verdict, const RowChange& change, const Row& current);

    Context m_context;
    std::string m_origin;
    TableWriter m_writer;
    Handlers m_handlers;
};

} // namespace redoweave::sqlite
