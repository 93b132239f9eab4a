#include "ui/features/messages/SendForm.h"

#include "engine/messages/EnqueueBatch.h"
#include "engine/topology/MessageRoutes.h"
#include "ui/features/errors/RowEditor.h"
#include "ui/inspector/Pages.h"
#include "ui/theme/Dialogs.h"

#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPointer>
#include <QShortcut>
#include <QStackedWidget>
#include <QTime>

#include <array>

namespace redoweave::ui {
namespace {

using BatchPtr = std::shared_ptr<const EnqueueBatch>;

BatchPtr batchOf(const Topology& topology, const std::string& queue, std::string_view line) {
    const auto input = [&line](std::span<char> into) {
        const std::size_t count = line.copy(into.data(), into.size());
        line.remove_prefix(count);
        return count;
    };
    return std::make_shared<const EnqueueBatch>(topology, queue, input, queue);
}

/// The tables of the queue's own database, and of each database that its messages reach.
TableOutlines tablesFor(Workspace& workspace, const Topology& topology, const std::string& queue) {
    if (topology.nodeOfQueue(queue) == nullptr) {
        return {};
    }
    TableOutlines tables;
    for (const std::string& end :
         concatenated({queue}, mapEach(MessageRoutes(topology, queue).routes, &Route::apply))) {
        const std::string node = nodeOf(topology, end);
        const auto* database = workspace.checker().databaseOf(selectionNameOf(workspace.topology(), node));
        std::ranges::copy_if(
            database != nullptr ? outlinesOf(*database) : TableOutlines(), std::back_inserter(tables),
            [&](const TableOutline& table) { return !table.isVirtual && named(tables, table.name) == nullptr; });
    }
    return tables;
}

void addField(QFormLayout& fields, const char* name, const QString& label, QWidget* editor) {
    editor->setObjectName(name);
    editor->setAccessibleName(label);
    QLabel* caption = plainLabel(label, "muted");
    caption->setMinimumWidth(72);
    fields.addRow(caption, editor);
}

} // namespace

SendForm::SendForm(Workspace& workspace, const std::string& queue, QWidget* parent)
    : TaskDialog(workspace, tr("Send a message"), {520, 440}, "sendResult", parent), m_queue(new QComboBox),
      m_kind(new QComboBox), m_tag(new QLineEdit), m_pages(new QStackedWidget),
      m_text(makeNamed<QPlainTextEdit>("sendText", tr("Message"))), m_row(new RowEditor), m_directory(new QComboBox),
      m_file(new QLineEdit), m_help(paragraph({}, "muted")), m_send(pushButton(tr("Send"), [this] { send(); })) {
    setObjectName("sendForm");
    auto* fields = new QFormLayout;
    addField(*fields, "sendQueue", tr("Queue"), m_queue);
    addField(*fields, "sendKind", tr("Payload"), m_kind);
    addField(*fields, "sendTag", tr("Tag"), m_tag);
    m_kind->addItems({tr("Text"), "JSON", tr("Bytes"), tr("Row change (LCR)"), tr("File")});
    m_tag->setPlaceholderText(tr("Optional, for rules to match"));
    m_text->setTabChangesFocus(true);
    setLook(m_text, "script");
    m_pages->addWidget(m_text);
    m_pages->addWidget(m_row);
    m_pages->addWidget(makeFilePage());
    column(this, 18, 10, {fields, {m_pages, 1}, m_help, formFoot(*this, m_result, m_send)});

    followWorkspace();
    if (const std::vector<std::string> members = instancesOf(m_draft.groups, queue); !members.empty()) {
        m_queue->setCurrentText(toQt(members.front()));
    }
    if (const QueueLimits* limits = workspace.topology().limitsOf(queue)) {
        constexpr std::array suited{Payload::Text, Payload::Row, Payload::Json, Payload::Text, Payload::Bytes};
        m_kind->setCurrentIndex(static_cast<int>(suited.at(static_cast<std::size_t>(limits->payload))));
    }
    showKind();
    m_text->setFocus();
    connect(m_queue, &QComboBox::currentIndexChanged, this, &SendForm::showKind);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &SendForm::showKind);
    connect(new QShortcut({"Ctrl+Return"}, this), &QShortcut::activated, m_send, &QPushButton::click);
    connect(&workspace, &Workspace::refreshed, this, &SendForm::followWorkspace);
    workspace.checker().recheck();
}

QWidget* SendForm::makeFilePage() {
    auto* page = new QWidget;
    auto* fields = new QFormLayout(page);
    fields->setContentsMargins({});
    addField(*fields, "sendDirectory", tr("Directory"), m_directory);
    addField(*fields, "sendFile", tr("File"), m_file);
    QPushButton* choose = pushButton(tr("Choose a file…"), [this] { chooseSentFile(); });
    choose->setAutoDefault(false);
    fields->addRow(QString(), choose);
    return page;
}

SendForm::Payload SendForm::payload() const {
    return static_cast<Payload>(m_kind->currentIndex());
}

