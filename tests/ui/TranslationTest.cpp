#include "engine/backends/sqlite/Notices.h"
#include "engine/base/notices/Storage.h"
#include "tests/support/Suite.h"
#include "ui/theme/ControlNames.h"
#include "ui/theme/Wording.h"

#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTranslator>
#include <QXmlStreamReader>

using namespace redoweave;

class TranslationTest : public QObject {
    Q_OBJECT

    static QStringList placeholdersIn(const QString& text) {
        QStringList found;
        for (const QRegularExpressionMatch& match : QRegularExpression("%[1-9]").globalMatch(text)) {
            found << match.captured();
        }
        found.sort();
        found.removeDuplicates();
        return found;
    }

private slots:
    /// To mend a failure, build the target update_translations and translate what it adds.
    void everyStringInTheSourceIsTranslated() {
        const QString root = REDOWEAVE_SOURCE;
        const QTemporaryDir scratch;
        QFile catalogue(scratch.filePath("redoweave_zh_CN.ts"));
        QVERIFY(QFile::copy(root + "/translations/redoweave_zh_CN.ts", catalogue.fileName()));
        QCOMPARE(QProcess::execute(REDOWEAVE_LUPDATE,
                                   {"-silent", "-I", root, "-locations", "none", "-no-obsolete", root + "/ui",
                                    root + "/app/window", root + "/engine/base/notices", root + "/engine/backends",
                                    root + "/engine/transports", "-ts", catalogue.fileName()}),
                 0);

        QVERIFY(catalogue.open(QIODevice::ReadOnly));
        QString source;
        QStringList wanting;
        int count = 0;
        for (QXmlStreamReader xml(&catalogue); !xml.atEnd(); xml.readNext()) {
            if (xml.isStartElement() && xml.name() == u"name") {
                // Where lupdate misreads a class's namespace, the program never finds those translations.
                const QString context = xml.readElementText();
                if (!context.startsWith("redoweave::") &&
                    !QStringList{"Engine", "Operation", "Text"}.contains(context)) {
                    wanting << context;
                }
            } else if (xml.isStartElement() && xml.name() == u"source") {
                source = xml.readElementText();
            } else if (xml.isStartElement() && xml.name() == u"translation") {
                const bool unfinished = xml.attributes().hasAttribute("type");
                const QString translation = xml.readElementText();
                if (unfinished || translation.isEmpty() || placeholdersIn(translation) != placeholdersIn(source)) {
                    wanting << source;
                }
                ++count;
            }
        }
        QVERIFY(count > 300);
        QVERIFY2(wanting.isEmpty(), qPrintable(wanting.join('\n')));
    }

    /// Those that remain are the server's settings, or have no control.
    void noNoticeNamesAKeyThatHasAControl() {
        QFile catalogue(REDOWEAVE_SOURCE "/translations/redoweave_zh_CN.ts");
        QVERIFY(catalogue.open(QIODevice::ReadOnly));
        const QRegularExpression key(
            R"(\b(?!pg_|old_|new_|zh_|keyed_hash|journal_mode|integrity_check|max_slot|session_repl|synchronized_)[a-z]+_[a-z_]+|(?i:propagation|theirs)|\bhop\b|传播)");
        QStringList wanting;
        for (QXmlStreamReader xml(&catalogue); !xml.atEnd(); xml.readNext()) {
            if (xml.isStartElement() && (xml.name() == u"source" || xml.name() == u"translation")) {
                const QString text = ui::inWindowsWords(xml.readElementText());
                wanting << (text.contains(key) && !text.contains('{') && !text.contains('[') ? text : QString());
            }
        }
        QCOMPARE(ui::withoutEmpty(wanting).join('\n'), "");
        QVERIFY(ui::noticeText(notices::tagsMayMerge("max_size.db"))
                    .contains(QRegularExpression(" max_size.db .*“May switch the file to WAL mode”")));
    }

    void theWindowAndTheEngineSpeakTheChosenLanguage() {
        QVERIFY(!ui::installLanguage("fr"));
        QVERIFY(ui::installLanguage("zh_CN"));
        const QString state = ui::markOf(State::Running).word;
        const QString cause = ui::causeText(notices::databaseReadOnly("a.db"));
        qDeleteAll(QCoreApplication::instance()->findChildren<QTranslator*>());
        QLocale::setDefault(QLocale::c());
        QCOMPARE(state, "运行中");
        QCOMPARE(cause, "a.db 是只读的。");
    }
};

REDOWEAVE_SUITE(TranslationTest)
#include "TranslationTest.moc"
