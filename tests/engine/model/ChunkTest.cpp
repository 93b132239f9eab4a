#include "engine/base/notices/Storage.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/ChunkWriter.h"
#include "tests/engine/backends/sqlite/Dice.h"
#include "tests/engine/backends/sqlite/Text.h"
#include "tests/support/Suite.h"

#include <deque>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Makes up LCRs, and owns what they point to.
class RandomLcrs {
public:
    explicit RandomLcrs(Dice& dice) : m_dice(dice) {}

    Lcr next() {
        if (m_dice.oneIn(10)) {
            return CounterChange{static_cast<CounterType>(m_dice.below(3)), bytes(), integer(), integer()};
        }
        const Lcr lcr = m_dice.oneIn(10) ? Lcr(schemaChange()) : m_dice.oneIn(5) ? Lcr(message()) : Lcr(rowChange());
        return marked(lcr, m_dice.oneIn(3) ? m_dice.bits() : 0);
    }

private:
    Message message() {
        Message message{static_cast<PayloadKind>(m_dice.below(4)), bytes()};
        if (message.kind == PayloadKind::File) {
            message.file = {bytes(), bytes(), m_dice.below(1000), m_dice.below(1000), m_dice.bits()};
        }
        return message;
    }

    const std::string& bytes() {
        std::string& text = m_bytes.emplace_back(m_dice.among<std::size_t>({0, 1, 5, 127, 128, 700}), '\0');
        std::generate(text.begin(), text.end(), [&] { return static_cast<char>(m_dice.bits()); });
        return text;
    }

    std::int64_t integer() {
        const auto bits = static_cast<std::int64_t>(m_dice.bits());
        return m_dice.among<std::int64_t>({INT64_MIN, INT64_MAX, bits, bits >> 30, bits >> 57});
    }

    Value value() {
        const auto type = static_cast<ValueType>(m_dice.below(6));
        if (type == ValueType::Integer) {
            return Value::ofInteger(integer());
        }
        if (type == ValueType::Real) {
            return Value::ofReal(std::bit_cast<double>(integer()));
        }
        return type == ValueType::Null ? Value() : Value{type, 0, 0, bytes()};
    }

    RowChange rowChange() {
        RowChange change{static_cast<Operation>(m_dice.below(3)), &m_shapes[m_dice.below(m_shapes.size())], integer()};
        for (std::size_t i = 0; i < change.table->columns().size(); ++i) {
            const Value old = value();
            if (change.operation != Operation::Insert) {
                change.before.push_back(old);
            }
            if (change.operation != Operation::Delete) {
                change.after.push_back(m_dice.oneIn(2) ? old : value());
            }
        }
        return change;
    }

    SchemaObject object() {
        SchemaObject object{static_cast<ObjectType>(m_dice.below(5)), bytes(), bytes(), bytes(), {}, {bytes()}};
        for (std::size_t left = 1 + m_dice.below(3); left > 0; --left) {
            object.columns.push_back({bytes(), bytes(), m_dice.oneIn(2), m_dice.oneIn(2), bytes(), bytes()});
        }
        return object;
    }

    SchemaChange schemaChange() {
        SchemaChange change{object(), object()};
        if (m_dice.oneIn(2)) {
            (m_dice.oneIn(2) ? change.before : change.after).reset();
            return change;
        }
        for (std::size_t i = 0; i < change.after->columns.size(); ++i) {
            change.columnSources.push_back(
                m_dice.oneIn(3) ? std::nullopt : std::optional(m_dice.below(change.before->columns.size())));
        }
        return change;
    }

    Dice& m_dice;
    std::deque<std::string> m_bytes;
    const std::vector<TableShape> m_shapes{{"t", {"a"}, {}},
                                           {"t", {"a", "b", "c"}, {2, 0}},
                                           {"", {"k", "v"}, {0}},
                                           {"u", {"a", "b"}, {}, {}, false, {.partial = true, .oldOnly = 1}}};
};

/// textOf(), with every member that it leaves out.
std::string wholeText(const Lcr& lcr) {
    Lines parts{textOf(lcr), std::to_string(ruleOf(lcr))};
    if (const auto* row = std::get_if<RowChange>(&lcr)) {
        parts.push_back(std::to_string(row->rowid) + joined(row->table->columns(), ",") +
                        std::to_string(row->table->id()));
    } else if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
        for (const SchemaObject& object :
             {schema->before.value_or(SchemaObject()), schema->after.value_or(SchemaObject())}) {
            parts.insert(parts.end(), {object.table, object.sql, joined(object.key, ",")});
            for (const Column& column : object.columns) {
                parts.insert(parts.end(), {column.name, column.type, column.notNull ? "required" : "",
                                           column.generated ? "generated" : "", column.defaultSql, column.sql});
            }
        }
    }
    return joined(parts, "|");
}

