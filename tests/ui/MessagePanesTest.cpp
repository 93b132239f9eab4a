#include "engine/platform/File.h"
#include "engine/runtime/Session.h"
#include "engine/topology/file/TopologyFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/Watch.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Palette.h"
#include "ui/canvas/Scene.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

using namespace redoweave;
using namespace redoweave::test;
using namespace redoweave::ui;

/// Clients, further queues and users' messages in the window.
class MessagePanesTest : public QObject {
    Q_OBJECT

    static constexpr const char* withClient = "[client.reader]\nqueue = 'relay'\n";

    static void dropTab(const Desk& desk, PaletteKind kind, QPoint place) {
        const auto& palette = desk.find<Palette>("nodes");
        const std::vector<PaletteEntry> entries = paletteEntries();
        const auto row = std::ranges::find(entries, kind, &PaletteEntry::kind) - entries.begin();
        desk.drop(*std::unique_ptr<QMimeData>(palette.mimeData({palette.item(static_cast<int>(row))})), place);
    }

    static void openForm(Desk& desk, const std::string& queue) {
        desk.workspace.document().select({queue});
        Desk::settle();
        desk.trigger("send");
    }

    /// Returns what the form then says.
    static QString send(const Watch& desk, const QString& kind, const QString& text = {}) {
        desk.find<QComboBox>("sendKind").setCurrentText(kind);
        desk.find<QPlainTextEdit>("sendText").setPlainText(text);
        desk.press("Send");
        eventually([&] { return desk.label("sendResult") != "Sending…"; });
        return desk.label("sendResult");
    }

    static std::uint64_t waitingFor(const Desk& desk) {
        const ClientStatus* client = statusIn(desk.workspace.snapshot().clients, "reader");
        return client != nullptr ? client->backlog.messages : 0;
    }

private slots:
    void queuesAndClientsAreDroppedOnNodesAndFollowEveryEdit() {
        Desk desk;
        desk.openChain();
        dropTab(desk, PaletteKind::Client, {5, 5});
        QVERIFY(desk.visibleText().contains("belongs to a node"));
        dropTab(desk, PaletteKind::Queue, desk.pointOf("relay"));
        dropTab(desk, PaletteKind::Client, desk.pointOf("relay_queue"));
        QCOMPARE(desk.topology().clients.at(0).queue, "relay_queue");
        QVERIFY(desk.pointOf("relay_queue_client").y() > desk.pointOf("relay_queue").y());
        desk.wire("relay", "relay_queue");
        QCOMPARE(desk.topology().propagations.back().to, "relay_queue");

        desk.click(desk.pointOf("relay_queue"));
        desk.choose("relay_queue.payload", "JSON");
        desk.type("relay_queue.owner", "ann");
        desk.type("relay_queue.enqueue", "bob, cy");
        desk.type("relay_queue.name", "inbox");
        const QueueLimits limits{.payload = PayloadType::Json, .owner = "ann", .enqueue = {"bob", "cy"}};
        QVERIFY(*desk.topology().limitsOf("inbox") == limits);
        QVERIFY((desk.topology().clients == std::vector<ClientSpec>{{"inbox_client", "inbox"}}));

        desk.trigger("copy");
        desk.trigger("paste");
        QCOMPARE(desk.topology().clients.at(1).queue, "inbox2");
        QCOMPARE(desk.topology().nodeOfQueue("inbox2")->name, "relay");
        desk.workspace.document().select({"inbox"});
        desk.trigger("delete");
        QCOMPARE(desk.topology().clients.size(), 1U);
        QCOMPARE(desk.topology().propagations.size(), 2U);
        desk.workspace.document().select({"relay"});
        desk.trigger("delete");
        QVERIFY(desk.topology().clients.empty() && desk.topology().queues.empty());
        QCOMPARE(desk.canvas().mirror().nodes().size(), 2U);
    }

    void directoriesStayWhereTheyAreWhenTheFileMoves() {
        Desk desk;
        desk.openChain();
        desk.show("shop", "directories");
        desk.add("shop.directories");
        desk.type("shop.directories.files.name", "docs");
        desk.type("shop.directories.docs", "papers");
        desk.trigger("problems");
        desk.press("Create the folder");
        QVERIFY(eventually([&] { return std::filesystem::is_directory(desk.folder / "papers"); }));
        std::filesystem::create_directory(desk.folder / "sub");
        desk.workspace.document().save(desk.folder / "sub/moved.toml");
        QCOMPARE(readTopology(desk.folder / "sub/moved.toml").topology.nodes[0].directories.at("docs"),
                 (desk.folder / "papers").string());
    }

