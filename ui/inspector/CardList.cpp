#include "ui/inspector/CardList.h"

#include <QLineEdit>
#include <QMouseEvent>
#include <QScrollArea>

namespace redoweave::ui {
namespace {

/// A card's header. A click anywhere on it clicks its expand button.
class CardHeader final : public QWidget {
public:
    explicit CardHeader(QToolButton* button) : m_button(button) { setCursor(Qt::PointingHandCursor); }

protected:
    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() == Qt::LeftButton) {
            m_button->setFocus();
            m_button->click();
        }
    }

private:
    QToolButton* m_button;
};

void reveal(QWidget* card) {
    // Each nested layout resizes in an event of its own, so flush those events before scrolling.
    for (QWidget* outer = card; outer != nullptr; outer = outer->parentWidget()) {
        QCoreApplication::sendPostedEvents(outer, QEvent::LayoutRequest);
        if (auto* area = qobject_cast<QScrollArea*>(outer)) {
            area->ensureWidgetVisible(card, 0, 8);
            break;
        }
    }
    if (auto* first = card->findChild<QLineEdit*>()) {
        first->setFocus();
    }
}

} // namespace

StatusMark problemMark(const Workspace& workspace, const std::string& element, const std::string& key,
                       std::size_t index) {
    for (const Problem& problem : workspace.problems()) {
        if (problem.notice.element == element && problem.key == key && problem.item == static_cast<int>(index)) {
            return {
                causeText(problem.notice), {}, problem.severity == Severity::Error ? &Colors::error : &Colors::warning};
        }
    }
    return {};
}

CardList::CardList(Form& form, CardItems items) : m_workspace(form.workspace()), m_items(std::move(items)) {
    setObjectName(toQt(m_items.element + "." + m_items.key));
    form.addWide(this);
    Form* list = form.inner();
    column(this, 0, 0)->addWidget(list);
    list->addSection(
        [this] {
            setVisible(m_items.count() > 0);
            return QString("%1 %2 %3").arg(m_openings).arg(m_items.count()).arg(m_open ? *m_open + 1 : 0);
        },
        [this](Form& section) {
            for (std::size_t index = 0; index < m_items.count(); ++index) {
                addCard(section, index);
            }
        });
}

void CardList::open(std::size_t index) {
    m_open = index;
    ++m_openings;
    m_workspace.refreshSoon();
}

void CardList::addCard(Form& list, std::size_t index) {
    const bool isOpen = m_open == index;
    const std::string name = objectName().toStdString() + "." + std::to_string(index);
    QToolButton* toggle = iconButton(isOpen ? "collapse" : "expand", {}, name, [this, index, isOpen] {
        m_open = isOpen ? std::nullopt : std::optional(index);
        m_workspace.refreshSoon();
    });
    QLabel* title = paragraph({});
    QLabel* remark = paragraph({}, "muted");
    QBoxLayout* texts = column(nullptr, 0, 1, {title, remark});
    auto* header = new CardHeader(toggle);
    row(header, 0, 5, {{toggle, 0, Qt::AlignTop}, {texts, 1}});

    auto* card = new QFrame;
    setLook(card, isOpen ? "openCard" : "card");
    list.addWide(card);
    QBoxLayout* parts = column(card, 6, 6, {header});
    if (isOpen) {
        Form* body = list.inner(true);
        body->setContentsMargins(2, 0, 2, 0);
        parts->addWidget(body);
        m_items.fill(*body, index);
        parts->addWidget(makeTools(list, index));
    }
    if (isOpen && std::exchange(m_revealed, m_openings) != m_openings) {
        QTimer::singleShot(0, card, [card] { reveal(card); });
    }
    list.follow([this, index, toggle, title, remark] {
        title->setText(breakable(m_items.title(index)));
        toggle->setAccessibleName(title->text());
        const StatusMark mark =
            m_items.remark ? m_items.remark(index) : problemMark(m_workspace, m_items.element, m_items.key, index);
        remark->setText(mark.word);
        remark->setVisible(!mark.word.isEmpty());
        const char* mild = mark.tone == &Colors::warning ? "caution" : "muted";
        setLook(remark, mark.tone == &Colors::error ? "complaint" : mild);
    });
}

QWidget* CardList::makeTools(Form& list, std::size_t index) {
    auto* tools = new QWidget;
    QBoxLayout* buttons = row(tools, 0, 2, {Stretch{}});
    // `goesTo` is the card that is open afterwards.
    const auto add = [&](const char* icon, const QString& purpose, bool usable, std::optional<std::size_t> goesTo) {
        const std::string name = objectName().toStdString() + "." + icon;
        QToolButton* button = iconButton(icon, purpose, name, [this, &list, index, goesTo] {
            list.change(m_items.element, [&](Topology& draft) { m_items.move(draft, index, goesTo); });
            m_open = goesTo;
            m_workspace.refreshSoon();
        });
        button->setEnabled(usable);
        buttons->addWidget(button);
    };
    add("up", Text::tr("Move up"), index > 0, index - 1);
    add("down", Text::tr("Move down"), index + 1 < m_items.count(), index + 1);
    add("delete", Text::tr("Remove"), true, std::nullopt);
    return tools;
}

} // namespace redoweave::ui
