#pragma once

#include "engine/backends/postgres/cutover/Term.h"

#include <functional>

namespace redoweave::postgres {

/// A table, a view or a query at the target. Each column's `sql` is its quoted name there.
struct Relation {
    std::string sql;
    std::vector<Term> columns;
};

/// Parses one of SQLite's expressions or queries, and writes it for PostgreSQL. It knows no common table expressions,
/// windows or row values. Its functions throw notices::notTranslatable, and consume the text from left to right.
class Translator {
public:
    /// Gives the target's table or view that SQLite knows by this name, or throws.
    using Resolver = std::function<Relation(const std::string& name)>;

    /// `text` must outlive the translator. Bare names are columns of `table`.
    Translator(std::string_view text, const Relation& table, const std::string& tableName, bool inCheck = false);
    Translator(std::string_view text, Resolver resolver);

    Term expression();
    /// With `inLowerCase`, the result's columns are named in lower case.
    Relation query(bool inLowerCase = false);

    /// Consumes these words or marks, if all of them come next.
    bool take(std::initializer_list<std::string_view> words);
    bool take(std::string_view word) { return take({word}); }
    void expect(std::string_view word);
    std::string name();
    std::vector<std::string> names(); ///< A list in parentheses.
    [[nodiscard]] bool atEnd() const { return m_next == m_tokens.size(); }
    void requireEnd() const;

private:
    struct Source {
        std::string alias;
        std::vector<Term> columns;       ///< With their SQL as an expression needs it.
        std::vector<std::string> merged; ///< Those that USING has joined with an earlier source's.
    };

    [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
    [[nodiscard]] bool isNext(std::string_view word) const;
    [[nodiscard]] bool isNameNext() const;
    [[nodiscard]] std::optional<Term> column(const std::string& table, const std::string& name) const;

    Term binary(std::size_t level);
    std::optional<Term> predicate(const Term& left);
    Term membership(const Term& left);
    Term unary();
    Term primary();
    Term number();
    Term call(const std::string& function);
    Term choice();
    Term subquery();

    Relation select();
    std::string sources();
    std::string source();
    void addResult(std::vector<Term>& results);
    std::string orderOrGroup(const std::vector<Term>& results, bool orders);

    std::vector<std::string_view> m_tokens;
    std::size_t m_next = 0;
    std::size_t m_depth = 0;
    bool m_inCheck = false;
    Resolver m_resolver;
    std::vector<std::vector<Source>> m_scopes; ///< The innermost last.
};

} // namespace redoweave::postgres
