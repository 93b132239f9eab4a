#include "engine/capture/TrackedSource.h"
#include "engine/model/ChunkWriter.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// A server whose catalog is ahead of its log: it shows the table `person` as it is now, and has no change to report.
class SilentSource final : public Source {
public:
    explicit SilentSource(std::string column) : m_column(std::move(column)) {}

    Mined mine(ChangeSink& /*sink*/) override { return {}; }
    std::string checkpoint() override { return "\1"; }
    void committed() override {}
    std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& /*sink*/,
                                  const CopyObserver& /*observer*/) override {
        return tables;
    }
    [[nodiscard]] std::vector<SchemaObject> definitions() const override {
        return {{.name = "person", .table = "person", .columns = {{"id"}, {m_column}}}};
    }
    bool peek(const std::string& /*table*/, const RowVisitor& /*visit*/,
              std::optional<std::uint64_t> /*limit*/) override {
        return true;
    }
    [[nodiscard]] std::string encoding() const override { return "UTF-8"; }
    [[nodiscard]] std::uint64_t mark() const override { return 0; }
    [[nodiscard]] std::map<StreamId, Scn> applied() const override { return {}; }

private:
    std::string m_column;
};

} // namespace

class TrackedSourceTest : public QObject {
    Q_OBJECT

private slots:
    /// `check` would otherwise refuse the rule after a kill, and the engine could not start to learn of the rename.
    void aMaskedColumnStaysKnownUntilTheLogTellsOfItsRename() {
        const Scratch scratch;
        Rule mask;
        mask.table = "person";
        mask.transform = {{.kind = TransformStep::Kind::DropColumn, .names = {"ssn"}}};
        ElementRules rules;
        rules.include = {mask};
        auto protection = std::make_shared<const DownstreamRules>(std::vector<std::vector<ElementRules>>{{rules}}, "a");
        std::string checkpoint;
        for (const char* column : {"ssn", "tax_id", "tax_id"}) {
            TrackedSource source([&](const SourceContext&) { return std::make_unique<SilentSource>(column); },
                                 {scratch.path(), checkpoint, Clock::system()}, [&] { return protection; });
            ChunkWriter sink({.stream = 1}, [](const ChunkPtr&) {});
            source.mine(sink);
            checkpoint = source.checkpoint();
            source.committed();
        }
        const KnownTables known = KnownTables::read(scratch.path());
        QCOMPARE(known.columns.at("person"), (std::vector<std::string>{"id", "tax_id"}));
        QCOMPARE(known.ancestries.at("person").formerNamesOf(""), std::vector<std::string>{"ssn"});
    }
};

REDOWEAVE_SUITE(TrackedSourceTest)
#include "TrackedSourceTest.moc"