/// What a reader is to see of a change.
Lcr asLogged(Lcr lcr, bool keepAllOldValues) {
    auto* row = std::get_if<RowChange>(&lcr);
    if (row == nullptr || row->before.empty()) {
        return lcr;
    }
    const std::vector<std::size_t>& key = row->table->key();
    const bool keepAll = keepAllOldValues || !identifies(key, row->before);
    for (std::size_t i = 0; i < row->before.size(); ++i) {
        const bool changed = !row->after.empty() && row->after[i] != row->before[i];

        if (!changed && !keepAll && std::find(key.begin(), key.end(), i) == key.end()) {
            row->before[i] = {ValueType::NotLogged};
            if (!row->after.empty()) {
                row->after[i] = {ValueType::Unchanged};
            }
        }
    }
    return lcr;
}

std::string lineOf(Scn scn, Time time, const Lcr& lcr) {
    return std::to_string(scn) + " " + std::to_string(time.time_since_epoch().count()) + " " + wholeText(lcr);
}

/// Returns the lines that a reader is to find.
Lines writeTransactions(ChunkWriter& writer, Dice& dice, bool keepAllOldValues) {
    Lines expected;
    RandomLcrs random(dice);
    Scn scn = writer.scn();
    for (int transaction = 0; transaction < 12; ++transaction) {
        const Time time{Duration(dice.below(1U << 30U))};
        const std::size_t count = dice.among<std::size_t>({0, 1, 2, 15});
        const bool copy = dice.oneIn(8);
        scn += copy || count > 0 ? 1 : 0;
        if (copy) {
            writer.beginCopy({.time = time}, {{"apply", 3}});
        } else {
            writer.begin({.time = time});
        }
        for (std::size_t i = 0; i < count; ++i) {
            const Lcr lcr = random.next();
            writer.addAny(lcr);
            expected.push_back(lineOf(scn, time, asLogged(lcr, keepAllOldValues)));
        }
        writer.end();
        if (dice.oneIn(4)) {
            writer.flush();
        }
    }
    writer.flush();
    return expected;
}

} // namespace

class ChunkTest : public QObject {
    Q_OBJECT

private slots:
    void readsWhatWasWrittenHoweverItIsCut() {
        for (std::uint64_t seed = 0; seed < 100; ++seed) {
            const QByteArray label = "seed " + QByteArray::number(static_cast<int>(seed));
            Dice dice(seed);
            const ChunkWriter::Start start{9, dice.bits() >> 8U, 1,
                                           2, dice.oneIn(2),     dice.among<std::size_t>({1, 900, 1U << 20U})};
            std::vector<std::string> stored;
            ChunkWriter writer(start, [&](const ChunkPtr& chunk) { stored.emplace_back(chunk->bytes()); });
            const Lines expected = writeTransactions(writer, dice, start.keepAllOldValues);

            Lines found;
            Position position{start.scn};
            for (const std::string& bytes : stored) {
                const Chunk chunk(bytes, "test");
                QVERIFY2(chunk.header().start == position, label);
                QVERIFY2(chunk.header().previousRun == (position.scn == start.scn ? 1 : 2), label);
                position = chunk.header().end();
                std::uint64_t messages = 0;
                for (ChunkReader reader(chunk); const TransactionHeader* transaction = reader.nextTransaction();) {
                    while (const Lcr* lcr = reader.next()) {
                        found.push_back(lineOf(transaction->scn, transaction->time, *lcr));
                        messages += messagesIn(*lcr);
                    }
                }
                QVERIFY2(chunk.header().messages == messages, label);
            }
            QVERIFY2(position == Position{writer.scn()}, label);
            QVERIFY2(found == expected, label);
        }
    }

    void refusesAnyChangedByteAndAnyCut() {
        const std::string bytes(Chunk({.through = 1}, "tables", "records").bytes());
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            std::string changed = bytes;
            ++changed[i];
            QVERIFY_THROWS_EXCEPTION(Error, Chunk(changed, "test"));
            QVERIFY_THROWS_EXCEPTION(Error, Chunk(bytes.substr(0, i), "test"));
        }
    }

    void namesANewerFormat() {
        try {
            const Chunk chunk(seal(beginSealed(200)), "test");
            QFAIL("It was read");
        } catch (const Error& error) {
            QVERIFY2(notices::formatTooNew.matches(error.notice()), error.what());
        }
    }
};

REDOWEAVE_SUITE(ChunkTest)
#include "ChunkTest.moc"
