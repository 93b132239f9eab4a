#include "engine/runtime/fleet/SiteAccess.h"

#include "engine/base/notices/Sites.h"
#include "engine/features/compare/VerificationRecord.h"
#include "engine/runtime/status/Alerts.h"
#include "engine/topology/Groups.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"

using namespace redoweave;

namespace {

/// Two shops send through a depot to an office, which is on another bus than they are. A desk only watches.
SiteAccess accessWith(const std::string& operators) {
    const Topology topology = expanded(parseTopology("bus = { url = 'near', operators = [" + operators + R"(] }
node.shop = { sqlite = 'shop.db', site = '{member}', members = ['north', 'south'] }
node.hub.site = 'depot'
node.all = { sqlite = 'all.db', site = 'office' }
node.eye.site = 'desk'
capture.till.node = 'shop'
propagation.up = { from = 'shop', to = 'hub' }
propagation.on = { from = 'hub', to = 'all', bus.url = 'far' }
apply.books = { node = 'all', origin_column = 'shop' }
)",
                                                     "/t.toml")
                                           .topology);
    return {topology, routesOf(topology)};
}

QString seenBy(const SiteAccess& access, const std::string& viewer) {
    QStringList seen;
    for (const std::string& site : access.sites()) {
        if (site != viewer && access.sees(viewer, site)) {
            seen << site.c_str();
        }
    }
    return seen.join(' ');
}

} // namespace

class SiteAccessTest : public QObject {
    Q_OBJECT

private slots:
    void aSiteSeesThoseOnItsRoutesAndAnOperatorAll() {
        const SiteAccess closed = accessWith("");
        QCOMPARE(seenBy(closed, "north"), "depot office");
        QCOMPARE(seenBy(closed, "office"), "north south depot");
        QCOMPARE(seenBy(closed, "desk"), "");
        const SiteAccess watched = accessWith("'desk'");
        QCOMPARE(seenBy(watched, "desk"), "north south depot office");
        QCOMPARE(seenBy(watched, "north"), "depot office");
    }

    void onlyASiteThatJoinsTwoBusesSpeaksForOthers() {
        const SiteAccess access = accessWith("");
        QCOMPARE(access.hop("north", "office").value().site, "depot");
        QCOMPARE(access.hop("depot", "office").value().url, "far");
        QVERIFY(access.relays("depot", "office", "north"));
        QVERIFY(!access.relays("south", "office", "north"));
        QVERIFY(!access.relays("depot", "south", "north"));
    }

    void aShopIsShownNeitherAnotherShopNorWhatANoticeQuotes() {
        Snapshot office;
        ApplyStatus& books = office.applies["books"];
        books.condition = {State::Failed, Notice{"row_differs", {"a secret row", "shop@south", "shop@north"}}};
        books.errors = books.origins["shop@north"].errors = 1;
        books.origins["shop@north"].condition = books.condition;
        books.origins["shop@south"].condition = {State::Running};
        const ApplyStatus north = accessWith("").shownTo("north", office).applies.at("books");
        QCOMPARE(keysOf(north.origins), std::vector<std::string>{"shop@north"});
        QCOMPARE(north.condition.notice.value().arguments, (std::vector<std::string>{"…", "…", "shop@north"}));
        const ApplyStatus south = accessWith("").shownTo("south", office).applies.at("books");
        QVERIFY(south.condition == Condition{State::Running} && south.errors == 0 && north.errors == 1);
    }

    void oneShopsFaultDoesNotHideFromAnotherThatVerifyingFails() {
        comparing::VerificationRecord record;
        record.adopt({{"sale", {.compared = true, .wrong = {.missing = 1}, .faultyOrigins = {"shop@north"}}}}, true,
                     {});
        const auto seenBySouth = [&] {
            Snapshot office;
            office.applies["books"].origins = {{"shop@north", {.differs = true}}, {"shop@south", {}}};
            office.applies["books"].verification = record.summary({}, {});
            office.alerts = alertsOf({.applies = {{"books"}}}, office);
            const Snapshot shown = accessWith("").shownTo("south", office);
            return QString("%1 %2")
                .arg(nameOf(shown.applies.at("books").verification.value().result))
                .arg(shown.alerts.size());
        };
        QCOMPARE(seenBySouth(), "equal 0");
        for (int attempt = 0; attempt < 3; ++attempt) {
            record.fail({"disk_full"}, {});
        }
        QCOMPARE(seenBySouth(), "failing 1");
    }
};

REDOWEAVE_SUITE(SiteAccessTest)
#include "SiteAccessTest.moc"
