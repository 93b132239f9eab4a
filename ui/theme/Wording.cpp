#include "ui/theme/Wording.h"

#include "ui/theme/ControlNames.h"

#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

#include <QRegularExpression>
#include <array>
#include <cmath>

namespace redoweave::ui {
namespace {

std::string translated(const char* english) {
    return inWindowsWords(QCoreApplication::translate("Engine", english)).toStdString();
}

/// One decimal below ten, unless it is a zero.
QString rounded(double value) {
    const bool fraction = value < 9.95 && std::lround(value * 10) % 10 != 0;
    return QLocale().toString(value, 'f', fraction ? 1 : 0);
}

bool installCatalogue(const QLocale& locale, const QString& name, const QString& folder) {
    auto* translator = new QTranslator(QCoreApplication::instance());
    return translator->load(locale, name, "_", folder) && QCoreApplication::installTranslator(translator);
}

} // namespace

QStringList withoutEmpty(QStringList texts) {
    texts.removeAll(QString());
    return texts;
}

QStringList distinct(QStringList texts) {
    texts.removeDuplicates();
    return withoutEmpty(std::move(texts));
}

QString listText(const QStringList& names, int most) {
    const QString first = names.mid(0, most).join(", ");
    return names.size() <= most ? first : Text::tr("%1 and %2 more").arg(first, QString::number(names.size() - most));
}

StatusMark markOf(State state) {
    // In the order of State.
    constexpr std::array<std::pair<const char*, Tone>, 8> marks{
        {{QT_TRANSLATE_NOOP("Text", "Running"), &Colors::good},
         {QT_TRANSLATE_NOOP("Text", "Copying"), &Colors::accent},
         {QT_TRANSLATE_NOOP("Text", "Disabled"), &Colors::warning},
         {QT_TRANSLATE_NOOP("Text", "Waiting"), &Colors::muted},
         {QT_TRANSLATE_NOOP("Text", "Paused"), &Colors::warning},
         {QT_TRANSLATE_NOOP("Text", "Retrying"), &Colors::warning},
         {QT_TRANSLATE_NOOP("Text", "Failed"), &Colors::error},
         {QT_TRANSLATE_NOOP("Text", "Stopped"), &Colors::muted}}};
    const auto& [word, tone] = marks.at(static_cast<std::size_t>(state));
    return {Text::tr(word), nameOf(state), tone};
}

QString causeText(const Notice& notice) {
    return toQt(causeOf(notice, translated));
}

QString remedyText(const Notice& notice) {
    return toQt(remedyOf(notice, translated));
}

QString noticeText(const Notice& notice) {
    return toQt(describe(notice, translated));
}

QString countText(std::uint64_t count) {
    QLocale locale;
    locale.setNumberOptions(QLocale::DefaultNumberOptions);
    return locale.toString(static_cast<qulonglong>(count));
}

QString shortCountText(double count) {
    if (count >= 999'500) {
        return rounded(count / 1e6) + "M";
    }
    return count >= 999.5 ? rounded(count / 1e3) + "k" : rounded(count);
}

QString durationText(double seconds) {
    if (seconds >= 0.0005 && seconds < 0.9995) {
        return Text::tr("%1 ms").arg(std::lround(seconds * 1000));
    }
    if (seconds < 120) {
        return Text::tr("%1 s").arg(rounded(std::max(seconds, 0.0)));
    }
    if (seconds < 2 * 3600) {
        return Text::tr("%1 min").arg(rounded(seconds / 60));
    }
    return seconds < 48 * 3600 ? Text::tr("%1 h").arg(rounded(seconds / 3600))
                               : Text::tr("%1 d").arg(rounded(seconds / 86400));
}

QString sizeText(std::uint64_t bytes) {
    return QLocale().formattedDataSize(static_cast<qint64>(bytes), 1, QLocale::DataSizeTraditionalFormat);
}

QString breakable(const QString& text) {
    // A line may break after a slash or a hyphen as it is.
    static const QRegularExpression longWord(R"([\w.]{24,})");
    static const QRegularExpression part(R"(([^_]{0,16}_|[^_]{16})(?=.))");
    QString broken;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& word : longWord.globalMatch(text)) {
        broken +=
            text.mid(done, word.capturedStart() - done) + word.captured().replace(part, QStringLiteral("\\1\u200b"));
        done = word.capturedEnd();
    }
    return broken + text.mid(done);
}

QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

bool installLanguage(const QString& name) {
    const QLocale locale = name.isEmpty() ? QLocale::system() : QLocale(name);
    const bool english = locale.language() == QLocale::English;
    const auto earlier = QCoreApplication::instance()->findChildren<QTranslator*>();
    const bool found = english || installCatalogue(locale, "redoweave", ":/i18n");
    if (!found && !name.isEmpty()) {
        return false;
    }
    qDeleteAll(earlier);
    QLocale::setDefault(found ? locale : QLocale::system());
    if (found && !english) {
        installCatalogue(locale, "qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    }
    return true;
}

} // namespace redoweave::ui
