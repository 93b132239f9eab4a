#include "ui/canvas/ShortNames.h"

#include "engine/base/Lists.h"
#include "ui/theme/Wording.h"

#include <algorithm>
#include <map>

namespace redoweave::ui {
namespace {

/// How many characters all the texts have in common, at the end that `begin` gives.
qsizetype sharedLength(const QStringList& texts, const auto& begin, qsizetype most) {
    for (const QString& text : texts) {
        const auto first = begin(texts.front());
        most = std::mismatch(first, first + std::min(most, text.size()), begin(text)).first - first;
    }
    return most;
}

/// The indexes of the labels that are alike, set by set.
std::vector<QList<qsizetype>> twinsAmong(const QStringList& labels) {
    std::map<QString, QList<qsizetype>> alike;
    for (qsizetype i = 0; i < labels.size(); ++i) {
        alike[labels[i]] << i;
    }
    return allWhere(mapEach(alike, [](const auto& entry) { return entry.second; }),
                    [](const auto& places) { return places.size() > 1; });
}

/// Leaves out most of what all the texts begin and end with.
QStringList withoutShared(QStringList texts, const QFontMetricsF& metrics, double width) {
    const qsizetype shortest = std::ranges::min(texts, {}, &QString::size).size();
    const qsizetype head = sharedLength(
        texts, [](const QString& text) { return text.begin(); }, shortest);
    const qsizetype tail = sharedLength(
        texts, [](const QString& text) { return text.rbegin(); }, shortest - head);
    const QString before = head > 6 ? texts.front().left(3) + "…" : texts.front().left(head);
    const QString after = tail > 3 ? "…" + texts.front().right(2) : texts.front().right(tail);
    // Two characters before it make a word or a number of the difference.
    const qsizetype from = head > 6 ? head - 2 : head;
    for (QString& text : texts) {
        text = before +
               metrics.elidedText(text.mid(from, text.size() - tail - from), Qt::ElideMiddle,
                                  width - metrics.horizontalAdvance(before + after)) +
               after;
    }
    return texts;
}

} // namespace

QStringList shortenedApart(const QStringList& names, const QFontMetricsF& metrics, double width) {
    QStringList labels =
        toQtList(names, [&](const QString& name) { return metrics.elidedText(name, Qt::ElideMiddle, width); });
    for (int round = 0; round < 3; ++round) {
        for (const QList<qsizetype>& twins : twinsAmong(labels)) {
            const QStringList apart =
                withoutShared(toQtList(twins, [&](qsizetype place) { return names[place]; }), metrics, width);
            for (qsizetype i = 0; i < twins.size(); ++i) {
                labels[twins[i]] = apart[i];
            }
        }
    }
    for (const QList<qsizetype>& twins : twinsAmong(labels)) {
        for (int number = 0; const qsizetype place : twins) {
            const QString mark = QString(" (%1)").arg(++number);
            labels[place] =
                metrics.elidedText(labels[place], Qt::ElideMiddle, width - metrics.horizontalAdvance(mark)) + mark;
        }
    }
    return labels;
}

} // namespace redoweave::ui
