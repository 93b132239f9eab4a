#include "engine/runtime/fleet/Vigil.h"

#include "tests/support/Suite.h"

using namespace redoweave;
using namespace std::chrono_literals;

namespace {

constexpr Vigil::Moment start{1h};

Vigil among(std::size_t sites) {
    Vigil vigil(start);
    vigil.expect(sites);
    return vigil;
}

void hear(Vigil& vigil, int sites) {
    for (int site = 0; site < sites; ++site) {
        vigil.hear(std::to_string(site));
    }
}

} // namespace

class VigilTest : public QObject {
    Q_OBJECT

private slots:
    void aFewSitesAlwaysListen() {
        Vigil vigil = among(8);
        QVERIFY(vigil.isCurrent(start));
        QVERIFY(vigil.listens(start + 1h));
    }

    void aRestLastsASecondForEachSite() {
        Vigil vigil = among(50);
        hear(vigil, 49);
        QVERIFY(vigil.listens(start + 100ms));
        QVERIFY(!vigil.listens(start + 1s));
        QVERIFY(!vigil.isCurrent(start + 50s) && !vigil.listens(start + 50s));
        QVERIFY(vigil.listens(start + 51s));
    }

    void aSiteIsNotTakenForSilentBeforeItsTime() {
        Vigil vigil = among(50);
        hear(vigil, 49);
        QVERIFY(!vigil.listens(start + 1s));
        QVERIFY(vigil.ask(start + 10s));
        hear(vigil, 48);
        QVERIFY(!vigil.isCurrent(start + 12s));
        QVERIFY(vigil.isCurrent(start + 13s));
        hear(vigil, 49);
        QVERIFY(vigil.isCurrent(start + 11s));
    }

    void itListensForAsLongAsItIsAsked() {
        Vigil vigil = among(50);
        for (auto now = start; now < start + 100s; now += 10s) {
            QVERIFY(vigil.listens(now) && !vigil.ask(now));
        }
        QVERIFY(!vigil.listens(start + 110s));
    }
};

REDOWEAVE_SUITE(VigilTest)
#include "VigilTest.moc"
