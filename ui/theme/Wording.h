#pragma once

#include "engine/api/Snapshot.h"
#include "ui/theme/Theme.h"

#include <QCoreApplication>

#include <functional>

/// Formats states, notices, counts, sizes and durations for display, in the installed language and locale.
namespace redoweave::ui {

/// The translation context of text that belongs to no class.
class Text {
    Q_DECLARE_TR_FUNCTIONS(Text)
};

inline QString toQt(const std::string& text) {
    return QString::fromStdString(text);
}

/// The text that `textOf`, a function or a member, gives for each of `items`: a QString or a std::string.
template <typename Items = std::vector<std::string>, typename TextOf = std::identity>
QStringList toQtList(const Items& items, const TextOf& textOf = {}) {
    QStringList list;
    for (const auto& item : items) {
        if constexpr (std::is_convertible_v<decltype(std::invoke(textOf, item)), QString>) {
            list << std::invoke(textOf, item);
        } else {
            list << toQt(std::invoke(textOf, item));
        }
    }
    return list;
}
template <typename Items>
QStringList nameList(const Items& items) {
    return toQtList(items, &Items::value_type::name);
}
template <typename Map>
QStringList keyList(const Map& map) {
    return toQtList(map, &Map::value_type::first);
}
QStringList withoutEmpty(QStringList texts);
/// Each text that is not empty, once, in the order of first appearance.
QStringList distinct(QStringList texts);
/// Joins the first `most` names with commas, and says how many more there are.
QString listText(const QStringList& names, int most = 4);

/// A status as a word, an icon and a colour, so that colour alone never carries the meaning.
struct StatusMark {
    QString word;
    QString icon;
    Tone tone = &Colors::muted;

    bool operator==(const StatusMark&) const = default;
};

StatusMark markOf(State state);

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

/// Returns `text` with zero-width spaces inside long words, such as names and paths, so that a label can wrap them.
QString breakable(const QString& text);
/// Escapes `text` for a tool tip, where Qt would otherwise guess whether it is HTML.
QString plainTip(const QString& text);

/// The QSettings key of the language chosen in the menu.
constexpr const char* languageSetting = "language";

/// Installs the translations of the window, Qt's dialogs and the engine's notices for a language such as "zh_CN", or
/// for the system's if `name` is empty. Existing widgets keep their text. Returns false for an unknown language.
bool installLanguage(const QString& name);

} // namespace redoweave::ui
