#include "engine/topology/ScheduleWindows.h"
#include "engine/topology/Units.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"

using namespace redoweave;

namespace {

Time utc(const QString& text) {
    return parseScheduleTime(text.toStdString()).value().wall;
}

QString shown(Time time) {
    return QString::fromStdString(formatScheduleTime({time})).mid(5, 11);
}

} // namespace

class WindowsTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheOpenWindowOrTheNext_data();
    void givesTheOpenWindowOrTheNext();
    void knowsZonesByNameOnly();
};

void WindowsTest::givesTheOpenWindowOrTheNext_data() {
    QTest::addColumn<QString>("schedule");
    QTest::addColumn<QString>("now");
    QTest::addColumn<QString>("window");
    const char* schedule = "";
    const auto at = [&](const char* now, const char* window) {
        QTest::addRow("{ %s } at %s", schedule, now) << schedule << now << window;
    };
    at("2027-05-05T00:00", "01-01T00:10 on");
    schedule = "duration = '5m', every = '1h'";
    at("2027-01-01T03:14", "01-01T03:10 01-01T03:15");
    at("2027-01-01T03:15", "01-01T04:10 01-01T04:15");
    schedule = "start = 2027-02-01T22:00:00+02:00";
    at("2027-01-05T00:00", "02-01T20:00 on");
    schedule = "start = 2027-02-01T22:00:00Z, duration = '4h'";
    at("2027-01-05T00:00", "02-01T22:00 02-02T02:00");
    at("2027-02-02T01:59:59.999999", "02-01T22:00 02-02T02:00");
    at("2027-02-02T02:00", "none");
    schedule = "start = 2027-02-01T22:00:00Z, duration = '4h', every = '1d'";
    at("2020-01-05T00:00", "02-01T22:00 02-02T02:00");
    at("2027-07-02T01:00", "07-01T22:00 07-02T02:00");
    at("2127-07-02T02:00", "07-02T22:00 07-03T02:00");
    schedule = "start = 2027-02-01T22:00:00Z, duration = '1d', every = '1d'";
    at("2027-07-02T01:00", "02-01T22:00 on");
    schedule = "start = 2027-02-01T22:00:00Z, duration = '1h', every = '100000000d'";
    at("2027-02-01T22:30", "02-01T22:00 02-01T23:00");

    // Berlin's clocks go from 02:00 to 03:00 on 28 March 2027, and back on 31 October.
    schedule = "start = 2027-01-01T22:00:00, duration = '1h', every = '1d', time_zone = 'Europe/Berlin'";
    at("2027-03-27T12:00", "03-27T21:00 03-27T22:00");
    at("2027-03-28T12:00", "03-28T20:00 03-28T21:00");
    at("2027-10-30T20:59", "10-30T20:00 10-30T21:00");
    at("2027-10-30T21:00", "10-31T21:00 10-31T22:00");
    schedule = "start = 02:30:00, duration = '10m', every = '1d', time_zone = 'Europe/Berlin'";
    at("2027-03-27T12:00", "03-28T01:00 03-28T01:10");
    at("2027-10-30T12:00", "10-31T00:30 10-31T00:40");
    at("2027-10-31T00:40", "11-01T01:30 11-01T01:40");
    schedule = "start = 2027-07-04T20:00:00Z, duration = '1h', every = '7d', time_zone = 'Europe/Berlin'";
    at("2027-11-01T00:00", "11-07T21:00 11-07T22:00");
    schedule = "start = 2027-01-01T00:00:00, duration = '1h', every = '12h', time_zone = 'Europe/Berlin'";
    at("2027-07-01T01:00", "07-01T11:00 07-01T12:00");
}

void WindowsTest::givesTheOpenWindowOrTheNext() {
    QFETCH(QString, schedule);
    QFETCH(QString, now);
    const TopologyFile file = parseTopology("schedule.s = {" + schedule.toStdString() + "}", "t.toml");
    QVERIFY(file.problems.empty());
    const auto window = windowAt(file.topology.schedules.at(0).schedule, utc(now), utc("2027-01-01T00:10"));
    const QString end = window && window->closes ? shown(*window->closes) : "on";
    QTEST(window ? shown(window->opens) + " " + end : "none", "window");
}

void WindowsTest::knowsZonesByNameOnly() {
    for (const char* zone : {"", "UTC", "Asia/Shanghai"}) {
        QVERIFY2(isTimeZone(zone), zone);
    }
    for (const char* zone : {"Berlin", "Europe", "/usr/share/zoneinfo/UTC", "../zoneinfo/UTC"}) {
        QVERIFY2(!isTimeZone(zone), zone);
    }
}

REDOWEAVE_SUITE(WindowsTest)
#include "WindowsTest.moc"
