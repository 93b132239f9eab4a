#include "engine/backends/sqlite/pages/Shadow.h"
#include "engine/base/Error.h"
#include "engine/base/Sqlite.h"
#include "engine/features/compare/Pacer.h"
#include "tests/engine/runtime/Fixture.h"

using namespace redoweave;
using namespace redoweave::test;
using namespace std::chrono_literals;

/// What keeps a comparison out of a source's way.
class BorrowedSourceTest : public QObject {
    Q_OBJECT

private slots:
    void aViewKeepsItsPagesWhileTheShadowMovesOn() {
        constexpr std::uint32_t pageSize = 4096;
        const Scratch scratch;
        sql::Database(scratch / "a.db", sql::Open::Create).execute("PRAGMA page_size = 4096; CREATE TABLE t(a)");
        const std::string file = readFile(scratch / "a.db");
        std::optional<sqlite::Shadow> shadow(std::in_place, scratch / "state", std::nullopt);
        shadow->resize(pageSize, 2);
        shadow->seed(0, file);

        const std::shared_ptr<sqlite::ShadowView> view = shadow->view();
        sqlite::Spool spool(scratch.path());
        for (const char filling : {'x', 'y'}) {
            shadow->put(2, {spool.keep(std::string(pageSize, filling))});
            shadow->prepare();
            shadow->apply();
            QCOMPARE(*shadow->page(2), filling);
            QVERIFY(std::string_view(view->image().page(2).get(), pageSize) == file.substr(pageSize));
        }
        shadow.reset();
        QVERIFY_THROWS_EXCEPTION(Error, std::ignore = view->image());
    }

    void workIsFollowedByARestOfOverTwentyTimesItsLength() {
        MovableClock clock;
        comparing::Pacer pacer(clock);
        QVERIFY(!pacer.isResting());
        pacer.charge(1min);
        pacer.charge(1min);
        clock.advance(41min);
        QVERIFY(pacer.isResting());
        clock.advance(41min);
        QVERIFY(!pacer.isResting());

        pacer.charge(1min);
        clock.advance(-24h);
        QVERIFY(!pacer.isResting());
    }
};

REDOWEAVE_SUITE(BorrowedSourceTest)
#include "BorrowedSourceTest.moc"
