#pragma once

#include "engine/model/Snapshot.h"
#include "ui/theme/Wording.h"

/// What the window says of the verification of a target.
namespace redoweave::ui {

/// When it was last verified, and with what result.
QString verificationText(const Verification& verification, Time now);

/// The notices for which the engine raises an alert. None where all is well, or verification is off.
std::vector<Notice> verificationAlerts(const ApplyStatus& apply);

/// For a target that has such alerts.
Mark alertMark(const Verification& verification);

} // namespace redoweave::ui
