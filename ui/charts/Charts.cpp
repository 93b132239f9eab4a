#include "ui/charts/Charts.h"

#include "engine/platform/File.h"
#include "ui/charts/Legend.h"
#include "ui/charts/Plot.h"
#include "ui/charts/TimeBar.h"
#include "ui/features/forecast/Forecasts.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"

#include <QBuffer>
#include <QButtonGroup>
#include <QDateTime>
#include <QMenu>
#include <QSettings>

#include <cmath>

namespace redoweave::ui {
namespace {

/// There are no more colours than this, and more lines could not be told apart.
constexpr std::size_t mostLines = 8;
constexpr std::size_t manyLines = 32;
constexpr const char* bytesSetting = "panes/backlogInBytes";

std::filesystem::path suggestion(const Workspace& workspace, const char* extension) {
    const std::filesystem::path folder =
        workspace.isDemo() ? std::filesystem::path() : likelyFolder(workspace.topology());
    return folder / (QDateTime::currentDateTime().toString("'charts-'yyyyMMdd-HHmmss").toStdString() + extension);
}

} // namespace

Charts::Charts(Workspace& workspace)
    : m_workspace(workspace), m_timeline(workspace), m_inBytes(QSettings().value(bytesSetting).toBool()),
      m_picture(new QWidget), m_failure(new ElidedLabel("chartsFailure", "muted")), m_legend(new Legend(workspace)) {
    addTools(layOutPane(this, {}, {m_picture, 1}));
    QBoxLayout* frames = row(m_picture, {6, 0, 0, 0}, 4);
    for (int count = 0; count < 3; ++count) {
        addFrame(frames);
    }
    frames->addWidget(m_legend);

    m_nextFrame.setSingleShot(true);
    connect(&m_nextFrame, &QTimer::timeout, this, &Charts::drawStale);
    m_soon.setSingleShot(true);
    connect(&m_soon, &QTimer::timeout, this, &Charts::refresh);
    connect(m_legend, &Legend::isolated, this, &Charts::refreshSoon);
    connect(&m_timeline, &ChartTimeline::changed, this, &Charts::refreshSoon);
    connect(&workspace.document(), &Document::changed, this, &Charts::refreshSoon);
    connect(&workspace.document(), &Document::selectionChanged, this, &Charts::refreshSoon);
    connect(&workspace, &Workspace::refreshed, this, [this] {
        // Skip redraws that would move a long live span by less than a pixel.
        if (!m_timeline.isLive() ||
            std::abs(m_timeline.span().to - m_drawnTo) >= std::min(m_timeline.length() / 600, 1.0)) {
            refreshSoon();
        }
    });
}

void Charts::addTools(QBoxLayout* tools) {
    auto* views = new QButtonGroup(this);
    for (const auto& [name, text] : {std::pair("viewTargets", tr("Targets")),
                                     {"viewPropagations", tr("Wires")},
                                     {"viewApplies", tr("Applies")},
                                     {"viewStaleness", tr("Staleness")},
                                     {"viewQueues", tr("Queues")},
                                     {"viewSlots", tr("Slots")}}) {
        QToolButton* button = chip(name, text);
        button->setStyleSheet("padding: 2px 3px");
        button->setCheckable(true);
        button->setChecked(views->buttons().isEmpty());
        views->addButton(button, static_cast<int>(views->buttons().size()));
        tools->addWidget(button);
    }
    connect(views, &QButtonGroup::idClicked, this, [this](int view) {
        m_view = static_cast<ChartView>(view);
        refresh();
    });
    connect(&m_workspace, &Workspace::refreshed, this, [this, views] {
        QAbstractButton* last = views->button(static_cast<int>(ChartView::Slots));
        last->setVisible(last->isChecked() || !subjectsOf(m_workspace, ChartView::Slots).empty());
    });
    auto* exports = new QMenu(this);
    exports->addAction(tr("Export the charts as CSV…"), this, &Charts::exportCsv);
    exports->addAction(tr("Export the charts as PNG…"), this, &Charts::exportPng);
    QToolButton* save = iconChip("chartsExport", "download", tr("Export"));
    connect(save, &QToolButton::clicked, exports,
            [save, exports] { exports->popup(save->mapToGlobal(save->rect().bottomLeft())); });
    m_failure->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    tools->setSpacing(2);
    tools->addWidget(m_failure, 1);
    tools->addSpacing(4);
    tools->addWidget(new TimeBar(m_timeline));
    tools->addWidget(save);
}

QWidget* Charts::makeUnits() {
    m_units = new QWidget;
    QBoxLayout* buttons = row(m_units, 0, 0);
    for (const bool bytes : {false, true}) {
        QToolButton* button =
            chip(bytes ? "inBytes" : "inMessages", bytes ? tr("bytes") : tr("messages"), [this, bytes] {
                m_inBytes = bytes;
                QSettings().setValue(bytesSetting, bytes);
                refresh();
            });
        button->setStyleSheet("font-size: 11px; padding: 0 1px");
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(bytes == m_inBytes);
        buttons->addWidget(button);
    }
    return m_units;
}

void Charts::addFrame(QBoxLayout* frames) {
    const Frame frame{new QWidget, new ElidedLabel("chartTitle", "strong"), new Plot};
    frame.whole->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    frame.whole->setMinimumWidth(frame.plot->minimumWidth());
    frame.title->setFixedHeight(fontMetrics().height() + 8);
    QBoxLayout* heading = row(nullptr, {10, 0, 4, 0}, 0, {{frame.title, 1}});
    if (m_frames.empty()) {
        heading->addWidget(makeUnits());
    }
    column(frame.whole, 0, 0, {heading, {frame.plot, 1}});
    frames->addWidget(frame.whole, 1);
    m_frames.push_back(frame);
    connect(frame.plot, &Plot::pointed, this, &Charts::showCrosshair);
    connect(frame.plot, &Plot::panned, &m_timeline, &ChartTimeline::pan);
    connect(frame.plot, &Plot::framed, &m_timeline, &ChartTimeline::show);
    connect(frame.plot, &Plot::zoomed, &m_timeline, &ChartTimeline::zoom);
}

void Charts::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void Charts::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        refreshSoon();
    }
}

