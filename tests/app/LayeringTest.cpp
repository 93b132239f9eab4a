#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace {

/// A folder's height among the layers, or -1. Folders of one height may not include each other.
int heightOf(const QString& folder) {
    static const QList<QStringList> layers{{"engine/support"},
                                           {"engine/model"},
                                           {"engine/topology"},
                                           {"engine/queue", "engine/rules", "engine/messages"},
                                           {"engine/transport"},
                                           {"engine/database"},
                                           {"engine/capture", "engine/propagation", "engine/apply"},
                                           {"engine/check", "engine/inspect"},
                                           {"engine/runtime"},
                                           {"ui"},
                                           {"app"}};
    const auto found = std::find_if(layers.begin(), layers.end(), [&](const auto& l) { return l.contains(folder); });
    return found == layers.end() ? -1 : static_cast<int>(found - layers.begin());
}

QString layerOf(const QString& path) {
    return path.section('/', 0, path.startsWith("engine/") ? 1 : 0);
}

/// `included` has its quotes or brackets.
bool mayInclude(const QString& file, const QString& included) {
    const QString name = included.mid(1, included.size() - 2);
    if (included.startsWith('<')) {
        const bool qt = name.startsWith('Q') || (name.startsWith('q') && name.endsWith(".h"));
        return heightOf(layerOf(name)) < 0 && !(qt && (file.startsWith("engine/") || file.startsWith("app/cli/")));
    }
    if (name.endsWith(".moc")) {
        return !file.startsWith("engine/");
    }
    const int height = heightOf(layerOf(name));
    return !name.contains("..") && height >= 0 && (layerOf(name) == layerOf(file) || height < heightOf(layerOf(file)));
}

} // namespace

class LayeringTest : public QObject {
    Q_OBJECT

private slots:
    void theRuleRefusesWhatItShould();
    void everyIncludePointsDown();
};

void LayeringTest::theRuleRefusesWhatItShould() {
    QVERIFY(mayInclude("engine/queue/A.h", "\"engine/model/B.h\""));
    QVERIFY(mayInclude("engine/queue/A.h", "<queue>"));
    QVERIFY(!mayInclude("engine/model/A.h", "\"engine/queue/B.h\""));
    QVERIFY(!mayInclude("engine/capture/A.h", "\"engine/apply/B.h\""));
    QVERIFY(!mayInclude("engine/runtime/A.h", "<QString>"));
    QVERIFY(!mayInclude("ui/canvas/A.h", "\"app/demo/Demo.h\""));
    QVERIFY(!mayInclude("ui/canvas/A.h", "<app/demo/Demo.h>"));
    QVERIFY(!mayInclude("ui/canvas/A.h", "\"ui/../app/demo/Demo.h\""));
    QVERIFY(!mayInclude("app/cli/A.h", "\"tests/support/Suite.h\""));
}

void LayeringTest::everyIncludePointsDown() {
    const QDir root(redoweave::test::sourceFolder());
    const QRegularExpression include(R"(^\s*#\s*include\s*([<"][^>"]+[>"]))", QRegularExpression::MultilineOption);
    QStringList faults;
    int includes = 0;
    for (const char* top : {"app", "engine", "ui"}) {
        QDirIterator files(root.filePath(top), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
        while (files.hasNext()) {
            QFile file(files.next());
            QVERIFY(file.open(QIODevice::ReadOnly));
            const QString path = root.relativeFilePath(file.fileName());
            QVERIFY2(heightOf(layerOf(path)) >= 0, qPrintable(path + " is in no layer"));
            for (auto matches = include.globalMatch(file.readAll()); matches.hasNext(); ++includes) {
                if (const QString included = matches.next().captured(1); !mayInclude(path, included)) {
                    faults << path + " includes " + included;
                }
            }
        }
    }
    QVERIFY(includes > 100);
    QVERIFY2(faults.isEmpty(), qPrintable(faults.join("\n")));
}

REDOWEAVE_SUITE(LayeringTest)
#include "LayeringTest.moc"
