#include "ui/widgets/ChangeDiffView.h"

#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/TableView.h"

#include <QRegularExpression>

#include <cmath>

namespace redoweave::ui {
namespace {

using ValueForm = LoggedValue::Form;

constexpr int oldPlace = 1;

bool differ(const LoggedValue* left, const LoggedValue* right) {
    return left != nullptr && right != nullptr && (left->form != right->form || left->text != right->text);
}

TableCell cellOf(const LoggedValue* value) {
    if (value == nullptr) {
        return {"—", &Colors::muted};
    }
    return {toQt(literalOf(*value)), value->form == ValueForm::Null ? &Colors::muted : &Colors::text};
}

void mark(TableCell& cell, Tone tone, const char* icon, const QString& why) {
    cell.tip = why + '\n' + cell.text;
    cell.tone = tone;
    cell.icon = icon;
    cell.marked = true;
}

} // namespace

std::optional<LoggedValue> parseLiteral(const std::string& column, const QString& literal) {
    const QString text = literal.trimmed();
    const auto match = [&](const char* pattern) {
        return QRegularExpression(QRegularExpression::anchoredPattern(QString(pattern)),
                                  QRegularExpression::CaseInsensitiveOption)
            .match(text);
    };
    const auto value = [&](ValueForm form, const QString& content) {
        return std::optional(LoggedValue{column, form, content.toStdString()});
    };
    bool fits = false;
    if (match("null").hasMatch()) {
        return value(ValueForm::Null, {});
    }
    if (match("[-+]?[0-9]+").hasMatch()) {
        const qlonglong number = text.toLongLong(&fits);
        return fits ? value(ValueForm::Integer, QString::number(number)) : std::nullopt;
    }
    if (match(R"([-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?)").hasMatch()) {
        const bool finite = std::isfinite(text.toDouble(&fits));
        return fits && finite ? value(ValueForm::Real, text.mid(text.startsWith('+') ? 1 : 0)) : std::nullopt;
    }
    for (const auto& [pattern, form] :
         {std::pair("x'([0-9a-f]*)'", ValueForm::Blob), {R"(cast\(x'([0-9a-f]*)' as text\))", ValueForm::RawText}}) {
        if (const QRegularExpressionMatch bytes = match(pattern); bytes.hasMatch()) {
            return bytes.capturedLength(1) % 2 == 0 ? value(form, bytes.captured(1).toLower()) : std::nullopt;
        }
    }
    if (text.startsWith('\'')) {
        QString inner = text.mid(1, text.size() - 2);
        const bool whole = text.size() > 1 && text.endsWith('\'') && !QString(inner).remove("''").contains('\'');
        return whole ? value(ValueForm::Text, inner.replace("''", "'")) : std::nullopt;
    }
    return text.startsWith("x'", Qt::CaseInsensitive) ? std::nullopt : value(ValueForm::Text, literal);
}

QString assignmentsText(const std::vector<LoggedValue>& values) {
    return toQtList(values, [](const LoggedValue& one) { return toQt(one.column + " = " + literalOf(one)); })
        .join(", ");
}

QString operationText(const std::string& operation) {
    const std::map<std::string, const char*> words{{"insert", QT_TRANSLATE_NOOP("Operation", "insert")},
                                                   {"update", QT_TRANSLATE_NOOP("Operation", "update")},
                                                   {"delete", QT_TRANSLATE_NOOP("Operation", "delete")},
                                                   {"truncate", QT_TRANSLATE_NOOP("Operation", "truncate")},
                                                   {"message", QT_TRANSLATE_NOOP("Operation", "message")},
                                                   {"text", QT_TRANSLATE_NOOP("Operation", "text")},
                                                   {"bytes", QT_TRANSLATE_NOOP("Operation", "bytes")},
                                                   {"file", QT_TRANSLATE_NOOP("Operation", "file")},
                                                   {"ddl", QT_TRANSLATE_NOOP("Operation", "schema")}};
    const auto found = words.find(operation);
    return found != words.end() ? QCoreApplication::translate("Operation", found->second) : toQt(operation);
}

std::vector<std::string> clashingColumns(const ChangeDetail& change) {
    return allWhere(change.columns, [&](const std::string& column) {
        const LoggedValue* old = valueIn(change.old, column);
        const LoggedValue* incoming = valueIn(change.incoming, column);
        // A column that an update leaves unchanged cannot conflict.
        const bool touched = change.old.empty() || change.incoming.empty() || differ(old, incoming);
        return touched && differ(old != nullptr ? old : incoming, valueIn(change.current, column));
    });
}

ChangeDiffView::ChangeDiffView(const char* name, bool editable)
    : m_table(new TableView(
          name, tr("Values"),
          {{tr("Column"), 90, true}, {tr("Old (source)")}, {tr("Incoming (source)")}, {tr("Current (target)")}})),
      m_editable(editable) {
    column(this, 0, 0)->addWidget(m_table);
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_table->wrapValues();
    connect(&m_table->rows(), &RowsModel::edited, this, &ChangeDiffView::edit);
}

void ChangeDiffView::showText(const QString& text) {
    m_change = {};
    m_table->setRows({});
    m_table->setPlaceholder(text);
}

void ChangeDiffView::showChange(const ChangeDetail& change, const std::vector<ValueEdit>& edits) {
    m_change = change;
    const std::vector<std::string> clashing = clashingColumns(change);
    std::vector<TableRow> rows;
    for (const std::string& name : change.columns) {
        const LoggedValue* old = valueIn(change.old, name);
        const LoggedValue* incoming = valueIn(change.incoming, name);
        const LoggedValue* current = valueIn(change.current, name);
        const bool isKey = std::ranges::count(change.key, name) > 0;
        TableRow row{
            toQt(name),
            {{toQt(name), &Colors::muted, isKey ? "key" : ""}, cellOf(old), cellOf(incoming), cellOf(current)}};
        if (differ(old, incoming)) {
            mark(row.cells[2], &Colors::accent, "forward", tr("The origin changed this value."));
        }
        if (std::ranges::count(clashing, name) > 0) {
            mark(row.cells[3], &Colors::error, "differs", tr("The target has another value than the change expects."));
        } else if (differ(old, current)) {
            mark(row.cells[3], &Colors::muted, "differs", tr("The target differs, but this is no conflict."));
        } else if (change.current.empty() && rows.empty()) {
            row.cells[3].text = tr("no such row");
        }
        for (const ValueEdit& edit : edits) {
            if (edit.index == change.index && edit.value.column == name) {
                TableCell& cell = row.cells[edit.old ? 1 : 2];
                cell = cellOf(&edit.value);
                mark(cell, &Colors::warning, "edit", tr("You have edited this value."));
            }
        }
        row.cells[1].editable = m_editable && old != nullptr;
        row.cells[2].editable = m_editable && incoming != nullptr;
        rows.push_back(std::move(row));
    }
    // Put key and conflicting columns first, so that a wide table does not hide them.
    const std::vector<std::string> first = concatenated(change.key, clashing);
    std::ranges::stable_partition(rows, [&](const TableRow& row) { return contains(first, row.id.toStdString()); });
    m_table->setRows(std::move(rows));
    m_table->setHeaderHidden(change.columns.empty());
    m_table->setPlaceholder(toQt(change.sql));
}

void ChangeDiffView::edit(const QString& id, int place, const QString& text) {
    const std::string name = id.toStdString();
    const bool old = place == oldPlace;
    if (const std::optional<LoggedValue> value = parseLiteral(name, text)) {
        emit edited({m_change.index, old, *value},
                    !differ(&*value, valueIn(old ? m_change.old : m_change.incoming, name)));
    } else {
        emit refused(tr("That is not a value. Write NULL, a number of at most 64 bits, 'text' with each ' doubled, or "
                        "bytes as x'00ff'."));
    }
}

} // namespace redoweave::ui
