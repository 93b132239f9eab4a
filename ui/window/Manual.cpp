#include "ui/window/Manual.h"

#include "ui/inspector/InspectorPane.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QDesktopServices>
#include <QFile>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include <QToolButton>

namespace redoweave::ui {
namespace {

constexpr int pictureWidth = 800;

/// Markdown names no anchor, and has no say in how wide a picture or how airy a table is.
class PageView final : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override {
        const QVariant resource = QTextBrowser::loadResource(type, name);
        return type == QTextDocument::ImageResource
                   ? QImage::fromData(resource.toByteArray()).scaledToWidth(pictureWidth, Qt::SmoothTransformation)
                   : resource;
    }

    void restyle() const {
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setBorderCollapse(true);
                format.setBorderBrush(colors().border);
                format.setCellPadding(5);
                format.setBottomMargin(10);
                table->setFormat(format);
            }
        }
    }
};

QString anchorOf(const QTextBlock& heading) {
    static const QRegularExpression punctuation(R"([^\w\- ])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.text().toLower().remove(punctuation).replace(' ', '-');
}

QString pageOfInspector(const QWidget& inspector) {
    const auto* tabs = inspector.findChild<QTabWidget*>("inspectorTabs");
    const std::map<QString, QString> pages{{InspectorPane::tr("Tables"), "window.md#tables-and-rules"},
                                           {InspectorPane::tr("Rules"), "rules.md"},
                                           {InspectorPane::tr("Conflicts"), "conflicts.md#handlers"},
                                           {InspectorPane::tr("Schedule"), "rules.md#schedules"}};
    const auto found = pages.find(tabs != nullptr ? tabs->tabText(tabs->currentIndex()) : QString());
    return found != pages.end() ? found->second : "window.md#the-inspector";
}

} // namespace

Manual::Manual(QWidget* parent) : QDialog(parent), m_text(new PageView) {
    setWindowTitle(tr("Manual") + " – Redoweave");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(880, 660);
    m_text->setObjectName("manualText");
    m_text->setOpenLinks(false);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->document()->setDocumentMargin(18);
    QToolButton* back = iconButton("earlier", tr("Back"), "manualBack", [this] { m_text->backward(); });
    back->setEnabled(false);
    column(this, 0, 0,
           {row(nullptr, 6, 6, {back, pushButton(tr("Contents"), [this] { turnTo("../README.md"); }), Stretch{}}),
            {m_text, 1}});
    findChild<QPushButton*>()->setAutoDefault(false);
    connect(m_text, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(m_text, &QTextBrowser::sourceChanged, this, [this] { dynamic_cast<PageView&>(*m_text).restyle(); });
    connect(m_text, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { follow(m_text->source().resolved(link)); });
    m_text->setFocus();
}

QString Manual::pageFor(const QWidget* widget) {
    static const std::map<QString, QString> pages{{"Canvas", "window.md#the-canvas"},
                                                  {"Palette", "window.md#the-canvas"},
                                                  {"Charts", "monitoring.md#charts"},
                                                  {"ProblemsPanel", "window.md#problems"},
                                                  {"ErrorsPanel", "monitoring.md#errors"},
                                                  {"ConflictsPanel", "monitoring.md#conflicts"},
                                                  {"LogPanel", "monitoring.md#log"},
                                                  {"PropagationsPanel", "monitoring.md#wires-and-events"},
                                                  {"EventsPanel", "monitoring.md#wires-and-events"},
                                                  {"QueuePanel", "monitoring.md#queue"},
                                                  {"TracePanel", "trace.md#in-the-window"},
                                                  {"ComparePanel", "compare.md"},
                                                  {"MappingView", "mapping.md#the-mapping-view"},
                                                  {"RehearsalView", "mapping.md#rehearsal"},
                                                  {"CutOverForm", "cutover.md"},
                                                  {"RetireForm", "editing.md#retiring-a-node"},
                                                  {"SendForm", "window.md#sending-a-message"},
                                                  {"EnrollForm", "sites.md#setting-up-a-fleet"}};
    const auto pageOf = [](const QWidget& part) {
        return entryOrDefault(pages, QString(part.metaObject()->className()).section("::", -1));
    };
    for (; widget != nullptr; widget = widget->parentWidget()) {
        const auto* tabs = qobject_cast<const QTabWidget*>(widget);
        const QWidget& part = tabs != nullptr && tabs->objectName() == "panes" ? *tabs->currentWidget() : *widget;
        if (QString page = qobject_cast<const InspectorPane*>(widget) != nullptr ? pageOfInspector(part) : pageOf(part);
            !page.isEmpty()) {
            return page;
        }
    }
    return "window.md";
}

bool Manual::turnTo(const QString& page) {
    return follow(QUrl("qrc:/manual/docs/").resolved(page));
}

bool Manual::follow(const QUrl& link) {
    if (link.scheme() != "qrc") {
        return QDesktopServices::openUrl(link);
    }
    if (!link.path().endsWith(".md") || !QFile::exists(":" + link.path())) {
        return false;
    }
    m_text->setSource(link.adjusted(QUrl::RemoveFragment), QTextDocument::MarkdownResource);
    for (QTextBlock block = m_text->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && (!link.hasFragment() || anchorOf(block) == link.fragment())) {
            // Coming from the end puts the heading at the top.
            m_text->moveCursor(QTextCursor::End);
            m_text->setTextCursor(QTextCursor(block));
            return true;
        }
    }
    return false;
}

} // namespace redoweave::ui
