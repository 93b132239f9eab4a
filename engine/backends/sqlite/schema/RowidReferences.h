#pragma once

#include "engine/model/Lcr.h"

namespace redoweave::sqlite {

/// Whether a piece of SQL has one of the names of the rowid in it.
bool mentionsRowid(std::string_view text);

/// Whether a virtual table is of a module that only shows what is stored elsewhere in the database.
bool holdsNoRows(const SchemaObject& index);

/// Finds the virtual tables, views and triggers that may refer to a table's rows by rowid. Where the rowid is no
/// column, nothing else would keep it equal at a target, and such an object would find the wrong rows there. Immutable.
class RowidReferences {
public:
    struct Reference {
        std::string object;
        bool index = false;   ///< The object is a virtual table, and not a view or a trigger.
        bool certain = false; ///< The schema shows that it holds these rowids. Otherwise only the application knows.
    };

    /// `others` are the schema's objects besides `tables`.
    RowidReferences(const std::vector<std::string>& tables, const std::vector<SchemaObject>& others);

    [[nodiscard]] std::vector<Reference> to(const std::string& table) const;

private:
    void addIndex(const SchemaObject& index, const std::vector<SchemaObject>& others);
    void addForTablesIn(const SchemaObject& view, const Reference& reference);

    std::map<std::string, std::vector<Reference>> m_byTable; ///< Has every table, by its folded name.
    std::vector<Reference> m_toAny;
};

} // namespace redoweave::sqlite
