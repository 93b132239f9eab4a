#include "tests/ui/Desk.h"

#include "engine/platform/File.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Palette.h"
#include "ui/canvas/Scene.h"
#include "ui/features/check/ProblemsPanel.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QTest>
#include <QTreeWidget>

namespace redoweave::test {
namespace {

void require(bool condition, const QString& what) {
    if (!condition) {
        throw std::runtime_error("Never found " + what.toStdString());
    }
}

QPushButton* buttonIn(const QWidget& parent, const QString& text) {
    for (QPushButton* button : parent.findChildren<QPushButton*>()) {
        if (button->isVisible() && button->isEnabled() && button->text() == text) {
            return button;
        }
    }
    return nullptr;
}

QString textIn(const QWidget& parent) {
    QStringList texts;
    for (const QLabel* label : parent.findChildren<QLabel*>()) {
        if (label->isVisible()) {
            texts << label->text();
        }
    }
    return texts.join('\n');
}

} // namespace

bool eventually(const std::function<bool()>& condition) {
    return QTest::qWaitFor(condition, patience);
}

Desk::Desk() : window(workspace, {}) {
    createDatabase(folder / "shop.db", "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT);"
                                       "INSERT INTO item VALUES (1, 'anvil'), (2, 'bolt')");
    QSettings().clear();
    window.setWindowState(Qt::WindowNoState);
    window.resize(1440, 860);
    window.show();
    require(QTest::qWaitForWindowActive(&window), "the window");
    workspace.document().clear();
    settle();
    QObject::connect(&m_answerer, &QTimer::timeout, &window, [this] { answerDialog(); });
    m_answerer.start(10);
}

void Desk::settle() {
    // A refresh may lead to a layout, and that to a repaint.
    for (int round = 0; round < 3; ++round) {
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

ui::Canvas& Desk::canvas() const {
    return *window.findChild<ui::Canvas*>();
}

QAction& Desk::action(const char* name) const {
    auto* found = window.findChild<QAction*>(name);
    require(found != nullptr, name);
    return *found;
}

void Desk::trigger(const char* name) const {
    require(eventually([&] { return action(name).isEnabled(); }), name);
    action(name).trigger();
    settle();
}

QWidget& Desk::widget(const QString& name) const {
    settle();
    auto* found = window.findChild<QWidget*>(name);
    require(found != nullptr, name);
    return *found;
}

QString Desk::visibleText() const {
    return textIn(window);
}

void Desk::press(const QString& text) const {
    require(eventually([&] { return buttonIn(window, text) != nullptr; }), text);
    buttonIn(window, text)->click();
    settle();
}

void Desk::type(const QString& editor, const QString& text) const {
    auto& line = find<QLineEdit>(editor);
    line.selectAll();
    QTest::keyClicks(&line, text);
    QTest::keyClick(&line, Qt::Key_Return);
    settle();
}

void Desk::show(const std::string& element, const std::string& key) {
    emit workspace.fieldWanted(element, key);
    settle();
}

void Desk::clickOn(const QString& button) const {
    find<QAbstractButton>(button).click();
    settle();
}

void Desk::choose(const QString& editor, const QString& choice) const {
    auto& choices = find<QComboBox>(editor);
    require(choices.findText(choice) >= 0, choice);
    emit choices.activated(choices.findText(choice));
    settle();
}

void Desk::add(const QString& list, int entry) const {
    if (auto& button = find<QPushButton>(list + ".add"); button.menu() != nullptr) {
        button.menu()->actions().at(entry)->trigger();
    } else {
        button.click();
    }
    settle();
}

QTreeWidget& Desk::problemList() const {
    trigger("problems");
    return *window.findChild<ui::ProblemsPanel*>()->findChild<QTreeWidget*>();
}

QPoint Desk::pointOf(const std::string& node, QPointF offset) const {
    const ui::NodeItem* item = canvas().mirror().node(node);
    require(item != nullptr, QString::fromStdString(node));
    return canvas().mapFromScene(item->pos() + offset);
}

QPoint Desk::switchOf(const std::string& wire) const {
    const ui::BadgeItem* badge = canvas().mirror().badge(wire);
    require(badge != nullptr, QString::fromStdString(wire));
    return canvas().mapFromScene(badge->pos() + ui::geometry::badgeSwitch.center());
}

void Desk::drop(const QMimeData& content, QPoint place) const {
    QDragEnterEvent enter(place, Qt::CopyAction, &content, Qt::LeftButton, Qt::NoModifier);
    QDragMoveEvent move(place, Qt::CopyAction, &content, Qt::LeftButton, Qt::NoModifier);
    QDropEvent release(place, Qt::CopyAction, &content, Qt::LeftButton, Qt::NoModifier);
    for (QEvent* event : std::initializer_list<QEvent*>{&enter, &move, &release}) {
        QCoreApplication::sendEvent(canvas().viewport(), event);
    }
    settle();
}

void Desk::dropRole(ui::Role role, QPoint place) const {
    const auto* palette = window.findChild<ui::Palette*>("nodes");
    drop(*std::unique_ptr<QMimeData>(palette->mimeData({palette->item(static_cast<int>(role))})), place);
}

void Desk::dropFile(const std::filesystem::path& file, QPoint place) const {
    QMimeData content;
    content.setUrls({QUrl::fromLocalFile(QString::fromStdString(file))});
    drop(content, place);
}

void Desk::click(QPoint place) const {
    QTest::mouseClick(canvas().viewport(), Qt::LeftButton, {}, place);
}

void Desk::drag(QPoint from, QPoint to, Qt::MouseButton button) const {
    QWidget* viewport = canvas().viewport();
    QTest::mousePress(viewport, button, {}, from);
    for (const QPoint step : {(from + to) / 2, to}) {
        QMouseEvent move(QEvent::MouseMove, step, viewport->mapToGlobal(step), Qt::NoButton, button, {});
        QCoreApplication::sendEvent(viewport, &move);
        settle();
    }
    QTest::mouseRelease(viewport, button, {}, to);
    settle();
}

void Desk::wire(const std::string& from, const std::string& to) const {
    drag(pointOf(from, ui::geometry::outPort), pointOf(to, ui::geometry::inPort));
}

void Desk::drawChain() const {
    dropRole(ui::Role::Source, {130, 200});
    dropRole(ui::Role::Relay, {490, 200});
    dropRole(ui::Role::Target, {850, 200});
    dropFile(folder / "shop.db", pointOf("source"));
    wire("shop", "relay");
    wire("relay", "target");
}

std::filesystem::path Desk::openChain(const std::string& captureKeys) {
    openText("format = 1\n"
             "[node.shop]\nsqlite = 'shop.db'\n[node.relay]\n[node.target]\nsqlite = 'target.db'\n"
             "[propagation.shop_to_relay]\nfrom = 'shop'\nto = 'relay'\n"
             "[propagation.relay_to_target]\nfrom = 'relay'\nto = 'target'\n"
             "[apply.target_apply]\nnode = 'target'\n"
             "[capture.shop_capture]\nnode = 'shop'\n" +
             std::string(captureKeys.find("switch_to_wal") == std::string::npos ? "switch_to_wal = true\n" : "") +
             captureKeys);
    return topology().file;
}

void Desk::openText(const std::string& text) {
    const std::filesystem::path file = folder / "chain.toml";
    replaceFile(file, text);
    window.open(QString::fromStdString(file), false);
    require(eventually([&] { return topology().file == file; }), "the topology");
    settle();
}

bool Desk::start() {
    trigger("start");
    return eventually([this] {
        return workspace.monitor().phase() == ui::EnginePhase::Hosting &&
               contents(folder / "target.db") == contents(folder / "shop.db");
    });
}

void Desk::answerDialog() {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) {
        return;
    }
    m_asked << textIn(*dialog);
    const QString answer = m_answers.isEmpty() ? "nothing" : m_answers.takeFirst();
    if (qobject_cast<QFileDialog*>(dialog) != nullptr && answer.startsWith('/')) {
        dialog->findChild<QAbstractItemView*>("treeView")->clearSelection();
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(answer);
        dialog->accept();
    } else if (QPushButton* button = buttonIn(*dialog, answer)) {
        button->click();
    } else {
        dialog->reject();
        QFAIL(qPrintable("Cannot answer " + answer + " to: " + m_asked.back()));
    }
}

} // namespace redoweave::test
