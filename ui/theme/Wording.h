#pragma once

#include "engine/model/Snapshot.h"
#include "ui/theme/Theme.h"

#include <QCoreApplication>

#include <filesystem>

namespace redoweave::ui {

/// The translation context of text that belongs to no class.
class Text {
    Q_DECLARE_TR_FUNCTIONS(Text)
};

inline QString toQt(const std::string& text) {
    return QString::fromStdString(text);
}

QStringList toQtList(const std::vector<std::string>& texts);
/// The first few, and how many more there are.
QString listText(const QStringList& names, int most = 4);

/// How something is doing, shown as an icon and a word and never by colour alone.
struct Mark {
    QString word;
    QString icon;
    Tone tone = &Colors::muted;

    bool operator==(const Mark&) const = default;
};

Mark markOf(State state);

QString causeText(const Notice& notice);
QString remedyText(const Notice& notice);
/// The cause, then the remedy.
QString noticeText(const Notice& notice);

/// Exact, with the locale's separators.
QString countText(std::uint64_t count);
/// About three digits, as in "3.1k".
QString shortCountText(double count);
QString durationText(double seconds);
QString sizeText(std::uint64_t bytes);

/// Qt guesses whether a tool tip is HTML. This one shows `text` as it is.
QString plainTip(const QString& text);

/// The key under which the language chosen in the menu is remembered.
constexpr const char* languageSetting = "language";

/// Shows the window, Qt's dialogs and the engine's notices in a language such as "zh_CN", or in the system's when
/// `name` is empty. Widgets made earlier keep their words. False when there is no such translation.
bool installLanguage(const QString& name);

} // namespace redoweave::ui
