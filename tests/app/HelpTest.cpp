#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>

using namespace redoweave::test;

namespace {

QStringList subcommands() {
    QStringList names;
    const QRegularExpression entry(R"(^  ([a-z]\S*) )", QRegularExpression::MultilineOption);
    for (auto entries = entry.globalMatch(Cli({"--help"}).finish().out.section("Subcommands:", 1));
         entries.hasNext();) {
        names << entries.next().captured(1);
    }
    return names;
}

QString exampleOf(const QString& command) {
    const QRegularExpression example("^Example: redoweave-cli (" + command + "( .*)?)$",
                                     QRegularExpression::MultilineOption);
    return example.match(Cli({command, "--help"}).finish().out).captured(1);
}

} // namespace

class HelpTest : public QObject {
    Q_OBJECT

private slots:
    void everyCommandHasAnExampleThatItAccepts();
};

void HelpTest::everyCommandHasAnExampleThatItAccepts() {
    const Scratch scratch;
    const QString missing = (scratch / "shop.toml").c_str();
    const QStringList commands = subcommands();
    QVERIFY(commands.size() > 20);
    for (const QString& command : commands) {
        QStringList words = QProcess::splitCommand(exampleOf(command).section(" <", 0, 0));
        QVERIFY2(!words.isEmpty(), qPrintable(command + " has no example"));
        // These two take no file. The others get past their arguments, and stop at the file that is not there.
        if (command != "demo" && command != "key") {
            const QString said =
                Cli(words.replaceInStrings("shop.toml", command == "move" ? missing + "/x" : missing)).finish().err;
            QVERIFY2(said.contains(missing) && !said.contains("--help"), qPrintable(command + ": " + said));
        }
    }
}

REDOWEAVE_SUITE(HelpTest)
#include "HelpTest.moc"
