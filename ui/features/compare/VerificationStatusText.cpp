#include "ui/features/compare/VerificationStatusText.h"

#include "engine/base/notices/Comparisons.h"

#include <cmath>

namespace redoweave::ui {
namespace {

using Result = Verification::Result;

QString resultText(const Verification& verification) {
    switch (verification.result) {
    case Result::Equal:
        return Text::tr("Equal");
    case Result::Partial:
        return Text::tr("Equal where compared");
    case Result::Unverified:
        return verification.ended ? Text::tr("Nothing could be compared") : Text::tr("Not yet");
    default:
        return alertMark(verification).word;
    }
}

} // namespace

QString verificationText(const Verification& verification, Time now) {
    if (!verification.ended) {
        return resultText(verification);
    }
    const QString age = durationText(std::round(seconds(now - *verification.ended)));
    return verification.result == Result::Failing
               ? Text::tr("%1. The last was %2 ago").arg(resultText(verification), age)
               : Text::tr("%1, %2 ago").arg(resultText(verification), age);
}

std::vector<Notice> verificationAlerts(const ApplyStatus& apply) {
    if (apply.verification && apply.verification->result == Result::Failing && apply.verification->obstacle) {
        return {notices::verificationFailing(), *apply.verification->obstacle};
    }
    return apply.verification ? apply.verification->faults : std::vector<Notice>();
}

StatusMark alertMark(const Verification& verification) {
    return verification.result == Result::Differs ? StatusMark{Text::tr("Differs"), "differs", &Colors::error}
                                                  : StatusMark{Text::tr("Cannot verify"), "warning", &Colors::warning};
}

} // namespace redoweave::ui
