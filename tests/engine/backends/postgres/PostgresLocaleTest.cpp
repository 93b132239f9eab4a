#include "engine/backends/postgres/CodePage.h"
#include "engine/model/ValueText.h"
#include "tests/engine/backends/postgres/Mixed.h"
#include "tests/engine/features/Compared.h"

#include <fmt/core.h>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Locales that define nothing but a currency, for the servers that are started after this.
class Currencies {
public:
    Currencies() {
        define("yen", "JPY", 0);
        define("dinar", "d.k.", 3);
        std::filesystem::permissions(m_folder.path().toStdString(), std::filesystem::perms(0755));
        qputenv("LOCPATH", m_folder.path().toUtf8());
    }

private:
    void define(const QString& name, const char* symbol, int places) const {
        QProcess compiler;
        compiler.start("localedef", {"-c", "-f", "UTF-8", m_folder.filePath(name)});
        compiler.write(QByteArray::fromStdString(fmt::format(
            "LC_MONETARY\nint_curr_symbol \"XXX \"\ncurrency_symbol \"{0}\"\nmon_decimal_point \",\"\n"
            "mon_thousands_sep \".\"\nmon_grouping 3;3\npositive_sign \"\"\nnegative_sign \"-\"\nint_frac_digits {1}\n"
            "frac_digits {1}\np_cs_precedes 1\np_sep_by_space 0\nn_cs_precedes 1\nn_sep_by_space 0\np_sign_posn 1\n"
            "n_sign_posn 2\nEND LC_MONETARY\n",
            symbol, places)));
        compiler.closeWriteChannel();
        compiler.waitForFinished(-1);
    }

    QTemporaryDir m_folder;
};

void useCurrency(const Mixed& f, const std::string& node, const std::string& locale) {
    f.sql(node,
          "ALTER DATABASE " + f.rows(node, "SELECT current_database()").toStdString() + " SET lc_monetary = " + locale);
}

} // namespace

/// Values that depend on a database's locale or encoding.
class PostgresLocaleTest : public QObject {
    Q_OBJECT

    Currencies m_currencies;
    Cluster m_cluster;
    int m_databases = 0;

