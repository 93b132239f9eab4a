#include "engine/base/Bytes.h"
#include "engine/topology/Sites.h"
#include "engine/transports/nats/BusSocket.h"
#include "tests/app/Pair.h"
#include "tests/support/Suite.h"

#include <QElapsedTimer>

using namespace redoweave;
using namespace redoweave::test;

class BadLineTest : public QObject {
    Q_OBJECT

private slots:
    void aLargeTransactionResumesWhereTheLineDropped_data() {
        QTest::addColumn<QString>("slowSite");
        QTest::addColumn<bool>("silently");
        QTest::newRow("the sender's is cut") << "shop" << false;
        QTest::newRow("the receiver's is cut") << "office" << false;
        QTest::newRow("the sender's falls silent") << "shop" << true;
        QTest::newRow("the receiver's falls silent") << "office" << true;
    }

    void aLargeTransactionResumesWhereTheLineDropped() {
        QFETCH(const QString, slowSite);
        QFETCH(const bool, silently);
        Pair pair(slowSite.toStdString(), {1'000'000, 20ms});
        const auto carried = [&] { return slowSite == "shop" ? pair.line().up() : pair.line().down(); };
        constexpr std::uint64_t size = 4'000'000;
        pair.insert(size);
        SOON(carried() > size * 2 / 3, true);
        silently ? pair.line().mute() : pair.line().cut();
        SOON(pair.arrived(), 1);
        QVERIFY(contents(pair.target()) == contents(pair.source()));
        QVERIFY2(carried() < size * 13 / 10, qPrintable(QString::number(carried())));
    }

    void aSenderHandsOverToTheBusWhileTheReceiverIsAway() {
        Pair pair("shop", {});
        pair.kill("office");
        pair.insert(3'000'000);
        SOON(pair.line().up() > 3'000'000, true);
        SOON(pair.condition("shop", "propagations", "wire"), "retrying site_silent");
        QCOMPARE(pair.status("shop", "propagations", "wire")["backlog"].toInt(), 1);
        pair.kill("shop");
        pair.start("office");
        SOON(pair.arrived(), 1);
    }

    void aWireSendsNoFasterThanItsRate() {
        Pair pair("shop", {}, "propagation.wire.max_rate = '100KB/s'");
        QElapsedTimer timer;
        timer.start();
        pair.insert(400'000);
        SOON(pair.arrived(), 1);
        QVERIFY(timer.elapsed() > 2500); // A second's worth may go at once. A busy machine only makes it later.
    }

    void anAnswerLargerThanAMessageComesInParts() {
        Pair pair("shop", {4'000'000, 10ms});
        QCOMPARE(pair.cli("office", "disable", {"wire"}).status, 0);
        pair.insert(3'000'000);
        SOON(pair.cli("office", "log", {"mine"}).out.size() > 6'000'000, true);
        QVERIFY(pair.cli("office", "log", {"mine"}).out == pair.cli("shop", "log", {"mine"}).out);
    }

    void aSiteOfTheFormerFormatIsNamedWithBothFormats() {
        Pair pair("shop", {});
        pair.kill("shop");
        nats::BusSocket former({.url = pair.bus().url()}, "shop", 20s, std::make_shared<Signal>());
        former.publish("redoweave.t.data.shop.office.wire", seal(beginSealed(1)));
        QVERIFY(pair.engine("office").says(R"("shop" sends format 1, and this release of Redoweave needs format 2)"));
        QCOMPARE(pair.status("office", "sites", "shop")["code"], "site_too_old");
        pair.start("shop");
        pair.insert(1);
        SOON(pair.arrived(), 1);
        SOON(pair.cli("office", "status", {"--check"}).out, "All is well.\n");
    }
};

REDOWEAVE_SUITE(BadLineTest)
#include "BadLineTest.moc"
