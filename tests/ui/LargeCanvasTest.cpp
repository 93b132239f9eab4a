#include "engine/platform/File.h"
#include "engine/runtime/control/Server.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Scene.h"
#include "ui/document/Layout.h"

#include <QAbstractButton>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

namespace {

/// One source, with relays that share the targets among them.
std::string treeOf(int relays, int targets) {
    std::string text = "format = 1\n[node.shop]\nsqlite = 'shop.db'\n[capture.mine]\nnode = 'shop'\n";
    for (int i = 0; i < relays; ++i) {
        text += fmt::format("[node.relay{0}]\n[propagation.to_relay{0}]\nfrom = 'shop'\nto = 'relay{0}'\n", i);
    }
    for (int i = 0; i < targets; ++i) {
        text += fmt::format("[node.t{0}]\nsqlite = 't{0}.db'\n[apply.put{0}]\nnode = 't{0}'\n[propagation.w{0}]\nfrom "
                            "= 'relay{1}'\nto = 't{0}'\n",
                            i, i % relays);
    }
    return text;
}

/// Stands in for an engine in which all runs but one apply.
class OneFailure final : public Client {
public:
    OneFailure(const Topology& topology, const std::string& failed) {
        m_snapshot.running = true;
        for (const ApplySpec& apply : topology.applies) {
            m_snapshot.applies[apply.name].condition.state = apply.name == failed ? State::Failed : State::Running;
        }
        for (const PropagationSpec& wire : topology.propagations) {
            m_snapshot.propagations[wire.name].condition.state = State::Running;
        }
        createPrivateFolder(stateFolderOf(topology.file));
        m_server.emplace(stateFolderOf(topology.file), *this);
    }

    Snapshot snapshot() override { return m_snapshot; }
    Answer execute(const Command& command) override {
        return visitCommand<Answer>(command, []<typename C>(const C& /*held*/) { return Answer(AnswerOf<C>()); });
    }

private:
    Snapshot m_snapshot;
    std::optional<control::Server> m_server;
};

} // namespace

class LargeCanvasTest : public QObject {
    Q_OBJECT

    static bool isReadable(const Desk& desk, const std::string& node) {
        return desk.canvas().transform().m11() >= Scene::readable && desk.canvas().mirror().node(node)->isVisible() &&
               desk.canvas().viewport()->rect().contains(desk.pointOf(node));
    }

    /// Whether no badge touches a card or another badge.
    static bool isTidy(const Scene& scene) {
        std::vector<QRectF> areas = mapEach(
            scene.nodes(), [](const auto& node) { return node.second->frame().translated(node.second->pos()); });
        appendAll(areas, mapEach(scene.badges(),
                                 [](const BadgeItem* badge) { return geometry::badge.translated(badge->pos()); }));
        return std::ranges::all_of(areas, [&](const QRectF& one) {
            return std::ranges::count_if(areas, [&](const QRectF& other) { return one.intersects(other); }) == 1;
        });
    }

private slots:
    void amongThreeHundredTheFailedOneIsFoundAtOnce() {
        Desk desk;
        desk.window.resize(1280, 720);
        desk.openText(treeOf(9, 290));
        const OneFailure engine(desk.topology(), "put200");
        Canvas& canvas = desk.canvas();
        const auto troubled = [&] {
            return firstWhere(canvas.mirror().fans(), [](const auto& fan) { return !fan->look().troubled.isEmpty(); });
        };
        QVERIFY(eventually([&] { return troubled() != nullptr; }));
        QVERIFY(canvas.viewport()->rect().contains(canvas.mapFromScene(canvas.mirror().cardsArea()).boundingRect()));
        QCOMPARE(toQtList((*troubled())->look().counts, &StatusMark::word).join(", "), "1 failed, 31 running");
        QVERIFY((*troubled())->isVisible() && !canvas.mirror().node("t200")->isVisible() && isTidy(canvas.mirror()));
        QVERIFY(desk.find<QWidget>("put200.reveal").isVisible());

        const std::vector<std::function<void()>> ways{
            [&] { desk.click(canvas.mapFromScene((*troubled())->area().center())); },
            [&] { QTest::mouseClick(&desk.find<QAbstractButton>("showHoldup"), Qt::LeftButton); },
            [&] {
                QTest::keyClick(&canvas, Qt::Key_F, Qt::ControlModifier);
                QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
            }};
        for (const std::function<void()>& way : ways) {
            desk.workspace.document().select({});
            desk.trigger("fit");
            QVERIFY(!desk.find<QWidget>("minimap").isVisible());
            way();
            QVERIFY(isReadable(desk, "t200") && desk.workspace.document().soleSelection() == "t200");
        }
        desk.trigger("find");
        desk.type("canvasSearch", "T17.db");
        QVERIFY(isReadable(desk, "t17"));
        QWidget& minimap = desk.find<QWidget>("minimap");
        QTest::mouseClick(&minimap, Qt::LeftButton, {}, {10, minimap.height() / 2});
        QVERIFY(isReadable(desk, "shop"));
        desk.trigger("fit");
        canvas.zoomBy(0.25);
        QVERIFY(std::ranges::any_of(canvas.signposts(),
                                    [](const Signpost& each) { return each.trouble && each.text == "t200"; }));
    }

