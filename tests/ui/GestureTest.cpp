#include "engine/features/check/Check.h"
#include "engine/platform/File.h"
#include "tests/support/Suite.h"
#include "tests/ui/Desk.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Palette.h"
#include "ui/canvas/Scene.h"
#include "ui/document/Pieces.h"
#include "ui/document/RuleListEdits.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSpinBox>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// Cycles, templates, the clipboard and pictures, and edits of every kind in any order.
class GestureTest : public QObject {
    Q_OBJECT

    /// Works one of the inspector's controls, on whichever page it is.
    static void workAnyControl(const Desk& desk, QRandomGenerator& dice) {
        QList<QWidget*> controls = desk.window.findChildren<QWidget*>(QRegularExpression(R"(^\w+\.[\w.]+$)"));
        // No names of files, servers or elements are made up, and nothing is asked of a dialog or an engine.
        static const QRegularExpression spared(
            R"(\.(name|sqlite|database|enqueue_to|column_types|send|split|merge|rewind|bypass|cutOver)$)");
        controls.removeIf([](const QWidget* one) { return one->objectName().contains(spared); });
        QWidget* control = controls.value(dice.bounded(std::max<qsizetype>(controls.size(), 1)));
        if (auto* choice = qobject_cast<QComboBox*>(control); choice != nullptr && choice->count() > 0) {
            emit choice->activated(dice.bounded(choice->count()));
        } else if (auto* number = qobject_cast<QSpinBox*>(control)) {
            number->setValue(dice.bounded(4));
        } else if (qobject_cast<QLineEdit*>(control) != nullptr) {
            desk.type(control->objectName(), QStringList{"item", "name", "22:00", "id > 1"}[dice.bounded(4)]);
        } else if (auto* button = qobject_cast<QPushButton*>(control); button != nullptr && button->menu() != nullptr) {
            button->menu()->actions().at(dice.bounded(button->menu()->actions().size()))->trigger();
        } else if (auto* other = qobject_cast<QAbstractButton*>(control)) {
            other->click();
        }
    }

    static void editAtRandom(Desk& desk, QRandomGenerator& dice) {
        std::vector<std::string> names;
        forEachList(desk.topology(), [&](const auto& list) {
            std::transform(list.begin(), list.end(), std::back_inserter(names),
                           [](const auto& one) { return one.name; });
        });
        const std::string name = names.empty() ? "" : names[dice.bounded(static_cast<quint32>(names.size()))];
        const int roll = dice.bounded(24);
        if (names.size() < 4 || roll == 0) {
            desk.trigger(templates().at(dice.bounded(6U)).name);
        } else if (roll == 1) {
            desk.workspace.document().select({name});
            desk.trigger("delete");
        } else if (roll == 2 && names.size() < 25) {
            desk.canvas().selectAll();
            desk.canvas().copySelection();
            desk.canvas().paste();
        } else if (roll == 3) {
            desk.show(name, "name");
            desk.type(toQt(name + ".name"), QString("n%1").arg(dice.generate()));
        } else if (roll < 7 || desk.workspace.document().selection().size() != 1) {
            desk.workspace.document().select({name});
        } else {
            workAnyControl(desk, dice);
        }
        Desk::settle();
    }

private slots:
    void wiringBackIntoASourceMakesItTwoWay() {
        Desk desk;
        desk.drawChain();
        desk.wire("target", "shop");
        QCOMPARE(roleOf(desk.topology(), desk.topology().nodes[0]), Role::Peer);
        QCOMPARE(roleOf(desk.topology(), desk.topology().nodes[2]), Role::Peer);
        QCOMPARE(routesOf(desk.topology()).size(), 2U);
        QCOMPARE(desk.canvas().mirror().node("shop")->look().parts, "Capture · Queue · Apply");
    }

    void aSecondRouteOffersToStopForwarding() {
        Desk desk;
        desk.trigger("fanOut");
        const Topology before = desk.topology();
        desk.willAnswer("Cancel");
        desk.wire("target", "target2");
        QVERIFY(desk.topology() == before);
        QVERIFY(desk.asked().value(0).contains("would reach target2 twice"));

        desk.wire("target", "source");
        desk.willAnswer("Wire and stop forwarding");
        desk.wire("target", "target2");
        QCOMPARE(desk.topology().propagations.size(), 4U);
        QCOMPARE(desk.topology().nodes[0].forward, Forward::None);
        QCOMPARE(desk.topology().nodes[1].forward, Forward::None);
        QCOMPARE(routesOf(desk.topology()).size(), 4U);
    }

