#include "ui/features/cutover/MoveChecklist.h"

#include "engine/runtime/move/Move.h"
#include "engine/runtime/move/MoveRecord.h"
#include "ui/theme/Widgets.h"

#include <QBoxLayout>
#include <QLabel>

namespace redoweave::ui {
namespace {

using Ticks = std::array<bool, 4>;

MoveRecord recordOf(const Workspace& workspace, const ApplySpec& apply) {
    const Topology& running = workspace.monitor().topology();
    const ApplySpec* known = workspace.hasState(apply.name) ? named(running.applies, apply.name) : nullptr;
    return known != nullptr ? MoveRecord::of(running, *known) : MoveRecord();
}

Ticks ticksOf(const Workspace& workspace, const std::string& node) {
    const ApplySpec* apply = stageOn(workspace.topology().applies, node);
    const ApplyStatus* status = apply != nullptr ? workspace.statusOf(&Snapshot::applies, apply->name) : nullptr;
    if (status == nullptr) { // Once the wire has been turned round or removed, the node is no target any more.
        const std::vector<ApplySpec>& applies = workspace.topology().applies;
        const bool moved = apply == nullptr && !applies.empty() && recordOf(workspace, applies.back()).wayBack;
        return {moved, moved, moved, moved};
    }
    const MoveRecord record = recordOf(workspace, *apply);
    const bool arrived =
        !status->copy && !status->origins.empty() && std::ranges::all_of(status->origins, [](const auto& origin) {
            return origin.second.stalenessSeconds && origin.second.condition.state != State::Copying;
        });
    const Verification::Result result = status->verification.value_or(Verification()).result;
    const bool verified =
        result == Verification::Result::Equal || (record.verified && result != Verification::Result::Differs);
    return {arrived || record.prepared || record.wayBack, verified, record.prepared, record.cutOver};
}

} // namespace

MoveChecklist::MoveChecklist(Workspace& workspace, const std::string& node, Qt::Orientation orientation) {
    QBoxLayout* steps = (orientation == Qt::Vertical ? column : row)(this, 0, 6, {});
    const std::array titles{tr("Copied"), tr("Verified"), tr("Prepared"), tr("Cut over", "done")};
    for (std::size_t step = 0; step < titles.size(); ++step) {
        auto* icon = new IconLabel("stopped", &Colors::muted, 18);
        QLabel* title = plainLabel(titles.at(step));
        title->setObjectName(QString("moveStep%1").arg(step + 1));
        steps->addLayout(row(nullptr, 0, 6, {icon, {title, 1}}));
        const auto update = [&workspace, node, step, icon, title] {
            const bool done = ticksOf(workspace, node).at(step);
            icon->setIcon(done ? "done" : "stopped", done ? &Colors::good : &Colors::muted);
            title->setAccessibleDescription(done ? tr("Done") : tr("Not yet"));
        };
        connect(&workspace, &Workspace::refreshed, this, update);
        update();
    }
}

std::optional<std::string> destinationOfMove(const Workspace& workspace) {
    const Topology& topology = workspace.topology();
    if (!isMove(topology) || topology.applies.empty()) {
        return std::nullopt;
    }
    const ApplySpec& apply = topology.applies.front();
    const MoveRecord record = recordOf(workspace, apply);
    const bool begun = apply.node == moveBetween({}, {}).applies.front().node;
    return begun || record.prepared || record.wayBack ? std::optional(apply.node) : std::nullopt;
}

} // namespace redoweave::ui
