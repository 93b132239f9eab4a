#include "tests/engine/backends/sqlite/Pipeline.h"

#include "engine/backends/sqlite/source/FileSource.h"
#include "engine/backends/sqlite/target/SqliteTarget.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/ChunkWriter.h"
#include "tests/support/Roles.h"

namespace redoweave::test {
namespace {

/// Passes everything to two sinks, and keeps its text.
class Tee final : public ChangeSink {
public:
    Tee(ChangeSink& first, ChangeSink& second, Lines& texts) : m_first(first), m_second(second), m_texts(texts) {}

    void begin(const TransactionHeader& header) override {
        m_first.begin(header);
        m_second.begin(header);
    }
    void add(const RowChange& change) override { pass(change); }
    void add(const SchemaChange& change) override { pass(change); }
    void add(const CounterChange& change) override { pass(change); }
    void end() override {
        m_first.end();
        m_second.end();
    }

private:
    template <typename Change>
    void pass(const Change& change) {
        m_texts.push_back(textOf(Lcr(change)));
        m_first.add(change);
        m_second.add(change);
    }

    ChangeSink& m_first;
    ChangeSink& m_second;
    Lines& m_texts;
};

/// A target stores nothing that the application's SQLite might compute otherwise. Where that is another release, a
/// stored column may be virtual, which takes the comments out of its table, and an index on the length of a real number
/// may be gone.
Lines adaptableObjectsIn(sql::Database& database) {
    Lines objects = objectsIn(database);
    if (applicationHasOwnSqlite()) {
        std::erase_if(objects, [](const std::string& object) {
            return object.starts_with("index/") && object.find("(length(") != std::string::npos;
        });
        for (std::string& object : objects) {
            object =
                QString::fromStdString(object).replace("))STORED", "))VIRTUAL").remove("/*acomment,(*/").toStdString();
        }
    }
    return objects;
}

} // namespace

Pipeline::Pipeline(std::filesystem::path folder, Options options)
    : m_folder(std::move(folder)), m_options(std::move(options)) {}

void Pipeline::open() {
    m_source = std::make_unique<sqlite::FileSource>(
        m_folder / "source.db", sqlite::FollowingOptions{.locking = sqlite::Locking::Always},
        SourceContext{m_folder / "state", m_checkpoint, Clock::system(), std::make_shared<Signal>(), [] {}});
}

void Pipeline::commit() {
    m_checkpoint = m_source->checkpoint();
    m_source->committed();
}

Pipeline::Outcome Pipeline::start() {
    const TargetFactory factory{[&](const TargetContext&) {
                                    return std::make_unique<sqlite::SqliteTarget>(m_folder / "target.db",
                                                                                  m_options.apply);
                                },
                                nullptr};
    m_target = std::make_unique<TargetSession>(factory, m_options.apply, TargetContext());
    mine();
    return pass(WriteMode::Copy, [&](ChangeSink& sink) {
        sink.begin({});
        m_source->copy({}, sink, [](const std::string&, double) {});
        sink.end();
    });
}

Pipeline::Outcome Pipeline::mine() {
    if (!m_source) {
        open();
    }
    bool catchUp = false;
    Outcome outcome = pass(WriteMode::Change, [&](ChangeSink& sink) {
        for (Source::Mined mined{.more = true}; mined.more;) {
            mined = m_source->mine(sink);
            catchUp = catchUp || mined.catchUp;
            if (mined.advanced) {
                commit();
            }
        }
    });
    outcome.catchUp = catchUp;
    return outcome;
}

Pipeline::Outcome Pipeline::pass(WriteMode writeMode, const std::function<void(ChangeSink&)>& produce) {
    Outcome outcome;
    std::vector<ChunkPtr> chunks;
    ChunkWriter writer(
        {.stream = 1, .keepAllOldValues = m_options.keepAllOldValues, .chunkSize = m_options.chunkSize},
        [&](const ChunkPtr& chunk) { chunks.push_back(std::make_shared<Chunk>(std::string(chunk->bytes()), "link")); });
    Tee tee(m_model, writer, outcome.lcrs);
    produce(tee);
    writer.flush();
    if (chunks.empty() && writeMode == WriteMode::Change) {
        return outcome;
    }
    for (const bool inSets : {true, false}) {
        m_target->begin({1, "source", "capture", m_source->encoding()}, {}, inSets);
        const std::optional<Conflict> conflict = apply(chunks, writeMode);
        if (!conflict && m_target->writeSets()) {
            m_target->commit();
            break;
        }
        const bool refused = m_target->setRefused();
        m_target->rollback();
        if (conflict && !refused) {
            outcome.conflict = conflict->notice;
            break;
        }
    }
    return outcome;
}

std::optional<Conflict> Pipeline::apply(const std::vector<ChunkPtr>& chunks, WriteMode writeMode) {
    for (const ChunkPtr& chunk : chunks) {
        for (ChunkReader reader(*chunk); reader.nextTransaction() != nullptr;) {
            while (const Lcr* lcr = reader.next()) {
                if (std::optional<Conflict> conflict = m_target->execute(*lcr, writeMode)) {
                    return conflict;
                }
            }
            if (std::optional<Conflict> conflict = chunk->header().last ? m_target->endTransaction() : std::nullopt) {
                return conflict;
            }
        }
    }
    if (writeMode == WriteMode::Copy) {
        m_target->endCopy();
    }
    return std::nullopt;
}

std::string Pipeline::minedDifference() const {
    sql::Database source(m_folder / "source.db", sql::Open::ReadWrite);
    return difference(m_model.rows(), rowsIn(source)) +
           (m_model.sequences() == sequencesIn(source) ? "" : "\nthe AUTOINCREMENT counters differ");
}

std::string Pipeline::appliedDifference() const {
    sql::Database source(m_folder / "source.db", sql::Open::ReadWrite);
    sql::Database target(m_folder / "target.db", sql::Open::ReadWrite);
    std::string found =
        difference(adaptableObjectsIn(target), adaptableObjectsIn(source)) + difference(rowsIn(target), rowsIn(source));
    // It may be ahead: an UPDATE of the key leaves the source's counter alone, and arrives as an insert.
    std::map<std::string, std::int64_t> applied = sequencesIn(target);
    for (const auto& [table, sequence] : sequencesIn(source)) {
        found += applied[table] < sequence ? "\nthe AUTOINCREMENT counter is behind: " + table : "";
    }
    return found;
}

} // namespace redoweave::test
