#pragma once

#include <QWidget>

#include <string>
#include <vector>

class QListWidget;

namespace redoweave::ui {

class Plot;
class Workspace;

/// Backlog, lag and rate on one time axis, with a line for each propagation in the colour of its wire.
class Charts final : public QWidget {
    Q_OBJECT

public:
    explicit Charts(Workspace& workspace, QWidget* parent = nullptr);

    /// The buttons that choose how far back the charts reach, for the caller to place.
    [[nodiscard]] QWidget* rangeButtons() const { return m_ranges; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void addRanges();
    void refresh();
    void showLegend();

    Workspace& m_workspace;
    std::vector<Plot*> m_plots;
    QWidget* m_ranges;
    QListWidget* m_legend;
    QStringList m_legendOutline;
    std::string m_isolated; ///< The only line shown, if any.
    double m_seconds = 60;
};

} // namespace redoweave::ui