    void aColumnIsArrangedToTheViewWithEachSwitchBesideItsTarget() {
        Desk desk;
        desk.openText(treeOf(3, 36));
        desk.workspace.document().edit({}, [](Topology& draft) { arrangeNodes(draft, 0.01); });
        desk.canvas().mirrorAndFit();
        const double sliver = desk.canvas().transform().m11();
        desk.trigger("arrange");
        QVERIFY(desk.canvas().transform().m11() > 4 * sliver);
        const Scene& scene = desk.canvas().mirror();
        QVERIFY(isTidy(scene));
        for (int i = 0; i < 36; ++i) {
            QCOMPARE(scene.node(fmt::format("t{}", i))->pos() - scene.badge(fmt::format("w{}", i))->pos(),
                     QPointF(168, 0));
        }
    }

    void manyOfAnyShapeComeOutAboutAsWideAsTheView() {
        for (const char* each : {"[node.a#]\n[node.b#]\n[propagation.w#]\nfrom = 'a#'\nto = 'b#'\n", "[node.a#]\n",
                                 "[node.a#]\n[propagation.w#]\nfrom = 'a#'\nto = 'hub'\n",
                                 "[node.a#]\nsite = 's#'\n[propagation.w#]\nfrom = 'a#'\nto = 'hub'\n"}) {
            QString text = "format = 1\n[node.hub]\n";
            for (int i = 0; i < 80; ++i) {
                text += QString(each).replace('#', QString::number(i));
            }
            Topology topology = parseTopology(text.toStdString(), {}).topology;
            arrangeNodes(topology, 2);
            QRectF all;
            std::set<std::pair<double, double>> places;
            for (const NodeSpec& node : topology.nodes) {
                all |= geometry::card.translated(node.position.value().x, node.position.value().y);
                places.emplace(node.position.value().x, node.position.value().y);
            }
            QVERIFY2(all.width() > 1.2 * all.height() && all.width() < 3 * all.height() &&
                         places.size() == topology.nodes.size(),
                     each);
        }
    }

    void noTwoNamesAreShortenedAlike() {
        QStringList names{"shop"};
        for (const char* pattern :
             {"warehouse_replica_europe_%1", "%1_warehouse_replica_europe", "warehouse_europe_%1_replica_for_reports",
              "warehouse_%1_europe_replica_%1_for_reports"}) {
            for (const char* part : {"1", "2", "11", "12", "north", "south"}) {
                names << QString(pattern).arg(part);
            }
        }
        QCOMPARE(distinct(namesForCards(names)).size(), names.size());
        QCOMPARE(namesForCards(names).front(), "shop");
    }
};

REDOWEAVE_SUITE(LargeCanvasTest)
#include "LargeCanvasTest.moc"
