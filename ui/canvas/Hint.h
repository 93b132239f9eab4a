#pragma once

#include <QLabel>
#include <QTimer>

namespace redoweave::ui {

class Document;

/// The line at the foot of the canvas: the next step for a beginner, or why a gesture was refused.
class Hint final : public QLabel {
    Q_OBJECT

public:
    Hint(const Document& document, QWidget* canvas);

    /// It goes after a few seconds, or at the next edit. An empty reason takes it away.
    void refuse(const QString& why);
    /// Takes its place again after the canvas has been resized.
    void place();

private:
    [[nodiscard]] QString nextStep() const;

    const Document& m_document;
    QTimer m_expiry;
};

} // namespace redoweave::ui
