#include "ui/features/compare/VerificationStatusText.h"
#include "ui/inspector/Pages.h"

#include <cmath>

namespace redoweave::ui {
namespace {

const Verification* verificationOf(const Workspace& workspace, const std::string& apply) {
    const ApplyStatus* status = workspace.statusOf(&Snapshot::applies, apply);
    return status != nullptr && status->verification ? &*status->verification : nullptr;
}

QString countsText(const Verification& verification) {
    const RowCounts& counts = verification.counts;
    QStringList lines{Text::tr("Rows: %1 · tables: %2").arg(countText(counts.rows), countText(verification.tables))};
    if (counts.missing + counts.different + counts.extra > 0) {
        lines << Text::tr("Missing: %1 · different: %2 · extra: %3")
                     .arg(countText(counts.missing), countText(counts.different), countText(counts.extra));
    }
    if (counts.unsettled > 0) {
        lines << Text::tr("Left out, with changes on their way: %1").arg(countText(counts.unsettled));
    }
    return verification.tables > 0 ? lines.join('\n') : QString();
}

QString nextText(const Verification& verification, const Snapshot& snapshot) {
    if (!snapshot.running) {
        return {};
    }
    if (verification.next > snapshot.time) {
        return Text::tr("In %1").arg(durationText(std::ceil(seconds(*verification.next - snapshot.time))));
    }
    return verification.next || verification.obstacle ? Text::tr("Due") : Text::tr("Under way");
}

QString causesText(const std::vector<Notice>& notices) {
    return toQtList(notices, causeText).join('\n');
}

} // namespace

void addLastVerified(Form& form, const std::string& apply) {
    form.addReading(Text::tr("Verified"), [&workspace = form.workspace(), apply] {
        const ApplySpec* spec = named(workspace.topology().applies, apply);
        const Verification* verification = verificationOf(workspace, apply);
        if (verification == nullptr) {
            return spec != nullptr && !spec->verifyEvery ? Text::tr("Never") : QString();
        }
        return verificationText(*verification, workspace.snapshot().time);
    });
}

void addVerification(Form& form, const std::string& apply) {
    const Workspace& workspace = form.workspace();
    const auto reading = [&workspace, apply](const std::function<QString(const Verification&)>& read) {
        return [&workspace, apply, read] {
            const Verification* verification = verificationOf(workspace, apply);
            return verification != nullptr ? read(*verification) : QString();
        };
    };
    addLastVerified(form, apply);
    form.addReading(Text::tr("Compared"), reading(countsText));
    form.addReading(Text::tr("Next time"), reading([&workspace](const Verification& verification) {
                        return nextText(verification, workspace.snapshot());
                    }));
    const auto alerts = [&workspace, apply] {
        const ApplyStatus* status = workspace.statusOf(&Snapshot::applies, apply);
        return status != nullptr ? verificationAlerts(*status) : std::vector<Notice>();
    };
    const auto causes = [alerts] { return causesText(alerts()); };
    form.addSection(
        causes, [=](Form& section) { section.addWide(noticeBox(true, causes(), remedyText(alerts().back()), {})); });
    form.addRemark(reading([](const Verification& verification) {
        std::vector<Notice> remarks = verification.omissions;
        if (verification.obstacle && verification.result != Verification::Result::Failing) {
            remarks.insert(remarks.begin(), *verification.obstacle);
        }
        return causesText(remarks);
    }));
}

} // namespace redoweave::ui
