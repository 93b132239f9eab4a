#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace {

/// A folder's height among the layers, or -1. Folders of one height may not include each other.
int heightOf(const QString& folder) {
    static const QList<QStringList> layers{{"engine/base"},
                                           {"engine/platform"},
                                           {"engine/model"},
                                           {"engine/topology"},
                                           {"engine/api"},
                                           {"engine/queue", "engine/rules", "engine/messages"},
                                           {"engine/spi"},
                                           {"engine/capture", "engine/propagation", "engine/apply"},
                                           {"engine/features"},
                                           {"engine/runtime"},
                                           {"ui"},
                                           {"app"}};
    const auto found = std::find_if(layers.begin(), layers.end(), [&](const auto& l) { return l.contains(folder); });
    return found == layers.end() ? -1 : static_cast<int>(found - layers.begin());
}

QString layerOf(const QString& path) {
    return path.section('/', 0, path.startsWith("engine/") ? 1 : 0);
}

/// Whether the file belongs to a back end or a transport, or is one of the two that list them.
bool isPlugIn(const QString& path) {
    return path.startsWith("engine/backends/") || path.startsWith("engine/transports/");
}

bool mayIncludeOurs(const QString& file, const QString& name) {
    if (isPlugIn(name)) {
        const bool isList = file.count('/') == 2;
        return layerOf(name) == layerOf(file) && (isList || name.section('/', 2, 2) == file.section('/', 2, 2));
    }
    const int height = heightOf(layerOf(name));
    const int limit = isPlugIn(file) ? heightOf("engine/spi") + 1 : heightOf(layerOf(file));
    return !name.contains("..") && height >= 0 && (layerOf(name) == layerOf(file) || height < limit);
}

bool mayIncludeTheirs(const QString& file, const QString& name) {
    static const QRegularExpression ofSystem(
        R"(^(sys|linux|asm|net|netinet|arpa)/|^(unistd|fcntl|poll|pthread|sched|signal|dirent|pwd|grp|netdb|termios|)"
        R"(malloc|dlfcn|spawn|syslog|utime)\.h$)");
    if (name.contains(ofSystem)) {
        return file.startsWith("engine/platform/") && file.endsWith(".cpp");
    }
    const bool qt = name.startsWith('Q') || (name.startsWith('q') && name.endsWith(".h"));
    return heightOf(layerOf(name)) < 0 && !isPlugIn(name) &&
           !(qt && (file.startsWith("engine/") || file.startsWith("app/cli/")));
}

/// `included` has its quotes or brackets.
bool mayInclude(const QString& file, const QString& included) {
    const QString name = included.mid(1, included.size() - 2);
    if (included.startsWith('<')) {
        return mayIncludeTheirs(file, name);
    }
    return name.endsWith(".moc") ? !file.startsWith("engine/") : mayIncludeOurs(file, name);
}

/// The first place where code names a back end or a transport: in an identifier, a header or a string. Comments
/// may. SQLite is also the library under our own files and the dialect of all LCRs, so of that
/// back end only the namespace and the key count.
QString plugInNamedBy(const QString& text) {
    // moc cannot read quotes in a raw string.
    static const QRegularExpression prose(R"(//[^\n]*|\x27(\\.|[^\x27\\\n])\x27|\x22(\\.|[^\x22\\\n])*\x22)");
    static const QRegularExpression name(
        R"((?i:postgres|libpq|mysql|mariadb)|\bPQ[a-z]|\bnats|Nats|\bsqlite::|\x22(sqlite|SQLite)\x22)");
    QString code;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : prose.globalMatch(text)) {
        const QString found = match.captured();
        code += text.mid(end, match.capturedStart() - end) + (found[0] == '/' ? " " : found);
        end = match.capturedEnd();
    }
    code += text.mid(end);
    const qsizetype at = code.indexOf(name);
    return at < 0 ? QString() : code.mid(at).section('\n', 0, 0);
}