    void missingPrivilegesAreGrantedWithAClick() {
        Desk desk;
        desk.openText("format = 1\n[node.a]\n[queue.b]\nnode = 'a'\nowner = 'bob'\n"
                      "[rule_set.all]\nrules = [{}]\nowner = 'ann'\n"
                      "[propagation.p]\nfrom = 'a'\nto = 'b'\ninclude = 'all'\n");
        desk.trigger("problems");
        desk.press("Make ann its owner");
        desk.press("Grant it to ann");
        QCOMPARE(desk.topology().limitsOf("b")->enqueue, std::vector<std::string>{"ann"});
        desk.show("a", "owner");
        desk.type("a.owner", "bob");
        desk.press("Grant it to bob");
        desk.show("all", "execute");
        QCOMPARE(desk.find<QLineEdit>("all.execute").text(), "bob");
        QVERIFY(!hasErrors(desk.workspace.problems()));
    }

    void whatIsSentIsBrowsedAndReachesTheClientExactly() {
        Watch desk(withClient);
        openForm(desk, "reader");
        QVERIFY(send(desk, "JSON", "{\"a\": \"x\ny\"}").contains("not one valid JSON value"));
        QVERIFY(send(desk, "Bytes", "0g").contains("hexadecimal"));
        QVERIFY(send(desk, "Text", "<b>\"货\"\n\u00a0").startsWith("Enqueued on relay"));
        QVERIFY(send(desk, "JSON", "{\n\"n\": 9223372036854775807\n}").startsWith("Enqueued"));
        QVERIFY(send(desk, "Bytes", "00 FF").startsWith("Enqueued"));
        desk.press("Close");
        QTRY_COMPARE_WITH_TIMEOUT(waitingFor(desk), 3U, patience);
        QTRY_COMPARE_WITH_TIMEOUT(desk.canvas().mirror().node("reader")->look().mark.word, "3 waiting", patience);
        desk.trigger("browse");
        QTRY_COMPARE_WITH_TIMEOUT(desk.cells("queued", 3), "text;json;bytes", patience);
        QVERIFY(desk.cells("queued", 4).contains("reader"));
        desk.clickCell("queued", 2, 0);
        QCOMPARE(desk.find<QPlainTextEdit>("queuedLine").toPlainText(), R"({"bytes":"00ff"})");

        const std::vector<std::string> lines{"{\"payload\":\"<b>\\\"货\\\"\\n\u00a0\"}",
                                             R"({"payload":{"n":9223372036854775807}})", R"({"bytes":"00ff"})"};
        QVERIFY(eventually(
            [&] { return attachOrOpenState(desk.topology())->ask(command::Dequeue{"reader"}).lines == lines; }));
        desk.click(desk.pointOf("reader", geometry::tabSwitch.center()));
        QVERIFY(eventually([&] { return desk.workspace.conditionOf("reader").state == State::Disabled; }));

        desk.choose("reader.queue", "shop");
        desk.willAnswer("Cancel");
        desk.trigger("apply");
        QVERIFY2(desk.asked().back().contains("moved: 3."), qPrintable(desk.asked().back()));
    }

    void aGroupsMemberIsSentTo() {
        Desk desk;
        desk.openText("format = 1\n[node.a]\n[node.shop]\nmembers = ['north', 'south']\n");
        openForm(desk, "shop");
        QCOMPARE(desk.find<QComboBox>("sendQueue").currentText(), "shop@north");
    }

    void aFileForAQueueWithoutANodeIsRefused() {
        Watch desk("[queue.extra]\nnode = 'shop'\n");
        openForm(desk, "extra");
        desk.workspace.document().edit("Move", [](Topology& topology) { topology.queues.front().node = "gone"; });
        Desk::settle();
        QVERIFY(send(desk, "File").contains("still a draft"));
    }

    void sendingGoesOnAfterSaveAs() {
        Desk desk;
        desk.openChain();
        openForm(desk, "shop");
        const auto buttons = desk.find<QDialog>("sendForm").findChildren<QPushButton*>();
        QPushButton* button = *std::ranges::find(buttons, QString("Send"), &QPushButton::text);
        button->click();
        QVERIFY(!button->isEnabled());
        desk.workspace.document().save(desk.folder / "other.toml");
        QVERIFY(eventually([&] { return button->isEnabled(); }));
    }

