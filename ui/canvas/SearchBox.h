#pragma once

#include <QFrame>

class QLineEdit;

namespace redoweave::ui {

class Scene;
class TableView;

/// Finds a node, a queue, a client or a wire by its name, its database or its state. Those in trouble come first, even
/// before anything is typed. The scene must outlive it.
class SearchBox final : public QFrame {
    Q_OBJECT

public:
    SearchBox(const Scene& scene, QWidget* canvas);

    void open();

signals:
    void chosen(const std::string& element);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void list();
    void choose();

    const Scene& m_scene;
    QLineEdit* m_text;
    TableView* m_found;
};

} // namespace redoweave::ui
