#pragma once

#include "engine/spi/Inspector.h"

namespace redoweave::postgres {

/// Inspects PostgreSQL databases, each call over a connection of its own. Any thread may call it.
class PostgresInspector final : public Inspector {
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
    [[nodiscard]] std::optional<Notice> faultOfHandler(const std::string& handler) const override;
    std::optional<Value> coerce(Coercion coercion, const Value& value, std::string& bytes) const override;
    [[nodiscard]] LogMeter logMeter(bool mends, const CheckInterrupt& checkInterrupt) const override;
    bool removeAdditions(const std::filesystem::path& folder, bool all,
                         const CheckInterrupt& checkInterrupt) const override;
    void removeBookkeeping(const std::string& location) const override;
    [[nodiscard]] std::vector<SchemaObject> definitions(const std::string& location) const override;
    [[nodiscard]] std::map<std::string, std::int64_t> counters(const std::string& location) const override;
    [[nodiscard]] std::vector<std::string> openWriters(const std::string& location) const override;
    [[nodiscard]] std::vector<SchemaObject> nativeIndexes(const std::string& location) const override;
    [[nodiscard]] std::vector<Reference> references(const std::string& location) const override;
    [[nodiscard]] std::unique_ptr<TablePreview> previewOf(const SchemaObject& table,
                                                          const DraftTerms& terms) const override;
    [[nodiscard]] std::unique_ptr<CutOverTarget> cutOverTarget(const std::string& location, const ApplySpec& apply,
                                                               const CheckInterrupt& checkInterrupt) const override;
    [[nodiscard]] std::function<bool()> lockWaitCheck(const std::string& location,
                                                      const CheckInterrupt& checkInterrupt) const override;
    [[nodiscard]] bool awaitOpenWriters(const std::string& location, Duration patience,
                                        const CheckInterrupt& checkInterrupt) const override;
};

} // namespace redoweave::postgres