    void oppositeWiresStayApart() {
        for (const QPointF other : {QPointF(360, 0), QPointF(0, 300), QPointF(360, 300)}) {
            const QPainterPath there = geometry::wirePath(geometry::outPort, other + geometry::inPort, 0, true);
            const QPainterPath back = geometry::wirePath(other + geometry::outPort, geometry::inPort, 0, true);
            QVERIFY(QLineF(there.pointAtPercent(0.5), back.pointAtPercent(0.5)).length() >= 15);
        }
    }

    void everyTemplateLacksOnlyItsSourcesFiles() {
        Desk desk;
        for (const Template& pattern : templates()) {
            desk.trigger(pattern.name);
        }
        QCOMPARE(desk.topology().nodes.size(), 17U);
        Names files;
        for (const NodeSpec& node : desk.topology().nodes) {
            QVERIFY(node.address.file().empty() || files.insert(node.address.text).second);
        }
        for (const Problem& problem : checkStructure(desk.topology())) {
            QVERIFY2(problem.severity == Severity::Warning || problem.notice.code.ends_with("_chosen"),
                     problem.notice.code.c_str());
        }
    }

    void aTemplateIsDraggedFromThePaletteOrChosenThere() {
        Desk desk;
        auto& palette = desk.find<Palette>("templates");
        const QAbstractItemModelTester tester(palette.model());
        const std::unique_ptr<QMimeData> oneWay(palette.mimeData({palette.item(0)}));
        const QPoint place(200, 120);
        desk.drop(*oneWay, place);
        QVERIFY((desk.pointOf("source") - place).manhattanLength() <= geometry::gridStep);
        QCOMPARE(desk.workspace.document().selection(), Names{"source"});

        desk.drop(*oneWay, place);
        const auto& nodes = desk.topology().nodes;
        QCOMPARE(nodes[2].position->x, nodes[0].position->x);
        QVERIFY(nodes[2].position->y >= nodes[0].position->y + geometry::card.height());
        QCOMPARE(nodes[3].position->y, nodes[2].position->y);
        desk.trigger("undo");
        QCOMPARE(nodes.size(), 2U);

        palette.setCurrentRow(4);
        QTest::keyClick(&palette, Qt::Key_Return);
        QCOMPARE(routesOf(desk.topology()).size(), 3U);
    }

    void aWireKeepsItsColourWhileOthersComeAndGo() {
        Desk desk;
        desk.openChain();
        const QColor first = desk.workspace.colorOf("shop_to_relay");
        const QColor second = desk.workspace.colorOf("relay_to_target");
        QVERIFY(first != second);
        desk.workspace.document().select({"shop_to_relay"});
        desk.trigger("delete");
        QCOMPARE(desk.canvas().mirror().badge("relay_to_target")->look().color, second);
        desk.show("relay_to_target", "name");
        desk.type("relay_to_target.name", "last");
        QCOMPARE(desk.workspace.colorOf("last"), second);
        desk.trigger("undo");
        desk.trigger("undo");
        QCOMPARE(desk.workspace.colorOf("shop_to_relay"), first);
        QCOMPARE(desk.workspace.colorOf("relay_to_target"), second);
    }

    void aPartMovesToAnotherNodeAndTheInspectorFollows() {
        Desk desk;
        desk.openChain("queue = 'side'\n[queue.side]\nnode = 'shop'\n[apply.lost]\nnode = 'nowhere'\n");
        desk.show("side", "node");
        desk.choose("side.node", "relay");
        QCOMPARE(desk.topology().queues[0].node, "relay");
        QCOMPARE(desk.topology().captures[0].queue, "");
        QCOMPARE(desk.workspace.document().selection(), Names{"side"});

        desk.show("shop_capture", "node");
        QCOMPARE(desk.find<QComboBox>("shop_capture.node").findText("relay"), -1);
        desk.choose("shop_capture.node", "target");
        QCOMPARE(desk.topology().captures[0].node, "target");

        desk.show("lost", "node");
        desk.choose("lost.node", "shop");
        QCOMPARE(named(desk.topology().applies, "lost")->node, "shop");
    }

