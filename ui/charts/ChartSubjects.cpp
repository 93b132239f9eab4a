#include "ui/charts/ChartSubjects.h"

#include "engine/spi/Backend.h"
#include "ui/features/history/ChartTimeline.h"
#include "ui/session/Diagnosis.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

#include <QDateTime>

#include <cmath>

namespace redoweave::ui {
namespace {

/// In the order of Metric. These are for programs, and so are not translated.
constexpr std::array<const char*, 12> csvNames{"backlog_messages",    "backlog_bytes",    "lag_seconds",
                                               "rows_per_second",     "disabled",         "staleness_seconds",
                                               "memory_bytes",        "spilled_bytes",    "held_wal_bytes",
                                               "end_to_end_messages", "end_to_end_bytes", "end_to_end_lag_seconds"};

} // namespace

std::vector<ChartSubject> subjectsOf(const Workspace& workspace, ChartView view) {
    const Topology& topology = workspace.topology();
    std::vector<ChartSubject> subjects;
    if (view == ChartView::Propagations) {
        return mapEach(topology.propagations, [&](const PropagationSpec& wire) {
            return ChartSubject{toQt(wire.name), wire.name, {}, workspace.colorOf(wire.name)};
        });
    }
    if (view == ChartView::Slots) {
        for (const CaptureSpec& capture : topology.captures) {
            if (const NodeSpec* node = named(topology.nodes, capture.node);
                node != nullptr && capabilitiesOf(*node).retainsLog) {
                subjects.push_back({toQt(capture.name), capture.name, {}, seriesColor(subjects.size())});
            }
        }
        return subjects;
    }
    std::map<std::string, QColor> taken; // For each queue that a wire leads to, the first such wire's colour.
    for (const PropagationSpec& wire : topology.propagations) {
        taken.try_emplace(wire.to, workspace.colorOf(wire.name));
    }
    // Wires take the colours from the first on, so queues with no wire take them from the last back.
    std::size_t spare = 0;
    const auto colorOf = [&](const std::string& queue) {
        return taken.contains(queue) ? taken[queue] : seriesColor(seriesCount - 1 - spare++ % seriesCount);
    };
    if (view == ChartView::Queues) {
        for (const QueueSpec& queue : topology.allQueues()) {
            subjects.push_back({toQt(queue.name), queue.name, {}, colorOf(queue.name)});
            for (const std::string& share : splitQueuesOf(workspace.snapshot(), queue.name)) {
                const QColor color = workspace.colorOf(share.substr(queue.name.size() + 1));
                subjects.push_back({toQt(share), share, {}, color, Qt::DashLine});
            }
        }
        return subjects;
    }
    std::map<std::string, std::vector<std::string>> inbound;
    for (const PropagationSpec& wire : topology.propagations) {
        inbound[wire.to].push_back(wire.name);
    }
    std::multiset<std::string> nodes;
    std::ranges::transform(topology.applies, std::inserter(nodes, nodes.end()), &ApplySpec::node);
    for (const ApplySpec& apply : topology.applies) {
        const QColor color = colorOf(apply.queueName());
        const ApplyStatus* status = workspace.statusOf(&Snapshot::applies, apply.name);
        if (view == ChartView::Targets) {
            subjects.push_back({toQt(nodes.count(apply.node) == 1 ? apply.node : apply.name),
                                apply.name,
                                {},
                                color,
                                Qt::SolidLine,
                                inbound[apply.queueName()]});
        } else if (view == ChartView::Applies) {
            subjects.push_back({toQt(apply.name), apply.name, {}, color});
        } else if (status != nullptr) {
            for (int count = 0; const auto& [origin, progress] : status->origins) {
                const auto style = static_cast<Qt::PenStyle>(Qt::SolidLine + count++ % 4);
                subjects.push_back({toQt(origin + " → " + apply.name), apply.name, origin, color, style});
            }
        }
    }
    for (const ClientSpec& client : view != ChartView::Staleness ? topology.clients : std::vector<ClientSpec>()) {
        subjects.push_back({toQt(client.name), client.name, {}, colorOf(client.queue), Qt::DashLine});
    }
    return subjects;
}

std::vector<Metric> metricsOf(ChartView view, bool backlogInBytes) {
    if (view == ChartView::Slots) {
        return {Metric::HeldLog};
    }
    if (view == ChartView::Staleness) {
        return {Metric::Staleness};
    }
    if (view == ChartView::Queues) {
        return {Metric::QueueMemory, Metric::QueueSpill};
    }
    if (view == ChartView::Targets) {
        return {backlogInBytes ? Metric::UndeliveredBytes : Metric::UndeliveredMessages, Metric::DeliveryLag,
                Metric::Rate};
    }
    return {backlogInBytes ? Metric::BacklogBytes : Metric::BacklogMessages, Metric::Lag, Metric::Rate};
}

MetricUnit unitOf(Metric metric) {
    if (metric == Metric::Lag || metric == Metric::DeliveryLag || metric == Metric::Staleness) {
        return MetricUnit::Seconds;
    }
    const bool bytes = metric == Metric::BacklogBytes || metric == Metric::UndeliveredBytes ||
                       metric == Metric::QueueMemory || metric == Metric::QueueSpill || metric == Metric::HeldLog;
    return bytes ? MetricUnit::Bytes : MetricUnit::Count;
}

bool isBacklog(Metric metric) {
    return contains(std::array{Metric::BacklogMessages, Metric::BacklogBytes, Metric::UndeliveredMessages,
                               Metric::UndeliveredBytes},
                    metric);
}

QString titleOf(Metric metric) {
    switch (metric) {
    case Metric::Lag:
    case Metric::DeliveryLag:
        return Text::tr("Lag");
    case Metric::Rate:
        return Text::tr("Rows a second");
    case Metric::Staleness:
        return Text::tr("Staleness: how far each target is behind each origin");
    case Metric::QueueMemory:
        return Text::tr("In memory");
    case Metric::HeldLog:
        return Text::tr("WAL that the server keeps for each slot");
    case Metric::QueueSpill:
        return Text::tr("Spilled to disk");
    default:
        return Text::tr("Backlog");
    }
}

QString valueText(Metric metric, double value) {
    const auto whole = static_cast<std::uint64_t>(std::llround(std::max(value, 0.0)));
    if (unitOf(metric) == MetricUnit::Seconds) {
        return durationText(value);
    }
    if (unitOf(metric) == MetricUnit::Bytes) {
        return sizeText(whole);
    }
    return metric == Metric::Rate ? Text::tr("%1 rows/s").arg(shortCountText(value)) : countText(whole);
}

QString csvCell(const QString& text) {
    // Normalizing turns the full-width signs, which some spreadsheets also obey, into ASCII.
    const QString start = text.normalized(QString::NormalizationForm_KC).trimmed().left(1);
    const bool formula = !start.isEmpty() && (QString("=+-@").contains(start) || text.front() < u' ');
    return (formula ? "\"'" : "\"") + QString(text).replace('"', "\"\"") + '"';
}

QString csvOf(const ChartTimeline& timeline, const std::vector<ChartSubject>& subjects,
              const std::vector<Metric>& metrics) {
    const TimeSpan span = timeline.span();
    QString text = "time,element,origin,metric,value\r\n";
    for (const ChartSubject& subject : subjects) {
        for (const Metric metric : metrics) {
            const QString middle = ',' + csvCell(toQt(subject.element)) + ',' + csvCell(toQt(subject.origin)) + ',' +
                                   csvNames.at(static_cast<std::size_t>(metric)) + ',';
            for (const ChartPoint& point : timeline.line({metric, subject.element, subject.origin})) {
                // A point before the span gives the line's value at the span's start.
                const double time = std::clamp(point.time, span.from, span.to);
                if (point.value >= 0) {
                    text +=
                        QDateTime::fromMSecsSinceEpoch(std::llround(time * 1000)).toUTC().toString(Qt::ISODateWithMs) +
                        middle +
                        QString::number(std::round(point.value * 1000) / 1000, 'f', QLocale::FloatingPointShortest) +
                        "\r\n";
                }
            }
        }
    }
    return text;
}

} // namespace redoweave::ui