/// The text of each source file of the product, by its path.
QMap<QString, QString> sources() {
    const QDir root(redoweave::test::sourceFolder());
    QMap<QString, QString> texts;
    for (const char* top : {"app", "engine", "ui"}) {
        for (QDirIterator files(root.filePath(top), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            if (!file.open(QIODevice::ReadOnly)) {
                qFatal("Cannot read %s", qPrintable(file.fileName()));
            }
            texts[root.relativeFilePath(file.fileName())] = file.readAll();
        }
    }
    return texts;
}

} // namespace

class LayeringTest : public QObject {
    Q_OBJECT

    const QMap<QString, QString> m_sources = sources();

private slots:
    void theRulesRefuseWhatTheyShould() {
        QVERIFY(mayInclude("engine/queue/A.h", "\"engine/model/B.h\""));
        QVERIFY(mayInclude("engine/queue/A.h", "<queue>"));
        QVERIFY(!mayInclude("engine/model/A.h", "\"engine/queue/B.h\""));
        QVERIFY(!mayInclude("engine/capture/A.h", "\"engine/apply/B.h\""));
        QVERIFY(!mayInclude("engine/runtime/A.h", "<QString>"));
        QVERIFY(!mayInclude("ui/canvas/A.h", "\"app/demo/Demo.h\""));
        QVERIFY(!mayInclude("ui/canvas/A.h", "<app/demo/Demo.h>"));
        QVERIFY(!mayInclude("ui/canvas/A.h", "\"ui/../app/demo/Demo.h\""));
        QVERIFY(!mayInclude("app/cli/A.h", "\"tests/support/Suite.h\""));

        QVERIFY(mayInclude("engine/backends/one/A.h", "\"engine/spi/B.h\""));
        QVERIFY(mayInclude("engine/backends/Backends.cpp", "\"engine/backends/one/B.h\""));
        QVERIFY(!mayInclude("engine/backends/one/A.h", "\"engine/backends/two/B.h\""));
        QVERIFY(!mayInclude("engine/backends/one/A.h", "\"engine/apply/B.h\""));
        QVERIFY(!mayInclude("engine/runtime/A.h", "\"engine/backends/one/B.h\""));
        QVERIFY(!mayInclude("ui/A.h", "\"engine/transports/one/B.h\""));

        QVERIFY(mayInclude("engine/platform/A.cpp", "<sys/mman.h>"));
        QVERIFY(!mayInclude("engine/platform/A.h", "<sys/mman.h>"));
        QVERIFY(!mayInclude("engine/backends/one/A.cpp", "<unistd.h>"));

        QCOMPARE(plugInNamedBy("say(); // postgres::"), "");
        QCOMPARE(plugInNamedBy("say(\"Use //host with nats\")"), "nats\")");
        QCOMPARE(plugInNamedBy("if (node.postgres)"), "postgres)");
        QCOMPARE(plugInNamedBy("kind == \"sqlite\""), "\"sqlite\"");
        QCOMPARE(plugInNamedBy("c == '\"' ? nats::a : b"), "nats::a : b");
    }

    void everyIncludePointsDown() {
        const QRegularExpression include(R"(^\s*#\s*include\s*([<\x22][^>\x22]+[>\x22]))",
                                         QRegularExpression::MultilineOption);
        QStringList faults;
        int includes = 0;
        for (const auto& [path, text] : m_sources.asKeyValueRange()) {
            QVERIFY2(isPlugIn(path) || heightOf(layerOf(path)) >= 0, qPrintable(path + " is in no layer"));
            for (auto matches = include.globalMatch(text); matches.hasNext(); ++includes) {
                if (const QString included = matches.next().captured(1); !mayInclude(path, included)) {
                    faults << path + " includes " + included;
                }
            }
        }
        QVERIFY(includes > 100);
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join("\n")));
    }

    void nothingElseNamesABackEndOrATransport() {
        QStringList faults;
        for (const auto& [path, text] : m_sources.asKeyValueRange()) {
            if (const QString named = isPlugIn(path) ? "" : plugInNamedBy(text); !named.isEmpty()) {
                faults << path + ": " + named;
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join("\n")));
    }
};

REDOWEAVE_SUITE(LayeringTest)
#include "LayeringTest.moc"
