#include "engine/model/CanonicalText.h"
#include "engine/model/TimeText.h"
#include "engine/model/ValueText.h"
#include "engine/spi/ValueSpelling.h"
#include "tests/support/Suite.h"

using namespace redoweave;

class SpellingTest : public QObject {
    Q_OBJECT

    static QString shown(const std::string& spelling, const char* text) {
        std::string bytes;
        return QString::fromStdString(briefText(respelt(spelling, Value::ofText(text), bytes)));
    }

private slots:
    void onlyRealMomentsAreRead() {
        for (const char* text : {"", "2023-02-29", "0000-01-01", "2024-1-1", "2024-01-01 24:00", "2024-01-01 10:00:60",
                                 "2024-01-01 ", "2024-01-01 10:00:00.", "2024-01-01 10:00+16", "10:00Z",
                                 "2024-01-01 10:00:00 UTC", "2024-+1-01", "now"}) {
            QVERIFY2(!parseMoment(text), text);
        }
        QCOMPARE(parseMoment("1970-01-01 02:00:01.5 +02:00")->utc(), 1'500'000);
        QCOMPARE(parseMoment("1969-12-31T23:30-0030")->utc(), 0);
        QVERIFY(parseMoment("10:00:00.123456000")->exact && !parseMoment("10:00:00.1234567")->exact);
    }

    void aSpellingLosesNothing() {
        QCOMPARE(shown("YYYY-MM-DDThh:mm:ss.fffZ", "2024-05-06 07:08:09+00:00"), "'2024-05-06T07:08:09.000Z'");
        QCOMPARE(shown("YYYY-MM-DD hh:mm:ss[.ffffff]", "1969-05-06 07:08:09.12"), "'1969-05-06 07:08:09.120000'");
        QCOMPARE(shown("YYYY-MM-DD hh:mm", "2024-05-06 07:08:09.1234"), "'2024-05-06 07:08:09.1234'");
        QCOMPARE(shown("YYYY-MM-DD", "2024-05-06 07:08:00"), "'2024-05-06 07:08:00'");
        QCOMPARE(shown("YYYY-MM-DD", "infinity"), "'infinity'");
        QCOMPARE(shown("microseconds", "P-1DT23H59M59.999999S"), "-1");
        QCOMPARE(shown("seconds", "PT1M30.5S"), "90.5");
        QCOMPARE(shown("seconds", "P1M"), "'P1M'");
        QCOMPARE(shown("julian days", "2000-01-01 12:00:00"), "2451545");
        QCOMPARE(shown("HEX", "00000000-0000-0000-0000-0000000000ab"), "'000000000000000000000000000000AB'");
    }

    void theSpellingOfAColumnIsLearntFromItsValues() {
        const auto of = [](const std::vector<const char*>& texts) {
            return QString::fromStdString(commonestSpelling(
                mapEach(texts, [](const char* text) { return StoredRow(Row{Value::ofText(text)}); })));
        };
        QCOMPARE(of({"2024-05-06 07:08:09", "2024-05-06 07:08:09.120000"}), "YYYY-MM-DD hh:mm:ss[.ffffff]");
        QCOMPARE(of({"2024-05-06 07:08:09.000000", "2024-05-06 07:08:09.120000"}), "YYYY-MM-DD hh:mm:ss.ffffff");
        QCOMPARE(of({"2024-05-06T07:08:09.123Z"}), "YYYY-MM-DDThh:mm:ss.fffZ");
        QCOMPARE(of({"2024-05-06 07:08:09.12 +00:00", "2024-05-06 07:08:09.1234 +00:00"}),
                 "YYYY-MM-DD hh:mm:ss.ff +00:00");
        QCOMPARE(of({"07:08"}), "hh:mm");
        QCOMPARE(of({"0123456789abcdef0123456789abcdef"}), "hex");
        QCOMPARE(of({"soon"}), "");
        QCOMPARE(SpeltType("char(32) as hex").type, "char(32)");
        QCOMPARE(SpeltType("TEXT as sonnet").spelling, "");
    }

    void jsonIsCanonicalOnlyWhereNothingIsLost() {
        QCOMPARE(canonicalJson(
                     Value::ofText(R"( {"b": [1.50, 1e2, -0.0, {}], "a": "\u00e9", "c": 12345678901234567890123.1} )"))
                     .value(),
                 R"({"a":"é","b":[1.5,100,0,{}],"c":12345678901234567890123.1})");
        for (const std::string& text : std::vector<std::string>{
                 "", "{'a': 1}", R"({"a": 1, "a": 2})", R"("\u0000")", R"("\ud800")", "\xef\xbb\xbf{}",
                 std::string("1\0 2", 4), std::string(600, '[') + std::string(600, ']')}) {
            QVERIFY2(!canonicalJson(Value::ofText(text)), text.c_str());
        }
    }
};

REDOWEAVE_SUITE(SpellingTest)
#include "SpellingTest.moc"
