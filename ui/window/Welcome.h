#pragma once

#include <QFrame>

class QBoxLayout;

namespace redoweave::ui {

/// The start page, shown until a topology is open: the main actions, the templates and the recent files.
class Welcome final : public QFrame {
    Q_OBJECT

public:
    Welcome();

    void addChoice(QAction* action, const QString& icon, const QString& title, const QString& detail);
    void addTemplate(QAction* action); ///< The card takes its icon, text and tool tip from `action`.
    void addRecent(const QStringList& files);

signals:
    void fileChosen(const QString& file);
    void databaseDropped(const QString& file);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QBoxLayout* m_choices;
    QBoxLayout* m_templates;
    QBoxLayout* m_recent;
};

} // namespace redoweave::ui
