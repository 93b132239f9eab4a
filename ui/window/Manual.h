#pragma once

#include <QDialog>
#include <QUrl>

class QTextBrowser;

namespace redoweave::ui {

/// Shows the manual, which is built into the program. It deletes itself when closed.
class Manual final : public QDialog {
    Q_OBJECT

public:
    explicit Manual(QWidget* parent);

    /// The page about the part of the window that has `widget`, such as "monitoring.md#charts".
    static QString pageFor(const QWidget* widget);
    /// Returns whether the page has the heading after its #, if any.
    bool turnTo(const QString& page);

private:
    bool follow(const QUrl& link);

    QTextBrowser* m_text;
};

} // namespace redoweave::ui