std::vector<ChartSubject> Charts::admitted() const {
    return allWhere(subjectsOf(m_workspace, m_view), [this](const ChartSubject& one) { return m_legend->admits(one); });
}

void Charts::refresh() {
    if (!isVisible()) {
        return;
    }
    m_timeline.fetch();
    m_drawnTo = m_timeline.span().to;
    const std::vector<Metric> metrics = metricsOf(m_view, m_inBytes);
    const std::vector<ChartSubject> subjects = subjectsOf(m_workspace, m_view);
    m_legend->setSubjects(m_view, metrics.front(), subjects);
    for (std::size_t i = 0; i < m_frames.size(); ++i) {
        m_frames[i].whole->setVisible(i < metrics.size());
    }
    m_staleFrames = metrics.size();
    if (subjects.size() > manyLines) {
        m_nextFrame.start(0);
    } else {
        drawStale();
    }
    m_units->setVisible(isBacklog(metrics.front()));
    m_failure->setLine(m_timeline.failure() ? noticeText(*m_timeline.failure()) : QString());
}

void Charts::drawStale() {
    const std::vector<Metric> metrics = metricsOf(m_view, m_inBytes);
    const std::vector<ChartSubject> subjects = admitted();
    while (m_staleFrames > 0) {
        --m_staleFrames;
        m_lastDrawn = (m_lastDrawn + 1) % metrics.size();
        draw(m_frames[m_lastDrawn], metrics[m_lastDrawn], subjects);
        // With many lines, return to the event loop between two charts, so that input stays responsive.
        if (m_staleFrames > 0 && subjects.size() > manyLines) {
            m_nextFrame.start(0);
            break;
        }
    }
    showCrosshair();
}

