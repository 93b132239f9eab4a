#include "engine/messages/JsonLine.h"
#include "engine/platform/File.h"
#include "tests/engine/messages/Post.h"

#include <QStringEncoder>

using namespace redoweave;
using namespace redoweave::test;

namespace {

QByteArray inserting(const QByteArray& columns) {
    return R"({"lcr":{"table":"t","operation":"insert","new":{)" + columns + "}}}";
}

QByteArray nested(std::size_t depth) {
    const auto size = static_cast<qsizetype>(depth);
    return R"({"payload":)" + QByteArray(size, '[') + QByteArray(size, ']') + "}";
}

} // namespace

/// No engine runs here: the commands work on the state.
class MessageLineTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void linesComeOutAsTheyWentIn_data();
    void linesComeOutAsTheyWentIn();
    void inputReadsAlikeHoweverItWasSaved_data();
    void inputReadsAlikeHoweverItWasSaved();
    void aBadLineIsNamedAndNothingIsEnqueued_data();
    void aBadLineIsNamedAndNothingIsEnqueued();
    void anEmptyBatchFileGoesOnceItIsOld();

private:
    Fixture m_post{"a>hub", "a", "a"};
};

void MessageLineTest::initTestCase() {
    extend(m_post, "[client.reader]\nqueue = 'hub'");
    m_post.start(Engine::Mode::Stopped);
}

void MessageLineTest::linesComeOutAsTheyWentIn_data() {
    QTest::addColumn<QByteArray>("line");
    QTest::addColumn<QByteArray>("printed"); // Where that is another spelling.
    const auto row = [](const char* name, const QByteArray& line, const QByteArray& printed = {}) {
        QTest::newRow(name) << line << (printed.isEmpty() ? line : printed);
    };
    row("digits and the order of keys",
        R"({"payload":{"z":1.10,"a":[1E5,-0,123456789012345678901234567890,{}],"z":[[],null,true]}})");
    row("spaces", R"( { "payload" : [ 1 , "\u8ba2" ] } )", R"({"payload":[1,"订"]})");
    row("null", R"({"payload":null})");
    row("empty text", R"({"payload":""})");
    row("text that looks like a number", R"({"payload":"1"})");
    row("controls", R"({"payload":"\u0000\n\u2028\"\\"})");
    row("bytes", R"({"bytes":"00ff"})");
    row("the deepest", nested(deepestPayload));
    row("integers", inserting(R"("a":9223372036854775807,"b":-9223372036854775808,"c":9007199254740993)"));
    row("reals", inserting(R"("a":0.1,"b":5e-324,"c":-0.0,"d":1.0,"e":{"real":"-inf"})"));
    row("blobs and broken text", inserting(R"("a":{"blob":""},"b":{"text":"ff00"},"c":{"text16":"fffe01d8"})"));
    row("flags", inserting(R"("a":true,"b":false)"), inserting(R"("a":1,"b":0)"));
    row("an update", R"({"lcr":{"table":"t","operation":"update","old":{"id":1},"new":{"v":null}}})");
}

void MessageLineTest::linesComeOutAsTheyWentIn() {
    QFETCH(QByteArray, line);
    QCOMPARE(enqueue(m_post, "hub", line.toStdString()), "");
    QTEST(dequeue(m_post).join("\n").toUtf8(), "printed");
}

