#include "engine/runtime/fleet/StatusPollPolicy.h"

#include "tests/support/Suite.h"

using namespace redoweave;
using namespace std::chrono_literals;

namespace {

constexpr StatusPollPolicy::SteadyTime start{1h};

StatusPollPolicy among(std::size_t sites) {
    StatusPollPolicy policy(start);
    policy.setSiteCount(sites);
    return policy;
}

void noteHeard(StatusPollPolicy& policy, int sites) {
    for (int site = 0; site < sites; ++site) {
        policy.noteHeard(std::to_string(site));
    }
}

} // namespace

class StatusPollPolicyTest : public QObject {
    Q_OBJECT

private slots:
    void aFewSitesAlwaysListen() {
        StatusPollPolicy policy = among(8);
        QVERIFY(policy.isCurrent(start));
        QVERIFY(policy.shouldListen(start + 1h));
    }

    void aRestLastsASecondForEachSite() {
        StatusPollPolicy policy = among(50);
        noteHeard(policy, 49);
        QVERIFY(policy.shouldListen(start + 100ms));
        QVERIFY(!policy.shouldListen(start + 1s));
        QVERIFY(!policy.isCurrent(start + 50s) && !policy.shouldListen(start + 50s));
        QVERIFY(policy.shouldListen(start + 51s));
    }

    void aSiteIsNotTakenForSilentBeforeItsTime() {
        StatusPollPolicy policy = among(50);
        noteHeard(policy, 49);
        QVERIFY(!policy.shouldListen(start + 1s));
        QVERIFY(policy.noteDemand(start + 10s));
        noteHeard(policy, 48);
        QVERIFY(!policy.isCurrent(start + 12s));
        QVERIFY(policy.isCurrent(start + 13s));
        noteHeard(policy, 49);
        QVERIFY(policy.isCurrent(start + 11s));
    }

    void itListensForAsLongAsItIsAsked() {
        StatusPollPolicy policy = among(50);
        for (auto now = start; now < start + 100s; now += 10s) {
            QVERIFY(policy.shouldListen(now) && !policy.noteDemand(now));
        }
        QVERIFY(!policy.shouldListen(start + 110s));
    }
};

REDOWEAVE_SUITE(StatusPollPolicyTest)
#include "StatusPollPolicyTest.moc"
