#pragma once

#include "ui/charts/Crosshair.h"
#include "ui/features/history/ChartTimeline.h"

class QBoxLayout;

namespace redoweave::ui {

class ElidedLabel;
class Legend;
class Plot;
enum class FileKind;

/// The Charts pane: up to three plots on one time axis, with a legend. It redraws only while visible. The Workspace
/// must outlive it.
class Charts final : public QWidget {
    Q_OBJECT

public:
    explicit Charts(Workspace& workspace);

    ChartTimeline& timeline() { return m_timeline; }
    /// Both ask for a file, and write the visible span to it.
    void exportCsv();
    void exportPng();

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct Frame {
        QWidget* whole = nullptr;
        ElidedLabel* title = nullptr;
        Plot* plot = nullptr;
    };

    void addTools(QBoxLayout* tools);
    void addFrame(QBoxLayout* frames);
    QWidget* makeUnits();
    void refreshSoon() { m_soon.start(0); }
    void refresh();
    void drawStale();
    void draw(const Frame& frame, Metric metric, const std::vector<ChartSubject>& subjects);
    /// Adds forecasts to a backlog chart. Returns whether any assumes a pause, as that of a selected line does.
    bool addForecasts(PlotContent& content) const;
    [[nodiscard]] bool isSelected(const ChartSubject& subject) const;
    void showCrosshair();
    [[nodiscard]] std::vector<ChartSubject> admitted() const;
    /// Asks for a file, and writes `bytes` to it.
    void exportAs(FileKind kind, const char* extension, const QByteArray& bytes);

    Workspace& m_workspace;
    ChartTimeline m_timeline;
    ChartView m_view = ChartView::Targets;
    bool m_inBytes = false;
    std::vector<Frame> m_frames;
    QWidget* m_picture;
    QWidget* m_units = nullptr;
    ElidedLabel* m_failure;
    Legend* m_legend;
    QTimer m_soon;
    QTimer m_nextFrame;
    std::size_t m_staleFrames = 0;
    std::size_t m_lastDrawn = 0;
    double m_drawnTo = 0; ///< The end of the span at the last redraw.
};

} // namespace redoweave::ui
