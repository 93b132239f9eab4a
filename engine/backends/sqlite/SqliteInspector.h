#pragma once

#include "engine/spi/Inspector.h"

namespace redoweave::sqlite {

/// Inspects SQLite files, without changing them or leaving a file beside them. Any thread may call it.
class SqliteInspector final : public Inspector {
public:
    [[nodiscard]] DatabaseSummary probe(const std::string& location) const override;
    std::optional<ExaminedDatabase> examine(const Topology& topology, const NodeSpec& node, const std::string& location,
                                            Problems& found) const override;
    void checkTables(const std::string& location, const ApplySpec& apply, const std::vector<SchemaObject>& tables,
                     Problems& found) const override;
    bool scan(const std::string& location, const std::function<bool(const SchemaObject&)>& isWanted, ChangeSink& sink,
              const std::function<bool()>& giveUp) const override;
    void lookUpRows(const std::string& location, const RowLookUp& lookUp) const override;
    std::unique_ptr<SqlRenderer> renderer(SqlLiterals& literals, LogLevel level) const override;
    void removeBookkeeping(const std::string& location) const override;
    [[nodiscard]] std::vector<SchemaObject> definitions(const std::string& location) const override;
    [[nodiscard]] ColumnContents contentsOf(const std::string& location, const std::string& table,
                                            const std::string& column) const override;
    [[nodiscard]] std::map<std::string, std::int64_t> counters(const std::string& location) const override;
    [[nodiscard]] std::vector<std::string> openWriters(const std::string& location) const override;
    [[nodiscard]] std::vector<Reference> references(const std::string& location) const override;
    [[nodiscard]] std::unique_ptr<TablePreview> previewOf(const SchemaObject& table,
                                                          const DraftTerms& terms) const override;
    [[nodiscard]] std::unique_ptr<CutOverTarget> cutOverTarget(const std::string& location, const ApplySpec& apply,
                                                               const CheckInterrupt& checkInterrupt) const override;
};

} // namespace redoweave::sqlite