void SendForm::followWorkspace() {
    const bool moved = m_draft.file != m_workspace.topology().file;
    if (moved && !m_send->isEnabled()) { // No answer comes from the engine of the old file.
        m_send->setEnabled(true);
        showResult(tr("The topology was saved under another name, so the message may not have been sent."), true);
    }
    if (std::exchange(m_revision, m_workspace.revision()) == m_workspace.revision() && !moved) {
        return;
    }
    m_draft = expanded(m_workspace.topology());
    setChoices(*m_queue, nameList(m_draft.allQueues()));
    showKind();
}

void SendForm::showKind() {
    const std::string queue = m_queue->currentText().toStdString();
    const NodeSpec* node = m_draft.nodeOfQueue(queue);
    const QStringList directories = node != nullptr ? keyList(node->directories) : QStringList();
    setChoices(*m_directory, directories);
    m_row->setTables(tablesFor(m_workspace, m_draft, queue));
    m_pages->setCurrentIndex(std::max(m_kind->currentIndex() - static_cast<int>(Payload::Bytes), 0));
    const QStringList helps{
        tr("It is sent as it is typed. Ctrl+Enter sends."), tr("One JSON value, such as {\"order\": 7}."),
        tr("Two hexadecimal digits for each byte, such as 00 ff."),
        tr("Write values as in SQL: NULL, 12, 1.5, 'text' or x'00ff'. An update or delete finds its row by the old "
           "values."),
        directories.isEmpty()
            ? tr("This node has no directory yet. Add one in its settings.")
            : tr("The file travels with the message, into each destination's directory of the same name.")};
    m_help->setText(helps.value(m_kind->currentIndex()));
}

void SendForm::chooseSentFile() {
    const NodeSpec* node = m_draft.nodeOfQueue(m_queue->currentText().toStdString());
    const std::string* typed =
        node != nullptr ? statusIn(node->directories, m_directory->currentText().toStdString()) : nullptr;
    if (typed == nullptr) {
        showResult(m_help->text(), true);
        return;
    }
    const std::filesystem::path folder = (m_draft.file.parent_path() / *typed / "").lexically_normal();
    if (const auto file = chooseFile(this, tr("Choose a file…"), FileKind::Any, FileUse::Existing, folder)) {
        m_file->setText(toQt(file->lexically_relative(folder)));
    }
}

std::optional<QString> SendForm::line() {
    // toPlainText would turn a no-break space into a space.
    QString text = m_text->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
    switch (payload()) {
    case Payload::Text:
        return R"({"payload":)" + jsonText(text) + '}';
    case Payload::Json:
        // Make the JSON one line: like a line break, a tab is valid between values and invalid within a string.
        return R"({"payload":)" + text.replace('\n', '\t') + '}';
    case Payload::Bytes:
        return R"({"bytes":)" + jsonText(text.simplified().remove(' ')) + '}';
    case Payload::File:
        return QString(R"({"file":{"directory":%1,"name":%2}})")
            .arg(jsonText(m_directory->currentText()), jsonText(m_file->text()));
    case Payload::Row:
        break;
    }
    const RowEditor::Result change = m_row->result();
    showResult(change.complaint, true);
    return change.complaint.isEmpty() ? std::optional<QString>(R"({"lcr":)" + change.json + '}') : std::nullopt;
}

void SendForm::send() {
    const Topology running = m_workspace.monitor().topology();
    const command::Enqueue request{m_queue->currentText().toStdString(), 0, m_tag->text().toStdString()};
    const NodeSpec* saved = running.nodeOfQueue(request.queue);
    const NodeSpec* drafted = m_draft.nodeOfQueue(request.queue);
    if (saved == nullptr ||
        (payload() == Payload::File && (drafted == nullptr || saved->directories != drafted->directories))) {
        showResult(tr("Your changes are still a draft. Save or apply them first."), true);
        return;
    }
    const std::optional<QString> text = line();
    if (!text) {
        return;
    }
    showResult(tr("Sending…"), false);
    m_send->setEnabled(false);
    // A file may take long, so the message is sent even if this form is closed meanwhile.
    Workspace& workspace = m_workspace;
    const auto done = [&workspace, form = QPointer(this), queue = request.queue](const std::optional<Notice>& failure) {
        if (form) {
            form->finish(queue, failure);
        } else if (failure) {
            emit workspace.failed(*failure);
        }
    };
    workspace.checker().slowWorker().post(
        [running, request, bytes = text->toStdString()] { return batchOf(running, request.queue, bytes); },
        [&workspace, request, done, file = running.file](const JobResult<BatchPtr>& batch) {
            if (batch.failure) {
                done(batch.failure);
            } else if (workspace.topology().file == file) {
                workspace.monitor().execute(
                    command::Enqueue{request.queue, batch.value->id(), request.tag},
                    [done, kept = batch.value](const JobResult<Answer>& sent) { done(sent.failure); });
            }
        });
}

void SendForm::finish(const std::string& queue, const std::optional<Notice>& failure) {
    m_send->setEnabled(true);
    if (!failure) {
        showResult(tr("Enqueued on %1 at %2.").arg(toQt(queue), QTime::currentTime().toString("HH:mm:ss")), false);
    } else if (failure->code == "line_not_json" || failure->code == "not_a_message") {
        showResult(tr("That is not one valid JSON value. Nothing was sent."), true);
    } else {
        showResult(noticeText(*failure), true);
    }
}

} // namespace redoweave::ui