    void theRowThatCountsFurtherProblemsSelectsNothing() {
        Desk desk;
        std::string text = "format = 1\n";
        for (int i = 0; i < 45; ++i) {
            text += "node.n" + std::to_string(i) + ".sqlite = ''\n";
        }
        desk.openText(text);
        QTreeWidget& list = desk.problemList();
        QVERIFY(eventually([&] { return list.topLevelItemCount() == 41; }));
        emit list.itemClicked(list.topLevelItem(40), 1);
        QVERIFY(desk.workspace.document().selection().empty());
    }

    void aRowChangeIsTypedIntoTheRealColumns() {
        Watch desk;
        openForm(desk, "shop");
        QVERIFY(eventually([&] { return desk.find<QComboBox>("sendTable").currentText() == "item"; }));
        QVERIFY(send(desk, "Row change (LCR)").contains("at least one column"));
        desk.find<QLineEdit>("new.id").setText("7");
        desk.find<QLineEdit>("new.name").setText("'open");
        QCOMPARE(send(desk, "Row change (LCR)"), "That is not a value for name.");
        desk.find<QLineEdit>("new.name").setText("x'00ff'");
        QVERIFY(send(desk, "Row change (LCR)").startsWith("Enqueued"));
        QTRY_COMPARE_WITH_TIMEOUT(desk.targetRows(), "1,'anvil' 2,'bolt' 7,x'00ff'", patience);
        desk.find<QComboBox>("sendOperation").setCurrentText("update");
        desk.find<QLineEdit>("old.id").setText("7");
        desk.find<QLineEdit>("new.name").setText(".5");
        QVERIFY(send(desk, "Row change (LCR)").startsWith("Enqueued"));
        QTRY_COMPARE_WITH_TIMEOUT(desk.targetRows(), "1,'anvil' 2,'bolt' 7,'0.5'", patience);
    }

    void aFileIsSentFromADirectoryAndAClientsErrorIsListed() {
        Watch desk(withClient +
                   std::string("[node.shop.directories]\ndocs = 'out'\n[node.relay.directories]\ndocs = 'in'\n"));
        for (const char* folder : {"out", "in"}) {
            std::filesystem::create_directory(desk.folder / folder);
            replaceFile(desk.folder / folder / "a.txt", folder);
        }
        openForm(desk, "shop");
        desk.find<QLineEdit>("sendFile").setText("../shop.db");
        QVERIFY(send(desk, "File").contains("leads out of directory"));
        desk.find<QLineEdit>("sendFile").setText("a.txt");
        QVERIFY(send(desk, "File").startsWith("Enqueued"));
        desk.press("Close");
        desk.trigger("errors");
        QVERIFY(eventually([&] { return desk.cells("errors", 0).contains("reader"); }));
        std::filesystem::remove(desk.folder / "in/a.txt");
        desk.press("Retry all");
        QVERIFY(eventually([&] { return !desk.cells("errors", 0).contains("reader"); }));
        QTRY_COMPARE_WITH_TIMEOUT(waitingFor(desk), 1U, patience);
        QCOMPARE(std::filesystem::file_size(desk.folder / "in/a.txt"), 3U);
    }

    void anUnhandledMessageGetsAHandler() {
        Watch desk;
        openForm(desk, "shop");
        QVERIFY(send(desk, "Text", "cog").startsWith("Enqueued"));
        desk.press("Close");
        desk.trigger("problems");
        desk.press("Add a handler");
        auto& handler = desk.find<QPlainTextEdit>("target_apply.include.0.handler");
        QTest::keyClicks(&handler, "INSERT INTO item VALUES (9, :payload)");
        QFocusEvent leaving(QEvent::FocusOut);
        QCoreApplication::sendEvent(&handler, &leaving);
        desk.trigger("apply");
        QVERIFY(eventually([&] {
            return desk.workspace.monitor().topology() == desk.topology() &&
                   errorCountsIn(desk.workspace.snapshot()).size() == 1;
        }));
        desk.trigger("errors");
        desk.press("Retry");
        desk.atShop("INSERT INTO item VALUES (3, 'nut')");
        QTRY_COMPARE_WITH_TIMEOUT(desk.targetRows(), "1,'anvil' 2,'bolt' 3,'nut' 9,'cog'", patience);
    }
};

REDOWEAVE_SUITE(MessagePanesTest)
#include "MessagePanesTest.moc"