    void useEncoding(Mixed& f, const std::string& node, const std::string& encoding) {
        const std::string name = "encoded" + std::to_string(++m_databases);
        Application(m_cluster.address())
            .run(fmt::format("CREATE DATABASE {} TEMPLATE template0 ENCODING {} LOCALE 'C'", name, encoding));
        for (NodeSpec& each : f.topology.nodes) {
            each.address = each.name == node ? Address{"postgres", m_cluster.address(name)} : each.address;
        }
    }

private slots:
    void moneyKeepsItsAmount_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("target");
        QTest::newRow("no places to two") << "yen"
                                          << "\"C\"";
        QTest::newRow("two to none") << "\"C\""
                                     << "yen";
        QTest::newRow("none to three") << "yen"
                                       << "dinar";
        QTest::newRow("three to three") << "dinar"
                                        << "dinar";
    }

    void moneyKeepsItsAmount() {
        QFETCH(QString, source);
        QFETCH(QString, target);
        Mixed f(m_cluster, "p>q p>b", "p", "q b", "CREATE TABLE t(m money, n int)");
        useCurrency(f, "p", source.toStdString());
        useCurrency(f, "q", target.toStdString());
        f.sql("p", "INSERT INTO t VALUES (1234567, 1), (-5, 2), (0, 3)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "UPDATE t SET m = m * 200 WHERE n = 2; INSERT INTO t VALUES (7, 4)");
        QCOMPARE(f.difference("SELECT m::numeric(20, 3) FROM t ORDER BY n"), "");
        QCOMPARE(f.rows("b", "SELECT m FROM t ORDER BY n"), "$1,234,567.00 -$1,000.00 $0.00 $7.00");
        QCOMPARE(compared(f, "q_apply") + compared(f, "b_apply"), "");
    }

    void moneyIsNeverRounded() {
        Mixed f(m_cluster, "p>q p>r p>b", "p", "q r b", "CREATE TABLE t(id int PRIMARY KEY, m money)");
        useCurrency(f, "p", "dinar");
        useCurrency(f, "q", "yen");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "INSERT INTO t VALUES (1, 0.125)");
        f.settle();
        QCOMPARE(f.errors(), "t value_unfit, t value_unfit");
        QCOMPARE(f.rows("b", "SELECT m FROM t"), "$0.125");
    }

    void anArrayOfMoneyArrivesInItsOwnLocaleOrIsAnError() {
        Mixed f(m_cluster, "p>q p>r", "p", "q r", "CREATE TABLE t(id int PRIMARY KEY, m money[])");
        useCurrency(f, "p", "yen");
        useCurrency(f, "q", "yen");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "INSERT INTO t VALUES (1, ARRAY[1000::money])");
        f.settle();
        QCOMPARE(f.errors(), "t value_unfit");
        QCOMPARE(f.rows("q", "SELECT m[1]::numeric FROM t"), "1000");
    }

    void codePagesAgreeWithTheServer() {
        Application server(m_cluster.address());
        server.run(R"(
            CREATE FUNCTION utf8(byte int, encoding name) RETURNS text LANGUAGE plpgsql AS $$ BEGIN
                RETURN encode(convert(set_byte('x', 0, byte), encoding, 'UTF8'), 'hex');
            EXCEPTION WHEN untranslatable_character THEN
                RETURN CASE WHEN byte < 160 THEN 'c2' ELSE '' END || to_hex(byte);
            END $$)");
        for (const char* encoding : {"WIN874", "WIN1250", "WIN1251", "WIN1252", "WIN1253", "WIN1254", "WIN1255",
                                     "WIN1257", "WIN1258", "ISO_8859_6", "ISO_8859_7", "ISO_8859_8", "LATIN3"}) {
            const postgres::CodePage& page = postgres::CodePage::of(encoding);
            QStringList characters;
            for (int byte = 0x80; byte <= 0xff; ++byte) {
                const std::string text(1, static_cast<char>(byte));
                std::string buffer;
                const std::string_view decoded = page.decoded(text, buffer);
                characters << QString::fromStdString(hexOf(decoded)).toLower();
                QVERIFY(page.encoded(decoded) == text);
            }
            QCOMPARE(characters,
                     server.run(fmt::format("SELECT utf8(b, '{}') FROM generate_series(128, 255) b", encoding)));
        }
    }

    void bytesWithNoUnicodeFormArrive_data() {
        QTest::addColumn<QString>("encoding");
        QTest::addColumn<QString>("inSqlite");
        QTest::addColumn<QString>("errorAtUtf8");
        QTest::newRow("WIN1252") << "WIN1252"
                                 << "C281C3A9E282AC"
                                 << "";
        QTest::newRow("SQL_ASCII") << "SQL_ASCII"
                                   << "81E980"
                                   << "t value_unfit";
    }

    void bytesWithNoUnicodeFormArrive() {
        QFETCH(QString, encoding);
        QFETCH(QString, inSqlite);
        QFETCH(QString, errorAtUtf8);
        Mixed f(m_cluster, "p>q p>r p>b", "p", "q r b", "");
        useEncoding(f, "p", encoding.toStdString());
        useEncoding(f, "q", encoding.toStdString());
        f.set("r_apply", R"(on_error = "continue")");
        f.sql("p", R"(CREATE TABLE t(id int PRIMARY KEY, "é" text); INSERT INTO t VALUES (1, E'\x81\xe9\x80'))");
        f.restart();
        f.sql("p", R"(INSERT INTO t SELECT g, E'\x81\xe9\x80' FROM generate_series(2, 9) g)");
        f.sql("p", R"(UPDATE t SET "é" = "é" || '!' WHERE id > 2; DELETE FROM t WHERE id = 9)");
        f.sql("p", "INSERT INTO t VALUES (10, 'plain')");
        f.settle();
        const std::string bytes = R"(SELECT id, convert_to("é", getdatabaseencoding()) FROM t ORDER BY 1)";
        QCOMPARE(f.rows("q", bytes), f.rows("p", bytes));
        QCOMPARE(f.rows("b", R"(SELECT DISTINCT hex("é") FROM t WHERE id <= 2)"), inSqlite);
        QCOMPARE(f.errors().section(", ", 0, 0), errorAtUtf8);
        QCOMPARE(f.rows("r", R"(SELECT "é" FROM t WHERE id = 10)"), "plain");
        QCOMPARE(compared(f, "q_apply") + compared(f, "b_apply"), "");
    }

    void aCharacterThatTheTargetLacksIsAnErrorOfItsTransaction() {
        Mixed f(m_cluster, "p>q", "p", "q", "CREATE TABLE t(id int PRIMARY KEY, v text)");
        useEncoding(f, "q", "WIN1252");
        f.set("q_apply", R"(on_error = "continue")");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "INSERT INTO t VALUES (1, '表')");
        f.sql("p", "INSERT INTO t VALUES (2, '€')");
        QVERIFY2(f.firstError().contains(R"(in column "v")"), qPrintable(f.firstError()));
        QCOMPARE(f.rows("q", "TABLE t"), "2,€");
    }
};

REDOWEAVE_SUITE(PostgresLocaleTest)
#include "PostgresLocaleTest.moc"
