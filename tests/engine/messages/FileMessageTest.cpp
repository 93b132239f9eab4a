#include "engine/base/Error.h"
#include "engine/messages/FileTransfer.h"
#include "tests/engine/messages/Post.h"

#include <random>
#include <sys/stat.h>

using namespace redoweave;
using namespace redoweave::test;
namespace fs = std::filesystem;

namespace {

std::string lineFor(const std::string& name) {
    return R"({"file":{"directory":"docs","name":")" + name + "\"}}";
}

/// Gives a and b their folders, "from" and "to", with "outside" beside those.
void addFolders(Fixture& f) {
    f.set("a", "directories = { docs = 'from' }");
    f.set("b", "directories = { docs = 'to' }");
    for (const char* folder : {"from/sub/deep", "to", "outside"}) {
        fs::create_directories(f / folder);
    }
}

std::string noise(std::size_t size) {
    std::string bytes(size, '\0');
    std::generate(bytes.begin(), bytes.end(),
                  [random = std::mt19937(size)]() mutable { return static_cast<char>(random()); });
    return bytes;
}

} // namespace

class FileMessageTest : public QObject {
    Q_OBJECT

private slots:
    void aFileArrivesAsItWasWhenEnqueued() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        addFolders(f);
        f.start();
        for (const std::size_t size : {0U, 1U, 256U << 10U, 1'000'000U}) {
            const std::string name = "sub/deep/图 " + std::to_string(size);
            replaceFile(f / ("from/" + name), noise(size));
            QCOMPARE(enqueue(f, "a", lineFor(name)), "");
            fs::remove(f / ("from/" + name));
            QCOMPARE(delivered(f).toStdString(), lineFor(name));
            QVERIFY(readFile(f / ("to/" + name)) == noise(size));
        }
        QCOMPARE(f.snapshot().propagations.at("a_to_hub").messages, 4U);
    }

    void aFileLandsForItsOwnerAloneUnlessTheFolderIsShared() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        addFolders(f);
        f.start();
        const auto landed = [&](const std::string& name) {
            replaceFile(f / ("from/" + name), "x");
            return enqueue(f, "a", lineFor(name)).isEmpty() && delivered(f).toStdString() == lineFor(name);
        };
        const auto sharing = [&](const std::string& name) {
            return static_cast<int>(fs::status(f / name).permissions() &
                                    (fs::perms::group_read | fs::perms::others_all));
        };
        QVERIFY(landed("sub/private"));
        QCOMPARE(sharing("to/sub") | sharing("to/sub/private"), 0);

        const mode_t mask = ::umask(022);
        fs::permissions(f / "to", fs::perms::set_gid, fs::perm_options::add);
        const bool shared = landed("shared");
        ::umask(mask);
        QVERIFY(shared);
        QCOMPARE(sharing("to/shared"), 040);
    }

    void onlyAPlainFileInsideTheFolderIsSent() {
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        addFolders(f);
        replaceFile(f / "outside/secret", "x");
        replaceFile(f / "from/sub/plain", "x");
        fs::create_symlink(f / "outside/secret", f / "from/link");
        fs::create_symlink("../outside", f / "from/folder");
        fs::create_symlink("sub/plain", f / "from/inside");
        QCOMPARE(::mkfifo((f / "from/pipe").c_str(), 0600), 0);
        f.start();
        for (const std::string& name : std::vector<std::string>{"../outside/secret", "sub/../inside", "link",
                                                                "folder/secret", f / "outside/secret"}) {
            QCOMPARE(enqueue(f, "a", lineFor(name)), "in:1 file_leaves_folder");
        }
        QCOMPARE(enqueue(f, "a", lineFor("pipe")), "in:1 not_a_file");
        QCOMPARE(enqueue(f, "a", lineFor("sub")), "in:1 not_a_file");
        QCOMPARE(enqueue(f, "a", lineFor("absent")), "in:1 file_unreadable");
        QCOMPARE(enqueue(f, "hub", lineFor("inside")), "in:1 unknown_directory");
        QCOMPARE(enqueue(f, "a", lineFor("inside")), "");
        QCOMPARE(delivered(f).toStdString(), lineFor("inside"));
        f.set("a", "directories = { docs = '.' }");
        QCOMPARE(enqueue(f, "a", lineFor("a.db")), "in:1 file_in_use");
    }

    void whatIsInTheWayIsLeftAlone_data() {
        QTest::addColumn<QString>("obstacle");
        QTest::addColumn<QString>("link");
        QTest::addColumn<QString>("code");
        QTest::newRow("another file") << "sub/x"
                                      << ""
                                      << " file_differs";
        QTest::newRow("a link to a new file") << "sub/x"
                                              << "../../outside/new"
                                              << " file_leaves_folder";
        QTest::newRow("a link to a folder") << "sub"
                                            << "../outside"
                                            << " file_leaves_folder";
    }

    void whatIsInTheWayIsLeftAlone() {
        QFETCH(QString, obstacle);
        QFETCH(QString, link);
        Fixture f("a>b", "a", "b");
        wireForMessages(f);
        addFolders(f);
        const fs::path inTheWay = f / ("to/" + obstacle.toStdString());
        fs::create_directories(inTheWay.parent_path());
        if (link.isEmpty()) {
            replaceFile(inTheWay, "old");
        } else {
            fs::create_symlink(link.toStdString(), inTheWay);
        }
        replaceFile(f / "from/sub/x", "new");
        f.start();
        QCOMPARE(enqueue(f, "a", lineFor("sub/x")), "");
        QCOMPARE(delivered(f), "");
        QTEST(f.errors(), "code");
        QVERIFY(fs::is_empty(f / "outside") && (fs::is_symlink(inTheWay) || readFile(inTheWay) == "old"));

        fs::remove(inTheWay);
        QCOMPARE(f.engine().ask(command::SettleErrors{}).size(), 0U);
        QCOMPARE(enqueue(f, "a", lineFor("sub/x")), ""); // An equal file is in nobody's way.
        QCOMPARE(delivered(f).toStdString(), lineFor("sub/x") + " " + lineFor("sub/x"));
        QCOMPARE(readFile(f / "to/sub/x"), "new");
    }

    void aFileGoesThroughAHandlerAndOnToAnotherQueue() {
        Fixture f("a>b", "a", "b");
        addFolders(f);
        createDatabase(f.database("b"), "CREATE TABLE inbox(size)");
        extend(f, "[queue.on]\nnode = 'b'\n[node.c]\ndirectories = { docs = 'outside' }\n"
                  "[propagation.on_to_c]\nfrom = 'on'\nto = 'c'\n[client.reader]\nqueue = 'c'");
        f.set("b_apply", R"(include = [{ operations = 'message', enqueue_to = 'on', )"
                         R"(handler = "INSERT INTO inbox SELECT :payload ->> 'size'" }])");
        replaceFile(f / "from/x", noise(900'000));
        f.start();
        QCOMPARE(enqueue(f, "a", lineFor("x")), "");
        QCOMPARE(delivered(f).toStdString(), lineFor("x"));
        QCOMPARE(f.rows("b", "SELECT * FROM inbox"), "900000");
        QVERIFY(readFile(f / "to/x") == noise(900'000) && readFile(f / "outside/x") == noise(900'000));
    }

    void aPartThatIsWrongLeavesNoFile() {
        Fixture f("a>b", "a", "b");
        addFolders(f);
        const MessageDirectories folders(f.topology, *named(f.topology.nodes, "b"));
        const Message part{PayloadKind::File, "abc", {"docs", "x", 3, 0, 1}};
        QVERIFY_THROWS_EXCEPTION(Error, FileReceiver(folders, part.file, "reader").add(part));
        QVERIFY_THROWS_EXCEPTION(Error, FileReceiver(folders, {"docs", "../outside/x"}, "reader"));
        QVERIFY(fs::is_empty(f / "to") && fs::is_empty(f / "outside"));
    }
};

REDOWEAVE_SUITE(FileMessageTest)
#include "FileMessageTest.moc"
