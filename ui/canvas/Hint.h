#pragma once

#include <QLabel>
#include <QTimer>

namespace redoweave::ui {

class Document;

/// The message at the bottom of the canvas: a beginner's next step, or why a gesture was refused.
class Hint final : public QLabel {
    Q_OBJECT

public:
    Hint(const Document& document, QWidget* canvas);

    /// Shows `why` for eight seconds or until the next edit. An empty reason brings back the next step.
    void showRefusal(const QString& why);
    void place(); ///< Repositions the label. Call it when the canvas is resized.

private:
    [[nodiscard]] QString nextStep() const;

    const Document& m_document;
    QTimer m_expiry;
};

} // namespace redoweave::ui
