#include "ui/features/errors/RowEditor.h"

#include "ui/theme/Wording.h"
#include "ui/widgets/ChangeDiffView.h"
#include "ui/widgets/PanelWidgets.h"

#include <QGridLayout>
#include <QJsonArray>
#include <QJsonDocument>
#include <QScrollArea>

namespace redoweave::ui {
namespace {

QString jsonOf(const LoggedValue& value) {
    QString text = jsonText(toQt(value.text));
    switch (value.form) {
    case LoggedValue::Form::Null:
        return "null";
    case LoggedValue::Form::Integer:
        return toQt(value.text);
    case LoggedValue::Form::Real:
        return R"({"real":)" + text + '}';
    case LoggedValue::Form::Blob:
        return R"({"blob":)" + text + '}';
    case LoggedValue::Form::RawText:
        return R"({"text":)" + text + '}';
    default:
        return text;
    }
}

} // namespace

QString jsonText(const QString& text) {
    return QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact)).mid(1).chopped(1);
}

RowEditor::RowEditor()
    : m_table(makeNamed<QComboBox>("sendTable", tr("Table"))),
      m_operation(makeNamed<QComboBox>("sendOperation", tr("Operation"))), m_columns(new QScrollArea) {
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const char* operation : {"insert", "update", "delete"}) {
        m_operation->addItem(operationText(operation), operation);
    }
    m_columns->setWidgetResizable(true);
    m_columns->setFocusPolicy(Qt::NoFocus);
    QBoxLayout* choices = row(nullptr, 0, 6, {m_operation, {m_table, 1}});
    column(this, 0, 8, {choices, {m_columns, 1}});
    for (const QComboBox* choice : {m_table, m_operation}) {
        connect(choice, &QComboBox::currentIndexChanged, this, &RowEditor::showColumns);
    }
    showColumns();
}

void RowEditor::setTables(std::vector<TableOutline> tables) {
    if (tables != m_tables) {
        m_tables = std::move(tables);
        setChoices(*m_table, nameList(m_tables));
        showColumns();
    }
}

void RowEditor::showColumns() {
    const TableOutline* table = named(m_tables, m_table->currentText().toStdString());
    m_values.clear();
    if (table == nullptr) {
        m_columns->setWidget(paragraph(tr("No database that this queue leads to has a table yet."), "muted"));
        return;
    }
    auto* sheet = new QWidget;
    auto* grid = new QGridLayout(sheet);
    grid->setContentsMargins(0, 0, 4, 0);
    int line = 0;
    for (const std::string& name : table->columns) {
        const bool isKey = std::ranges::count(table->key, name) > 0;
        grid->addWidget(plainLabel(toQt(name).left(30), isKey ? "strong" : "muted"), ++line, 0);
        for (const bool old : {true, false}) {
            if (m_operation->currentData() == (old ? "insert" : "delete")) {
                continue;
            }
            const QString heading = old ? tr("Old value") : tr("New value");
            auto* editor = makeNamed<QLineEdit>((old ? "old." : "new.") + toQt(name), heading + ": " + toQt(name));
            editor->setMaxLength(std::numeric_limits<int>::max());
            editor->setPlaceholderText(isKey ? tr("Key") : tr("Left out"));
            grid->addWidget(editor, line, old ? 1 : 2);
            m_values.push_back({name, old, editor});
            if (line == 1) {
                grid->addWidget(plainLabel(heading, "muted"), 0, old ? 1 : 2);
            }
        }
    }
    grid->setRowStretch(line + 1, 1);
    m_columns->setWidget(sheet);
    QWidget* previous = m_table;
    for (const Value& value : m_values) {
        setTabOrder(std::exchange(previous, value.editor), value.editor);
    }
}

RowEditor::Result RowEditor::result() const {
    std::map<QString, QStringList> rows;
    for (const Value& value : m_values) {
        if (value.editor->text().isEmpty()) {
            continue;
        }
        const std::optional<LoggedValue> parsed = parseLiteral(value.column, value.editor->text());
        if (!parsed) {
            value.editor->setFocus();
            return {{}, tr("That is not a value for %1.").arg(toQt(value.column))};
        }
        rows[value.old ? "old" : "new"] << jsonText(toQt(value.column)) + ':' + jsonOf(*parsed);
    }
    QString json = QString(R"({"table":%1,"operation":"%2")")
                       .arg(jsonText(m_table->currentText()), m_operation->currentData().toString());
    for (const auto& [side, members] : rows) {
        json += ",\"" + side + "\":{" + members.join(',') + '}';
    }
    return {json + '}', {}};
}

} // namespace redoweave::ui