    void pastingMakesAWorkingCopyThatSharesNoDatabase() {
        Desk desk;
        desk.openChain("include = 'all'\n[rule_set.all]\nrules = [{ origin = 'sh*' }]\n[rule_set.idle]\n");
        desk.trigger("selectAll");
        desk.trigger("copy");
        QVERIFY(!QApplication::clipboard()->text().contains("idle"));
        desk.trigger("paste");
        const Topology& pasted = desk.topology();
        QVERIFY(desk.workspace.document().selection() == Names({"shop2", "relay2", "target2"}));
        QVERIFY(routesOf(pasted).back() ==
                Route({"shop2_capture", {"shop2_to_relay2", "relay2_to_target2"}, "target2_apply"}));
        QCOMPARE(pasted.nodes[3].address, Address::ofFile(""));
        QCOMPARE(pasted.nodes[5].address, Address::ofFile("target2.db"));
        QCOMPARE(pasted.ruleSets.size(), 2U);
        QCOMPARE(pasted.captures[1].rules.include->ruleSet, "all");

        desk.workspace.document().select({"shop"});
        desk.trigger("cut");
        desk.trigger("paste");
        QCOMPARE(named(pasted.nodes, "shop")->address, Address::ofFile("shop.db"));
        QApplication::clipboard()->setText("shopping list");
        desk.trigger("paste");
        QVERIFY(desk.visibleText().contains("holds no part of a topology"));
    }

    void theCanvasIsExportedAsPngAndSvg() {
        Desk desk;
        desk.openChain();
        for (const char* action : {"exportPng", "exportSvg"}) {
            desk.willAnswer(toQt(desk.folder / "picture"));
            desk.trigger(action);
        }
        const QImage image(toQt(desk.folder / "picture.png"));
        QVERIFY(image.width() > 1800);
        QCOMPARE(image.pixelColor(0, 0), colors().canvas);
        QCOMPARE(image.pixelColor(image.width() / 2, image.height() / 2 - 96), colors().card);
        const std::string drawing = readFile(desk.folder / "picture.svg");
        QVERIFY(drawing.find(">target.db</text>") != std::string::npos && drawing.find("<image") == std::string::npos);
    }

    void randomEditsAreUndoneAndRedoneExactly_data() {
        QTest::addColumn<quint32>("seed");
        for (const quint32 seed : {1U, 2U, 3U}) {
            QTest::addRow("seed %u", seed) << seed;
        }
    }

    void randomEditsAreUndoneAndRedoneExactly() {
        QFETCH(quint32, seed);
        QRandomGenerator dice(seed);
        Desk desk;
        desk.openChain();
        QUndoStack& steps = desk.workspace.document().undoStack();
        std::vector<Topology> states{desk.topology()};
        while (states.size() < 60) {
            editAtRandom(desk, dice);
            if (desk.topology() != states.back()) {
                states.push_back(desk.topology());
                QVERIFY(parseTopology(formatTopology(states.back()), states.back().file).topology == states.back());
            }
            QCOMPARE(static_cast<std::size_t>(steps.count()), states.size() - 1);
        }
        for (const Problem& problem : checkStructure(desk.topology())) {
            QVERIFY2(!problem.notice.code.starts_with("unknown_") && problem.notice.code != "mistyped_name",
                     describe(problem.notice).c_str());
        }
        for (const int direction : {-1, 1}) {
            for (int count = steps.count(); count > 0; --count) {
                steps.setIndex(steps.index() + direction);
                Desk::settle();
                QVERIFY(desk.topology() == states.at(static_cast<std::size_t>(steps.index())));
            }
        }
    }

    void everyControlHasANameToBeReadOut() {
        Desk desk;
        desk.openChain("include = [{ transform = [{ drop_column = 'a' }] }]\n");
        for (const char* element : {"shop_capture", "relay_to_target", "target_apply"}) {
            emit desk.workspace.fieldWanted(element, "include", 0);
            Desk::settle();
            for (const QWidget* control : desk.window.findChildren<QWidget*>(QRegularExpression(R"(^\w+\.[\w.]+$)"))) {
                const bool takesKeys = control->focusPolicy() != Qt::NoFocus;
                const bool worded =
                    control->inherits("QAbstractButton") && !control->property("text").toString().isEmpty();
                QVERIFY2(!takesKeys || worded || !control->accessibleName().isEmpty(),
                         qPrintable(control->objectName()));
            }
        }
    }
};

REDOWEAVE_SUITE(GestureTest)
#include "GestureTest.moc"
