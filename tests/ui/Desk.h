#pragma once

#include "tests/support/Patience.h"
#include "tests/support/Scratch.h"
#include "ui/window/MainWindow.h"

#include <QTimer>

class QMimeData;
class QTreeWidget;

namespace redoweave::ui {
class Canvas;
} // namespace redoweave::ui

namespace redoweave::test {

/// Lets the event loop run until `condition` holds. False when it never does.
bool eventually(const std::function<bool()>& condition);

/// A window on an empty topology, a folder with a database "shop.db", and a user's hands.
class Desk {
public:
    Desk();

    /// Lets the panes catch up with the workspace.
    static void settle();

    [[nodiscard]] const Topology& topology() const { return workspace.topology(); }
    [[nodiscard]] ui::Canvas& canvas() const;
    [[nodiscard]] QAction& action(const char* name) const;
    void trigger(const char* name) const;

    /// A visible widget by its object name. Throws when there is none.
    template <typename Widget>
    [[nodiscard]] Widget& find(const QString& name) const {
        return dynamic_cast<Widget&>(widget(name));
    }
    /// The text of every visible label.
    [[nodiscard]] QString visibleText() const;
    /// Clicks a button as soon as one with this text shows.
    void press(const QString& text) const;
    void type(const QString& editor, const QString& text) const;
    /// Turns the inspector to a field.
    void show(const std::string& element, const std::string& key);
    /// These take a control's object name.
    void clickOn(const QString& button) const;
    void choose(const QString& editor, const QString& choice) const;
    /// Presses the button that adds to a list or a node, and takes one entry if it has a menu.
    void add(const QString& list, int entry = 0) const;
    [[nodiscard]] QTreeWidget& problemList() const;

    /// These are in the coordinates of the canvas's viewport.
    [[nodiscard]] QPoint pointOf(const std::string& node, QPointF offset = {}) const;
    [[nodiscard]] QPoint switchOf(const std::string& wire) const;

    void drop(const QMimeData& content, QPoint place) const;
    void dropRole(ui::Role role, QPoint place) const;
    void dropFile(const std::filesystem::path& file, QPoint place) const;
    void click(QPoint place) const;
    void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton) const;
    void wire(const std::string& from, const std::string& to) const;

    /// Draws shop → relay → target, with shop.db as the source.
    void drawChain() const;
    /// Writes that chain as a file, with more lines for the capture, and opens it.
    std::filesystem::path openChain(const std::string& captureKeys = {});
    void openText(const std::string& text);
    bool start();

    /// Queues what to answer to the next dialog: a button's text, or a path for a file dialog.
    void willAnswer(const QString& answer) { m_answers << answer; }
    /// The text of each question that has been asked.
    [[nodiscard]] const QStringList& asked() const { return m_asked; }

    Scratch folder;
    ui::Workspace workspace;
    ui::MainWindow window;

private:
    [[nodiscard]] QWidget& widget(const QString& name) const;
    void answerDialog();

    QStringList m_answers;
    QStringList m_asked;
    QTimer m_answerer;
};

} // namespace redoweave::test
