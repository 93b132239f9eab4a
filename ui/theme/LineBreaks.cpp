#include "ui/theme/LineBreaks.h"

#include <QRegularExpression>

namespace redoweave::ui {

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

} // namespace redoweave::ui
