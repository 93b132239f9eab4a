#include "ui/charts/Charts.h"

#include "ui/charts/Plot.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QToolButton>

namespace redoweave::ui {
namespace {

QIcon swatch(const QColor& color) {
    QPixmap picture(56, 56);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 14, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(8, 30, 48, 30);
    painter.end();
    return picture;
}

} // namespace

Charts::Charts(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_ranges(new QWidget(this)), m_legend(new QListWidget) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 8, 10, 2);
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(0);
    const std::initializer_list<std::pair<Metric, QString>> titles{
        {Metric::Backlog, tr("Backlog (messages)")}, {Metric::Lag, tr("Lag")}, {Metric::Rate, tr("Rows a second")}};
    for (const auto& [metric, title] : titles) {
        const auto place = static_cast<int>(m_plots.size());
        m_plots.push_back(new Plot(metric));
        m_plots.back()->setAccessibleName(title);
        QLabel* heading = plainLabel(title, "strong");
        heading->setIndent(8);
        grid->addWidget(heading, 0, place);
        grid->addWidget(m_plots.back(), 1, place);
        grid->setColumnStretch(place, 1);
    }
    grid->setRowStretch(1, 1);
    grid->addWidget(m_legend, 2, 0, 1, -1);

    setLook(m_legend, "legend");
    m_legend->setAccessibleName(tr("Legend"));
    m_legend->setToolTip(tr("Click a name to see its line alone. Shading shows when a wire was switched off."));
    m_legend->setFlow(QListView::LeftToRight);
    m_legend->setWrapping(true);
    m_legend->setResizeMode(QListView::Adjust);
    m_legend->setSelectionMode(QAbstractItemView::NoSelection);
    m_legend->setIconSize({14, 14});
    m_legend->setFixedHeight(fontMetrics().height() + 12);
    connect(m_legend, &QListWidget::itemClicked, this, [this](const QListWidgetItem* entry) {
        const std::string name = entry->text().toStdString();
        m_isolated = name == m_isolated ? std::string() : name;
        QTimer::singleShot(0, this, &Charts::refresh);
    });
    addRanges();
    connect(&workspace, &Workspace::refreshed, this, &Charts::refresh);
}

void Charts::addRanges() {
    QSizePolicy policy = m_ranges->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    m_ranges->setSizePolicy(policy);
    QBoxLayout* buttons = row(m_ranges, 2, 2);
    for (const double length : {60.0, 300.0, 900.0, 3600.0, 86400.0}) {
        auto* button = new QToolButton;
        setLook(button, "chip");
        button->setText(length < 3600 ? Text::tr("%1 min").arg(length / 60) : Text::tr("%1 h").arg(length / 3600));
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(length == m_seconds);
        connect(button, &QToolButton::clicked, this, [this, length] {
            m_seconds = length;
            refresh();
        });
        buttons->addWidget(button);
    }
}

void Charts::showEvent(QShowEvent* /*event*/) {
    m_ranges->show();
    refresh();
}

void Charts::hideEvent(QHideEvent* /*event*/) {
    m_ranges->hide();
}

void Charts::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        QTimer::singleShot(0, this, &Charts::refresh);
    }
}

void Charts::refresh() {
    if (!isVisible()) {
        return;
    }
    const Topology& topology = m_workspace.topology();
    const History& history = m_workspace.history();
    if (named(topology.propagations, m_isolated) == nullptr) {
        m_isolated.clear();
    }
    const double now = seconds(Clock::system().now().time_since_epoch());
    const TimeSpan span{now - m_seconds, now};
    for (Plot* plot : m_plots) {
        std::vector<PlotLine> lines;
        for (const PropagationSpec& wire : topology.propagations) {
            if (m_isolated.empty() || wire.name == m_isolated) {
                lines.push_back({wire.name, m_workspace.colorOf(wire.name),
                                 history.series(wire.name, plot->metric(), span, std::min(plot->width(), 400)),
                                 history.disabledSpans(wire.name, span)});
            }
        }
        std::stable_partition(lines.begin(), lines.end(), [this](const PlotLine& line) {
            return !m_workspace.document().selection().contains(line.name);
        });
        plot->setLines(lines, span);
    }
    showLegend();
}

void Charts::showLegend() {
    QStringList outline{toQt(m_isolated), colors().text.name()};
    for (const PropagationSpec& wire : m_workspace.topology().propagations) {
        outline << toQt(wire.name);
    }
    if (std::exchange(m_legendOutline, outline) == outline) {
        return;
    }
    m_legend->clear();
    for (const PropagationSpec& wire : m_workspace.topology().propagations) {
        const bool shown = m_isolated.empty() || wire.name == m_isolated;
        const QColor color = m_workspace.colorOf(wire.name);
        auto* entry = new QListWidgetItem(swatch(shown ? color : tinted(color, 0.3F)), toQt(wire.name), m_legend);
        entry->setForeground(shown ? colors().text : colors().wire);
    }
}

} // namespace redoweave::ui