void MessageLineTest::inputReadsAlikeHoweverItWasSaved_data() {
    QTest::addColumn<QByteArray>("input");
    const QByteArray clean = "{\"payload\":\"é\"}\n{\"payload\":2}\n";
    QTest::newRow("byte-order mark") << "\xef\xbb\xbf" + clean;
    QTest::newRow("joined files") << QByteArray(clean).replace("{", "\xef\xbb\xbf{");
    QTest::newRow("CRLF") << QByteArray(clean).replace("\n", "\r\n");
    QTest::newRow("CR") << QByteArray(clean).replace("\n", "\r");
    QTest::newRow("blank lines") << "\n" + QByteArray(clean).replace("\n", "\n \t\r\n\n") + "\x1a";
    QTest::newRow("no final newline") << clean.trimmed();
    QTest::newRow("UTF-16") << QByteArray(
        QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(QString(clean)));
    QTest::newRow("UTF-16 of several blocks") << QByteArray(QStringEncoder(
        QStringConverter::Utf16BE, QStringConverter::Flag::WriteBom)(QString(65'520, '\n') + QString(clean)));
}

void MessageLineTest::inputReadsAlikeHoweverItWasSaved() {
    QFETCH(QByteArray, input);
    QCOMPARE(enqueue(m_post, "hub", input.toStdString()), "");
    QCOMPARE(dequeue(m_post).join(""), R"({"payload":"é"}{"payload":2})");
}

void MessageLineTest::aBadLineIsNamedAndNothingIsEnqueued_data() {
    QTest::addColumn<QByteArray>("line");
    QTest::addColumn<QString>("code");
    const auto row = [](const char* name, const QByteArray& line, const char* code) {
        QTest::newRow(name) << line << code;
    };
    row("cut short", R"({"payload": )", "line_not_json");
    row("two on a line", R"({"payload":1}{"payload":2})", "line_not_json");
    row("not UTF-8", "{\"payload\":\"\xff\"}", "line_not_json");
    row("a zero byte", QByteArray("{\"payload\":1}\0x", 15), "line_not_json");
    row("a list", R"([{"payload":1}])", "not_a_message");
    row("two keys", R"({"payload":1,"bytes":""})", "not_a_message");
    row("half a byte", R"({"bytes":"0"})", "bytes_expected");
    row("beyond 64 bits", inserting(R"("a":9223372036854775808)"), "number_too_large");
    row("beyond a real", R"({"payload":1e999})", "number_too_large");
    row("a column twice", inserting(R"("a":1,"A":2)"), "lcr_column_wrong");
    row("a list in a column", inserting(R"("a":[1])"), "lcr_value_wrong");
    row("no row", inserting(""), "lcr_needs_row");
    row("no old row", R"({"lcr":{"table":"t","operation":"update","new":{"a":1}}})", "lcr_needs_row");
    row("no table", R"({"lcr":{"operation":"insert","new":{"a":1}}})", "message_needs_name");
    row("a schema change", R"({"lcr":{"table":"t","operation":"ddl"}})", "lcr_operation_wrong");
    row("our own table", inserting(R"("a":1)").replace("\"t\"", "\"_redoweave_progress\""), "reserved_name");
    row("too deep", nested(deepestPayload + 1), "line_too_deep");
    row("too long", QByteArray(longestLine + 1, ' '), "line_too_long");
    for (const int columns : {2001, 20'000}) {
        QByteArray all = R"("c":0)";
        for (int i = 1; i < columns; ++i) {
            all += ",\"c" + QByteArray::number(i) + "\":0";
        }
        QTest::addRow("%d columns", columns) << inserting(all) << "lcr_too_wide";
    }
}

void MessageLineTest::aBadLineIsNamedAndNothingIsEnqueued() {
    QFETCH(QByteArray, line);
    QFETCH(QString, code);
    const std::string spilling = payloads('"' + QString(300'000, 'x') + "\" 1");
    QCOMPARE(enqueue(m_post, "hub", spilling + "\r\n" + line.toStdString() + "\n" + payloads("2")), "in:4 " + code);
    QCOMPARE(dequeue(m_post), QStringList());
    for (const auto& entry : std::filesystem::directory_iterator(m_post.state())) {
        QVERIFY(entry.path().extension() != ".batch");
    }
}

void MessageLineTest::anEmptyBatchFileGoesOnceItIsOld() {
    namespace fs = std::filesystem;
    fs::create_directories(m_post.state());
    replaceFile(m_post.state("1.batch"), "");
    replaceFile(m_post.state("2.batch"), "");
    fs::last_write_time(m_post.state("1.batch"), fs::file_time_type::clock::now() - std::chrono::hours(1));
    enqueue(m_post, "hub", payloads("1"));
    QVERIFY(!fs::exists(m_post.state("1.batch")) && fs::exists(m_post.state("2.batch")));
}

REDOWEAVE_SUITE(MessageLineTest)
#include "MessageLineTest.moc"
