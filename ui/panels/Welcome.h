#pragma once

#include <QFrame>

class QBoxLayout;

namespace redoweave::ui {

/// What the window shows before there is a topology.
class Welcome final : public QFrame {
    Q_OBJECT

public:
    explicit Welcome(QWidget* parent = nullptr);

    void addChoice(QAction* action, const QString& icon, const QString& title, const QString& detail);
    /// Its icon, text and tool tip are the action's.
    void addTemplate(QAction* action);
    void setRecent(const QStringList& files);

signals:
    void fileChosen(const QString& file);

private:
    QBoxLayout* m_choices;
    QBoxLayout* m_templates;
    QBoxLayout* m_recent;
};

} // namespace redoweave::ui
