#pragma once

#include "ui/charts/Crosshair.h"
#include "ui/session/Timeline.h"

class QBoxLayout;

namespace redoweave::ui {

class ElidedLabel;
class Legend;
class Plot;

/// Up to three charts on one time axis, with their legend.
class Charts final : public QWidget {
    Q_OBJECT

public:
    explicit Charts(Workspace& workspace, QWidget* parent = nullptr);

    Timeline& timeline() { return m_timeline; }
    /// Each asks for a file, and writes what is on show.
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
    void refreshSoon();
    void refresh();
    void drawStale();
    void draw(const Frame& frame, Metric metric, const std::vector<Subject>& subjects);
    /// Continues the lines of a backlog chart. Returns whether one shows what a pause would do, as a selected one does.
    bool addForecasts(PlotContent& content) const;
    void showCrosshair();
    [[nodiscard]] std::vector<Subject> admitted() const;
    void write(const std::filesystem::path& file, const QByteArray& bytes);

    Workspace& m_workspace;
    Timeline m_timeline;
    ChartView m_view = ChartView::Propagations;
    bool m_inBytes = false;
    std::vector<Frame> m_frames;
    QWidget* m_picture;
    QWidget* m_units = nullptr;
    ElidedLabel* m_period;
    Legend* m_legend;
    QTimer m_soon;
    QTimer m_nextFrame;
    std::size_t m_staleFrames = 0;
    std::size_t m_lastDrawn = 0;
    double m_drawnTo = 0; ///< The end of the span when it was last drawn.
};

} // namespace redoweave::ui