void Charts::draw(const Frame& frame, Metric metric, const std::vector<ChartSubject>& subjects) {
    struct Ranked {
        bool selected = false;
        int trouble = 0;
        double peak = 0;
        PlotLine line;
    };
    std::vector<Ranked> ranked = mapEach(subjects, [&](const ChartSubject& subject) {
        const ApplyStatus* apply = m_workspace.statusOf(&Snapshot::applies, subject.element);
        const State state = apply != nullptr ? apply->delivery.state : m_workspace.conditionOf(subject.element).state;
        return Ranked{isSelected(subject),
                      state == State::Failed || state == State::Retrying ? 2
                      : state == State::Disabled                         ? 1
                                                                         : 0,
                      subjects.size() > mostLines ? m_timeline.peak({metric, subject.element, subject.origin}) : 0,
                      {subject}};
    });
    QString title = titleOf(metric);
    if (ranked.size() > mostLines) {
        std::ranges::stable_sort(ranked, std::greater(),
                                 [](const Ranked& one) { return std::tuple(one.selected, one.trouble, one.peak); });
        title = tr("%1 (top %2)").arg(title).arg(mostLines);
        ranked.resize(mostLines);
        std::ranges::reverse(ranked); // The last is drawn on top.
    }
    const bool anySelected = !std::ranges::stable_partition(ranked, std::not_fn(&Ranked::selected)).empty();
    PlotContent content{metric, m_timeline.span()};
    content.placeholder = m_timeline.isFetching() ? tr("Reading…") : tr("Nothing was recorded in this time.");
    for (Ranked& one : ranked) {
        one.line.points = m_timeline.line({metric, one.line.subject.element, one.line.subject.origin});
        // Of several wires, each holds up only a part of what comes.
        const std::vector<std::string>& wires = one.line.subject.wires;
        for (const std::string& each : {one.line.subject.element, wires.size() == 1 ? wires.front() : std::string()}) {
            appendAll(one.line.disabled, spansOf(m_timeline.line({Metric::Disabled, each})));
        }
        if (anySelected && !one.selected) {
            one.line.subject.color = tinted(one.line.subject.color, 0.55F);
        }
        content.lines.push_back(std::move(one.line));
    }
    if (m_timeline.isLive() && isBacklog(metric) && addForecasts(content)) {
        title = tr("%1, and if paused").arg(title);
        title = frame.title->fontMetrics().horizontalAdvance(title) <= frame.title->width() ? title : tr("If paused");
    }
    frame.title->setLine(title);
    frame.plot->setContent(std::move(content));
}

bool Charts::isSelected(const ChartSubject& subject) const {
    const Names& selection = m_workspace.document().selection();
    return !selection.empty() &&
           (selection.contains(selectionNameOf(m_workspace.topology(), subject.element)) ||
            std::ranges::any_of(subject.wires, [&](const std::string& wire) { return selection.contains(wire); }));
}

bool Charts::addForecasts(PlotContent& content) const {
    const TimeSpan future{content.span.to, content.span.to + content.span.length() / 3};
    const Names& selection = m_workspace.document().selection();
    bool supposed = false;
    for (PlotLine& line : content.lines) {
        const Forecast* forecast = m_workspace.forecastOf(line.subject.element);
        // A target's backlog goes as that of the element at which it waits.
        if (const Forecast* wires =
                line.subject.wires.size() == 1 ? m_workspace.forecastOf(line.subject.wires.front()) : nullptr) {
            forecast = isWorthPlotting(*wires, future.length()) ? wires : forecast;
        }
        const bool worthPlotting = forecast != nullptr && isWorthPlotting(*forecast, future.length());
        const bool ifPaused =
            forecast != nullptr && !worthPlotting && selection.size() == 1 && isSelected(line.subject);
        if (worthPlotting || ifPaused) {
            line.expected = forecastLine(*forecast, future, unitOf(content.metric) == MetricUnit::Bytes, ifPaused);
            content.present = future.from;
            content.span.to = future.to;
            supposed = supposed || ifPaused;
        }
    }
    return supposed;
}

void Charts::showCrosshair() {
    const Frame* leader =
        firstWhere(m_frames, [](const Frame& frame) { return frame.plot->pointedTime().has_value(); });
    const std::optional<double> time = leader != nullptr ? leader->plot->pointedTime() : std::nullopt;
    for (const Frame& frame : m_frames) {
        frame.plot->crosshair().setTime(time, &frame == leader);
    }
}

void Charts::exportCsv() {
    // Take the data before the dialog opens, since a live span moves on meanwhile.
    const QString text = csvOf(m_timeline, admitted(), metricsOf(m_view, m_inBytes));
    // Without the BOM, spreadsheets misread Chinese names.
    exportAs(FileKind::Csv, ".csv", "\xEF\xBB\xBF" + text.toUtf8());
}

void Charts::exportPng() {
    QBuffer picture;
    m_picture->grab().save(&picture, "PNG");
    exportAs(FileKind::Png, ".png", picture.data());
}

void Charts::exportAs(FileKind kind, const char* extension, const QByteArray& bytes) {
    try {
        if (const auto file =
                chooseFile(this, tr("Export"), kind, FileUse::Replace, suggestion(m_workspace, extension))) {
            replaceFile(*file, bytes.toStdString());
        }
    } catch (const Error& error) {
        emit m_workspace.failed(error.notice());
    }
}

} // namespace redoweave::ui
