#pragma once

#include "engine/features/trace/Trace.h"

#include <QWidget>

class QLabel;

namespace redoweave::ui {

class TableView;

/// The notes of a step as sentences, or else its rule.
QString reasonText(const TraceStep& step);

/// Shows one step of a trace: the rule that decided, and the row before and after the step.
class TraceStepView final : public QWidget {
    Q_OBJECT

public:
    TraceStepView();

    void showStep(const TraceStep& step);

private:
    QLabel* m_words;
    TableView* m_values;
};

} // namespace redoweave::ui
