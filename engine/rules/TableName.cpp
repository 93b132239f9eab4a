#include "engine/rules/TableName.h"

namespace redoweave {

TableName::TableName(const std::string& whole) : name(whole), guessed(true) {
    if (const std::size_t dot = whole.find('.'); dot != std::string::npos) {
        schema = whole.substr(0, dot);
        qualified = true;
    }
}

TableName::TableName(const TableShape& shape)
    : name(shape.name()), schema(shape.traits().schema), qualified(shape.isNative()),
      ancestry(shape.traits().ancestry) {}

TableName::TableName(const SchemaObject& object)
    : name(object.table), schema(object.schema), qualified(object.native.has_value()), ancestry(object.ancestry) {}

std::vector<TableName> TableName::formers() const {
    std::vector<TableName> tables;
    for (auto former = ancestry.formerNames.rbegin(); former != ancestry.formerNames.rend(); ++former) {
        const TableName atOrigin = qualified ? TableName(*former) : plain(*former);
        tables.push_back(atOrigin);
        if (atOrigin.schema != schema) { // A rule on the way may have put the table in this schema.
            const TransformStep move{.kind = TransformStep::Kind::RenameSchema, .names = {schema}};
            tables.push_back(atOrigin.after({move}));
        }
    }
    return tables;
}

TableName TableName::after(const std::vector<TransformStep>& steps) const {
    TableName result = *this;
    std::string table = qualified ? bare() : name;
    for (const TransformStep& step : steps) {
        if (step.kind == TransformStep::Kind::RenameTable && !step.names.empty()) {
            table = step.names.front();
        } else if (step.kind == TransformStep::Kind::RenameSchema && !step.names.empty()) {
            result.schema = step.names.front() == "public" || step.names.front() == "main" ? "" : step.names.front();
        }
    }
    result.name = qualified ? qualifiedName(result.schema, table) : table;
    return result;
}

} // namespace redoweave
