#include "ui/features/trace/KeyText.h"

#include "ui/theme/Wording.h"

#include <QRegularExpression>

namespace redoweave::ui {
namespace {

QString quotedIfNeeded(const std::string& text, QChar quote) {
    static const QRegularExpression plain(R"(\A(x'[0-9a-f]*'|[^\s,='"]([^,='"]*[^\s,='"])?)\z)");
    QString typed = toQt(text);
    const bool blobAsName = quote == u'"' && typed.contains(u'\'');
    return plain.match(typed).hasMatch() && !blobAsName ? typed
                                                        : quote + typed.replace(quote, QString(2, quote)) + quote;
}

std::string unquoted(const QString& text, QChar quote) {
    const QString bare = text.trimmed();
    return (bare.startsWith(quote) ? bare.mid(1, bare.size() - 2).replace(QString(2, quote), quote) : bare)
        .toStdString();
}

} // namespace

std::optional<RowQuery> parseKey(const QString& table, const QString& key) {
    static const QRegularExpression part(
        R"(\s*(?:("(?:[^"]|"")*+"|[^\s,='"][^,='"]*+)\s*=\s*)?('(?:[^']|'')*+'|[^\s,='][^,=]*+)\s*(,|\z))");
    RowQuery row{table.toStdString()};
    for (qsizetype at = 0;;) {
        const QRegularExpressionMatch match =
            part.match(key, at, QRegularExpression::NormalMatch, QRegularExpression::AnchorAtOffsetMatchOption);
        if (!match.hasMatch()) {
            return std::nullopt;
        }
        if (match.capturedLength(1) > 0) {
            row.by.push_back(unquoted(match.captured(1), u'"'));
        }
        row.key.push_back(unquoted(match.captured(2), u'\''));
        at = match.capturedEnd();
        if (match.capturedLength(3) == 0) {
            return row.by.empty() || row.by.size() == row.key.size() ? std::optional(row) : std::nullopt;
        }
    }
}

QString keyText(const RowQuery& row) {
    QStringList parts;
    for (std::size_t i = 0; i < row.key.size(); ++i) {
        parts << (i < row.by.size() ? quotedIfNeeded(row.by[i], u'"') + " = " : "") + quotedIfNeeded(row.key[i], u'\'');
    }
    return parts.join(", ");
}

} // namespace redoweave::ui
